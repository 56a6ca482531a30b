#include <crosslane/algorithms/fir.hpp>

#include <fmt/core.h>
#include <crosslane/group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <numeric>

#include "core/algorithms/signals/rows.hpp"

namespace crosslane {
namespace signals {
namespace {

// Products are summed in batches, batches in blocks, and then the blocks. That keeps the error of a
// long filter small, and the order depends on nothing but the number of taps.
constexpr int batch_taps = 16;
constexpr int block_taps = 256;

/// A group makes a tile of one channel. For each block of taps it copies the samples that the tile
/// needs to shared memory, which is the only step that knows of the history and the signal's ends.
template <class T>
struct FirKernel {
  using Sums = std::vector<Var<T>>;

  Span<T, detail::Access::write> y;
  Span<T, detail::Access::read> x, history;
  In<T> taps;
  const Group& group;
  /// An item makes `runs` runs of `run` consecutive outputs.
  int run, runs;

  int tile = group.size() * run * runs;
  Index start = group.index() * tile;
  /// A block's first tap meets output 0 at `window[block_taps]`.
  Shared<T> window{block_taps + tile};

  void trace() const {
    Sums totals(run * runs);
    for (const Index first_tap : range(0, taps.size(), block_taps)) {
      const Value<int> count = cast<int>(min(taps.size() - first_tap, block_taps));
      if_(first_tap > 0, [&] { group.barrier(); });
      fill_window(start - first_tap - block_taps, (count + (batch_taps - 1)) & -batch_taps);
      group.barrier();
      Sums sums(totals.size());
      const Value<int> whole = count & -batch_taps;
      for (const auto k : range(0, whole, batch_taps)) add_batch(sums, first_tap, k, {});
      if_(whole < count, [&] { add_batch(sums, first_tap, whole, count - whole); });
      for (std::size_t i = 0; i < sums.size(); ++i) totals[i] += sums[i];
    }
    if_(start + tile <= y.size(), [&] {
      for (int i = 0; i < run * runs; ++i) y[start + output(i)] = totals[i];
    }).else_([&] {
      for (int i = 0; i < run * runs; ++i) y.store_if(start + output(i), totals[i]);
    });
  }

  /// The place in the tile of this item's output `i`.
  [[nodiscard]] Value<int> output(int i) const {
    return group.item() * run + (i / run * group.size() * run + i % run);
  }

  /// `window[i]` becomes the sample at `origin + i`, from `halo` places before the tile on.
  void fill_window(const Index& origin, const Value<int>& halo) const {
    const int width = std::gcd(run, elements_per_access<T>());
    const int step = group.size() * width;
    const Value<int> own = group.item() * width;
    const auto copy = [&](const Value<int>& at) {
      for (int i = 0; i < width; ++i) window[at + i] = x[origin + at + i];
    };
    const Value<bool> after_start = origin + block_taps >= halo;
    if_(after_start & (origin + (block_taps + tile) <= x.size()), [&] {
      for (int at = block_taps; at < block_taps + tile; at += step) copy(own + at);
      for (const auto at : range(block_taps - halo, block_taps, step)) {
        if_(own + at < block_taps, [&] { copy(own + at); });
      }
    }).else_([&] {
      for (const auto first : range(block_taps - halo, block_taps + tile, group.size())) {
        const Value<int> at = first + group.item();
        const Value<T> earlier = history.load_or(origin + at + history.size(), 0);
        window.store_if(at, x.load_or(origin + at, earlier));
      }
    });
  }

