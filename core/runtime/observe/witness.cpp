#include "core/runtime/observe/ledger.hpp"
#include "core/runtime/observe/observers.hpp"
#include "core/runtime/observe/snapshots.hpp"
#include "core/runtime/state.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace crosslane::observation {
namespace {

using detail::RawView;
using runtime::Excuse;
using runtime::History;

std::int64_t packed_bytes(const RawView& view) {
  return view.size() * static_cast<std::int64_t>(view.element_bytes);
}

/// A view's elements, row after row. It waits for the queue.
std::vector<std::byte> fetched(backend::Queue& queue, const RawView& view) {
  const auto size = static_cast<std::int64_t>(view.element_bytes);
  const auto [columns, rows, planes] = view.extents;
  std::vector<std::byte> data(packed_bytes(view));
  for (std::int64_t z = 0; z < planes; ++z) {
    queue.copy({{.host = &data[z * rows * columns * size], .pitch = columns * size},
                {.memory = view.storage->memory.get(),
                 .offset = (view.offset + z * view.pitches[1]) * size,
                 .pitch = view.pitches[0] * size},
                columns * size,
                rows});
  }
  queue.finish();
  return data;
}

const std::byte* wrapped_start(const RawView& view) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const std::byte*>(view.storage->place.address) + Range::of(view).begin;
}

/// Wrapped memory that was written since the queue was last waited for. It must not keep its
/// buffer alive, which would keep the device.
struct Unseen {
  std::int64_t serial = 0;
  const std::byte* start = nullptr;
  RawView shape;
  Subject subject;

  void send(Channel& channel) {
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const std::size_t in_page = address % sysconf(_SC_PAGESIZE);
    const std::int64_t span = span_bytes(shape);
    // Where launches are done at once, a program gets away with freeing it before it waits.
    const bool is_mapped =
        msync(const_cast<std::byte*>(start - in_page), in_page + span, MS_ASYNC) == 0;
    if (!is_mapped || !admits(channel, subject.snapshot)) return;
    if (span == packed_bytes(shape))
      return send_snapshot(channel, std::move(subject), {start, start + span});
    std::vector<std::byte> data;
    for (std::int64_t row = 0; row < shape.extents[1] * shape.extents[2]; ++row) {
      const std::int64_t first =
          row % shape.extents[1] * shape.pitches[0] + row / shape.extents[1] * shape.pitches[1];
      const std::byte* const from = start + first * shape.element_bytes;
      data.insert(data.end(), from, from + shape.extents[0] * shape.element_bytes);
    }
    send_snapshot(channel, std::move(subject), data);
  }
};

/// What the queues of a device have in common.
struct Scene {
  Channel& channel;
  Ledger ledger;
  bool can_wrap = false;
  /// Guards the histories.
  std::mutex mutex;
};

class QueueWitness final : public runtime::QueueObserver {
 public:
  QueueWitness(Scene& scene, backend::Queue& queue)
      : scene_(scene), channel_(scene.channel), board_(channel_.board()), queue_(queue) {}

  void watch(const runtime::Work& work, const std::function<void()>& enqueue) override {
    const Account& account = scene_.ledger.account_of(work);
    const std::int64_t ordinal = account.tally->count++;
    if (channel_.request().purpose == Purpose::emit) return enqueue();
    if (work.kernel != nullptr) {
      for (std::size_t k = 0; k < work.views.size(); ++k) {
        meet(*work.views[k], work.kernel->function.memories[k].access != ir::Access::write);
      }
      enqueue();
      return launched(work, account, ordinal);
    }
    if (work.from != nullptr) meet(*work.from, true);
    if (work.to != nullptr) meet(*work.to, false);
    enqueue();
    work.to != nullptr ? copied(work) : downloaded(*work.from, work.host);
  }

  void marked() override {
    if (unseen_.empty()) return;
    queue_.finish();
    finished();
  }

  void finished() override {
    if (unseen_.empty()) return;
    const Excuse excuse;
    // Their addresses have another order in each run.
    std::map<std::int64_t, Unseen> by_age;
    for (auto& [place, unseen] : std::exchange(unseen_, {}))
      by_age[unseen.serial] = std::move(unseen);
    for (auto& [serial, unseen] : by_age) unseen.send(channel_);
  }

 private:
  /// Memory without a history is the program's own. What it holds at first sight is an input.
  void meet(const RawView& view, bool is_read) {
    if (view.size() == 0) return;
    std::unique_lock lock(scene_.mutex);
    detail::Storage& storage = *view.storage;
    if (storage.history) return;
    const bool is_wrapped = scene_.can_wrap && storage.place.object == nullptr;
    storage.history = std::make_shared<History>(is_wrapped);
    lock.unlock();
    if (!is_wrapped || !is_read) return;
    queue_.finish();
    const Excuse excuse;
    board_.inputs += hash_of({wrapped_start(view), wrapped_start(view) + span_bytes(view)});
  }

  /// Nothing if the view holds no kernel's numbers. The caller has the scene's lock.
  [[nodiscard]] std::optional<Subject> subject_of(const RawView& view, Snapshot::Of what) const {
    const Range range = Range::of(view);
    const auto patches = view.storage->history->patches_in(range);
    if (patches.empty()) return std::nullopt;
    Subject subject{{.what = what,
                     .writer = patches.back()->writer,
                     .bytes = packed_bytes(view),
                     .inputs = board_.inputs}};
    std::int64_t widest = 0;
    for (const Patch* patch : patches) {
      if (range.bytes_shared_with(patch->range) >= widest) {
        widest = range.bytes_shared_with(patch->range);
        subject.layout = patch->layout;
        subject.phase = range.begin - patch->origin;
      }
      subject.snapshot.sources.push_back(patch->writer);
      subject.snapshot.from_reals |= patch->from_reals;
    }
    return subject;
  }

