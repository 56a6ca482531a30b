#pragma once

#include <crosslane/algorithms/detail/counting.hpp>
#include <crosslane/algorithms/detail/run_length.hpp>
#include <crosslane/device.hpp>

namespace crosslane {

/// Counts, for each bin, the i from 0 to a count for which `bin_of(i, arguments...)` gives that
/// bin:
///
///     xl::Histogram<xl::In<float>> decades(device, "decades", [](xl::Index i, xl::In<float> x) {
///       return xl::cast<int>(xl::floor(x[i] / 10));
///     });
///     const std::vector<std::uint64_t> counts = decades(ages.size(), 12, ages);
///
/// P are kernel parameters. A Histogram holds compiled kernels: keep it for further calls.
template <class... P>
class Histogram {
 public:
  /// `bin_of` runs once for each i and gives an integer of any type. What is no bin's number, such
  /// as -1, is not counted.
  template <class BinOf>
  Histogram(Device device, const std::string& name, BinOf bin_of,
            Location where = Location::current())
      : device_(std::move(device)),
        clear_(name + "_clear", detail::clear_counts),
        count_(
            name,
            [bin_of](const InOut<detail::Halves>& counts, const Fixed<int>& capacity,
                     const Index& count, const P&... arguments) {
              count_into(counts, capacity, count,
                         [&](const Index& i) { return as_bin(bin_of(i, arguments...)); });
            },
            {}, where) {}

  /// Gives `queue` the work that overwrites `counts`, which has one element for each bin.
  void enqueue(const Queue& queue, std::int64_t count, const View<std::uint64_t>& counts,
               const detail::HostType<P>&... arguments,
               Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    check_sizes(count, counts.size());
    queue.launch(clear_, counts.size(), counts);
    if (count == 0 || counts.empty()) return;
    queue.launch(count_, ResidentGroup::extent(device_.traits(), count), detail::as_halves(counts),
                 detail::counter_capacity(device_.traits(), counts.size()), count, arguments...);
  }

  /// Runs on the device's own queue and waits for the counts.
  std::vector<std::uint64_t> operator()(std::int64_t count, std::int64_t bins,
                                        const detail::HostType<P>&... arguments,
                                        Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    check_sizes(count, bins);
    const Buffer<std::uint64_t> counts = device_.buffer<std::uint64_t>(bins);
    enqueue(device_.queue(), count, counts, arguments...);
    return counts.read();
  }

 private:
  void check_sizes(std::int64_t count, std::int64_t bins) const {
    if (count < 0) throw UsageError(count_.name() + ": the count is negative");
    if (bins < 0 || bins > std::int64_t{1} << 31) {
      throw UsageError(count_.name() + ": the number of bins must be from 0 to 2^31, not " +
                       std::to_string(bins));
    }
  }

  static void count_into(const InOut<detail::Halves>& counts, int capacity, const Index& count,
                         const std::function<detail::Bin(const Index&)>& bin_of) {
    const ResidentGroup group;
    const detail::Counters counters(group, counts, capacity, count);
    group.for_each_batch(count, detail::run_length<P...>(), [&](const ResidentGroup::Batch& batch) {
      // No load has to wait behind an atomic.
      std::vector<detail::Bin> bins;
      bins.reserve(batch.size());
      for (const Index& i : batch) bins.push_back(bin_of(i));
      for (const detail::Bin& bin : bins) counters.add(bin);
    });
    counters.flush();
  }

  /// A negative number becomes 2^31 or more.
  template <detail::TracedInteger X>
  static detail::Bin as_bin(const X& number) {
    if constexpr (sizeof(detail::TypeOf<X>) <= 4) {
      return cast<std::uint32_t>(number);
    } else {
      return cast<std::uint32_t>(min(cast<std::uint64_t>(number), detail::no_bin));
    }
  }

  Device device_;
  Kernel<void(Out<std::uint64_t>)> clear_;
  Kernel<void(InOut<detail::Halves>, Fixed<int>, Index, P...)> count_;
};

}  // namespace crosslane