  /// Adds the products of a whole batch, or of `count` taps, from tap `k` of the block on.
  void add_batch(Sums& sums, const Index& first_tap, const Value<int>& k,
                 const std::optional<Value<int>>& count) const {
    // A run's outputs share their samples, so these are read once, in whole aligned pieces.
    std::vector<Value<T>> samples;
    const auto sample = [&](int i, int back) {
      return window[output(i) - k + (block_taps - back)];
    };
    for (int i = 0; run > 1 && i < run * runs; i += run) {
      for (int back = batch_taps; back > -run; --back) samples.emplace_back(sample(i, back));
    }
    Sums batch(sums.size());
    for (int back = 0; back < batch_taps; ++back) {
      const auto add_tap = [&] {
        const Value<T> tap = taps[first_tap + k + back];
        for (int i = 0; i < run * runs; ++i) {
          const int kept = i / run * (run + batch_taps) + i % run + batch_taps - back;
          const Value<T> product = tap * (run > 1 ? samples[kept] : Value<T>(sample(i, back)));
          batch[i] = back == 0 ? product : batch[i] + product;
        }
      };
      if (count) {
        if_(back < *count, add_tap);
      } else {
        add_tap();
      }
    }
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += batch[i];
  }
};

template <class T>
void filter_channels(Out<T, 2> y, In<T, 2> x, In<T, 2> history, In<T> taps) {
  const Traits& device = traits();
  // Threads whose runs are an odd number of wide accesses long do not meet in a bank.
  const int accesses = device.real_shared_memory ? 3 : 1;
  const int access = elements_per_access<T>();
  const int run =
      positive_tunable("run", accesses * access, {access, 2 * access, 3 * access, 5 * access}, 64);
  const int runs = positive_tunable("runs", std::max(8 / run, 1), 64);
  const int lanes = std::max<int>(device.vector_bytes / sizeof(T), 1);
  const int items = positive_tunable(
      "group_size", device.vector_bytes > 0 ? lanes : std::min(64, device.max_group_size));
  const Group group(items, Covers{items * run * runs});
  const Index channel = group.index(1);
  FirKernel<T>{y.row(channel), x.row(channel), history.row(channel), taps, group, run, runs}
      .trace();
}

}  // namespace
}  // namespace signals

template <class T, class>
void fir(const Queue& queue, const View<T, 2>& y, const View<T, 2>& x, const View<T>& taps,
         const View<T, 2>& history, Location where) {
  const builder::CalledFrom call(where);
  static const auto& kernel = detail::lasting_kernel("fir", &signals::filter_channels<T>);
  if (y.width() != x.width() || y.height() != x.height()) {
    throw UsageError(fmt::format("fir: x has {}, but y has {}", signals::describe_rows(x),
                                 signals::describe_rows(y)));
  }
  if (!history.empty() && history.height() != x.height()) {
    throw UsageError(fmt::format("fir: x has {}, but the history has {}", signals::describe_rows(x),
                                 signals::describe_rows(history)));
  }
  if (taps.empty()) throw UsageError("fir: a filter needs a tap");
  queue.launch(kernel, x.extent(), y, x, history.empty() ? View<T, 2>() : history, taps);
}

template <class T, class>
void fir(const Queue& queue, const View<T>& y, const View<T>& x, const View<T>& taps,
         const View<T>& history, Location where) {
  const builder::CalledFrom call(where);
  fir(queue, signals::as_one_row(y), signals::as_one_row(x), taps, signals::as_one_row(history));
}

template <Real T>
FirStream<T>::FirStream(const Device& device, View<T> taps, std::int64_t channels)
    : taps_(std::move(taps)) {
  if (taps_.empty() || channels < 1) throw UsageError("fir: a stream needs a tap and a channel");
  for (View<T, 2>& history : histories_) {
    history = signals::allocate_rows<T>(device, taps_.size() - 1, channels);
  }
}

template <Real T>
void FirStream<T>::enqueue(const Queue& queue, const View<T>& y, const View<T>& x, Location where) {
  const builder::CalledFrom call(where);
  enqueue(queue, signals::as_one_row(y), signals::as_one_row(x));
}

template <Real T>
void FirStream<T>::enqueue(const Queue& queue, const View<T, 2>& y, const View<T, 2>& x,
                           Location where) {
  const builder::CalledFrom call(where);
  auto& [history, next] = histories_;
  const std::int64_t channels = history.height();
  if (x.height() != channels) {
    throw UsageError(fmt::format("fir: x has {}, but the stream was made for {} of them",
                                 signals::describe_rows(x), channels));
  }
  fir(queue, y, x, taps_, history.block(0, 0, {kept_, channels}));
  const std::int64_t fresh = std::min(x.width(), history.width());
  const std::int64_t older = std::min(kept_, history.width() - fresh);
  queue.copy(next.block(0, 0, {older, channels}),
             history.block(kept_ - older, 0, {older, channels}));
  queue.copy(next.block(older, 0, {fresh, channels}),
             x.block(x.width() - fresh, 0, {fresh, channels}));
  std::swap(history, next);
  kept_ = older + fresh;
}

template void fir(const Queue&, const View<float>&, const View<float>&, const View<float>&,
                  const View<float>&, Location);
template void fir(const Queue&, const View<double>&, const View<double>&, const View<double>&,
                  const View<double>&, Location);
template void fir(const Queue&, const View<float, 2>&, const View<float, 2>&, const View<float>&,
                  const View<float, 2>&, Location);
template void fir(const Queue&, const View<double, 2>&, const View<double, 2>&, const View<double>&,
                  const View<double, 2>&, Location);
template class FirStream<float>;
template class FirStream<double>;

}  // namespace crosslane