  /// The caller has the scene's lock.
  void add_patch(const RawView& view, Patch patch) {
    History& history = *view.storage->history;
    history.add(std::move(patch));
    if (!history.is_wrapped()) return;
    Unseen unseen{++patches_, wrapped_start(view), view,
                  subject_of(view, Snapshot::Of::wrapped).value_or(Subject())};
    unseen.shape.storage.reset();
    unseen_[{wrapped_start(view), span_bytes(view)}] = std::move(unseen);
  }

  void launched(const runtime::Work& work, const Account& account, std::int64_t ordinal) {
    board_.inputs += hash_of(std::as_bytes(work.scalars), account.code_hash);
    const bool is_followed = std::ranges::any_of(channel_.request().windows, [&](const Window& w) {
      return w.kernel == account.kernel && w.holds(ordinal);
    });
    std::unique_lock lock(scene_.mutex);
    bool from_reals = account.has_reals;
    std::vector<Writer> sources;
    for (const RawView* view : work.views) {
      if (view->size() == 0) continue;
      for (const Patch* patch : view->storage->history->patches_in(Range::of(*view))) {
        from_reals = from_reals || patch->from_reals;
        if (is_followed) sources.push_back(patch->writer);
      }
    }
    std::vector<std::pair<const RawView*, Subject>> outputs;
    for (std::size_t k = 0; k < work.views.size(); ++k) {
      const RawView& view = *work.views[k];
      if (view.size() == 0 || account.stores[k].fields.empty()) continue;
      const Range range = Range::of(view);
      const Writer writer{account.kernel, ordinal, static_cast<std::int64_t>(k)};
      Patch patch{range, writer, account.stores[k], range.begin, from_reals};
      for (const Patch* older : view.storage->history->patches_in(range))
        patch.layout.inherit(older->layout);
      if (is_followed) {
        outputs.emplace_back(
            &view,
            Subject{{Snapshot::Of::output, writer, sources, packed_bytes(view)}, patch.layout});
      }
      add_patch(view, std::move(patch));
    }
    lock.unlock();
    for (auto& [view, subject] : outputs) {
      queue_.finish();
      const Excuse excuse;
      send_snapshot(channel_, std::move(subject), fetched(queue_, *view));
    }
  }

  /// From the host or within the device.
  void copied(const runtime::Work& work) {
    const RawView& to = *work.to;
    if (work.from == nullptr) {
      const Excuse excuse;
      board_.inputs += hash_of({work.host, work.host + packed_bytes(to)});
    }
    const std::scoped_lock lock(scene_.mutex);
    const Range range = Range::of(to);
    if (const auto source =
            work.from != nullptr ? subject_of(*work.from, Snapshot::Of::read) : std::nullopt) {
      add_patch(to, {range, source->snapshot.writer, source->layout, range.begin - source->phase,
                     source->snapshot.from_reals});
    } else if (span_bytes(to) == packed_bytes(to)) {
      to.storage->history->forget(range);
    }
  }

  void downloaded(const RawView& from, const std::byte* host) {
    // An upload that follows may take these bytes, and is hashed at once.
    queue_.finish();
    std::unique_lock lock(scene_.mutex);
    std::optional<Subject> subject = subject_of(from, Snapshot::Of::read);
    lock.unlock();
    if (!subject || !admits(channel_, subject->snapshot)) return;
    const Excuse excuse;
    send_snapshot(channel_, std::move(*subject), {host, host + packed_bytes(from)});
  }

  Scene& scene_;
  Channel& channel_;
  Board& board_;
  backend::Queue& queue_;
  /// By their first byte and their span.
  std::map<std::pair<const std::byte*, std::int64_t>, Unseen> unseen_;
  std::int64_t patches_ = 0;
};

class DeviceWitness final : public runtime::DeviceObserver {
 public:
  DeviceWitness(Channel& channel, detail::DeviceState& device, bool by_default)
      : device_(device),
        scene_{channel, {channel, device.info(), by_default}, device.info().shares_host_memory} {}

  std::unique_ptr<runtime::QueueObserver> observer_of(backend::Queue& queue) override {
    return std::make_unique<QueueWitness>(scene_, queue);
  }

  /// Elements that no kernel writes are read back too, so they must be alike on all devices.
  void allocated(detail::Storage& storage, std::int64_t bytes) override {
    if (scene_.channel.request().purpose == Purpose::emit) return;
    storage.history = std::make_shared<History>(false);
    static auto& zeros = *new std::vector<std::byte>(std::size_t{4} << 20U);
    // Memory may be given out again while work on it is still queued.
    device_.finish_all();
    const Excuse excuse;
    device_.main_queue->use([&](backend::Queue& queue) {
      for (std::int64_t done = 0; done < bytes; done += std::ssize(zeros)) {
        queue.copy({{storage.memory.get(), done},
                    {.host = zeros.data()},
                    std::min(bytes - done, std::ssize(zeros))});
      }
      queue.finish();
    });
  }

  [[nodiscard]] bool wants_copies() const override { return true; }

 private:
  detail::DeviceState& device_;
  Scene scene_;
};

}  // namespace

std::unique_ptr<runtime::DeviceObserver> make_witness(Channel& channel, detail::DeviceState& device,
                                                      bool by_default) {
  return std::make_unique<DeviceWitness>(channel, device, by_default);
}

}  // namespace crosslane::observation
