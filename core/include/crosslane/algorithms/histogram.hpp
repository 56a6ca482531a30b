#pragma once

#include <crosslane/algorithms/detail/parameters.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

namespace detail {

using Bin = Value<std::uint32_t>;
inline constexpr std::uint32_t no_bin = 0xFFFFFFFF;

/// A `Histogram` without its parameter types.
class AnyHistogram {
 public:
  using BinOf = Unbound<Bin(const Index&)>;

  /// `run_length` is called while the kernel is traced.
  AnyHistogram(Device device, const std::string& name, BinOf bin_of, int (*run_length)(),
               Location where);

  void enqueue(const Queue& queue, std::int64_t count, const View<std::uint64_t>& counts,
               const RawArguments& arguments) const;
  [[nodiscard]] std::vector<std::uint64_t> run(std::int64_t count, std::int64_t bins,
                                               const RawArguments& arguments) const;

 private:
  Device device_;
  Kernel<void(Out<std::uint64_t>)> clear_;
  builder::Kernel count_;
};

}  // namespace detail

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
      : histogram_(std::move(device), name,
                   detail::unbound<P...>([bin_of](const Index& i, const P&... arguments) {
                     return as_bin(bin_of(i, arguments...));
                   }),
                   detail::run_length<1, P...>, where) {}

  /// Gives `queue` the work that overwrites `counts`, which has one element for each bin.
  void enqueue(const Queue& queue, std::int64_t count, const View<std::uint64_t>& counts,
               const detail::HostType<P>&... arguments,
               Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    histogram_.enqueue(queue, count, counts, detail::raw_arguments<P...>(arguments...));
  }

  /// Runs on the device's own queue and waits for the counts.
  std::vector<std::uint64_t> operator()(std::int64_t count, std::int64_t bins,
                                        const detail::HostType<P>&... arguments,
                                        Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    return histogram_.run(count, bins, detail::raw_arguments<P...>(arguments...));
  }

 private:
  /// A negative number becomes 2^31 or more.
  template <detail::TracedInteger X>
  static detail::Bin as_bin(const X& number) {
    if constexpr (sizeof(detail::TypeOf<X>) <= 4) {
      return cast<std::uint32_t>(number);
    } else {
      return cast<std::uint32_t>(min(cast<std::uint64_t>(number), detail::no_bin));
    }
  }

  detail::AnyHistogram histogram_;
};

}  // namespace crosslane
