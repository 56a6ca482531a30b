#pragma once

#include <crosslane/algorithms/detail/radix_select.hpp>
#include <crosslane/device.hpp>
#include <crosslane/error.hpp>

#include <algorithm>
#include <numeric>

namespace crosslane {

/// Selects the elements that would stand at given fractions of an array if it were sorted:
///
///     xl::Quantiles<float> quartiles(device, {1, 2, 3}, 4);
///     const std::vector<float> values = quartiles(x);
///
/// Of n elements, the fraction a/d is the one at position ceil(a * n / d), counting from 1, and 0/d
/// is the least. NaNs are left out of n; if nothing else is there, all results are NaN.
///
/// The object holds compiled kernels and scratch memory: keep it for further calls, and use it on
/// one queue at a time.
template <Number T>
class Quantiles {
 public:
  /// The `numerators` are from 0 to the `denominator`, in any order. Results come in that order.
  Quantiles(Device device, const std::vector<std::int64_t>& numerators, std::int64_t denominator)
      : device_(std::move(device)),
        size_(checked_size(numerators, denominator)),
        denominator_(denominator),
        digits_(detail::choose_digits(device_.traits(), 8 * sizeof(T), size_)) {
    std::vector<std::int64_t> places(numerators.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::int64_t place) { return numerators[place]; });
    std::vector<std::int64_t> ascending = numerators;
    std::ranges::sort(ascending);
    places_ = device_.buffer(places);
    numerators_ = device_.buffer(ascending);
    for (Stage& stage : stages_) {
      stage = {device_.buffer<detail::Wanted>(size_),
               device_.buffer<std::uint16_t>(digits_.table_size),
               device_.buffer<std::uint64_t>(std::max(bins_of(0), bins_of(1)))};
    }
  }

  Quantiles(Quantiles&&) noexcept = default;
  Quantiles& operator=(Quantiles&&) noexcept = default;

  /// Gives `queue` the work that leaves one element of `x` in `result` for each fraction.
  void enqueue(const Queue& queue, const View<T>& result, const View<T>& x,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (result.size() != size_) {
      throw UsageError("quantiles: the result has " + std::to_string(result.size()) +
                       " elements, for " + std::to_string(size_) + " fractions");
    }
    if (x.empty()) throw UsageError("quantiles: the array is empty");
    if (size_ == 0) return;
    const std::int64_t row_bytes =
        digits_.passes > 2 ? x.size() * detail::bytes_of_a_row(size_) : 0;
    if (rows_.size() < row_bytes) rows_ = device_.buffer<std::uint8_t>(row_bytes);
    queue.launch(clear_, bins_of(0), counts_of(0));
    for (int pass = 0; pass < digits_.passes; ++pass) {
      const Stage& now = stages_[pass % 2];
      const Stage& next = stages_[1 - pass % 2];
      const detail::SelectionPass plan{
          .bits = pass == 0 ? digits_.first_bits : digits_.later_bits,
          .row_bytes = pass == 0 ? 0 : detail::bytes_of_a_row(size_),
          .table_size = pass == 0 ? 0 : digits_.table_size,
          .capacity = detail::counter_capacity(device_.traits(), bins_of(pass))};
      const int shift = (digits_.passes - 1 - pass) * digits_.later_bits;
      queue.launch(count_, ResidentGroup::extent(device_.traits(), x.size()),
                   detail::as_halves(counts_of(pass)), rows_, next.table, x, now.table,
                   static_cast<int>(size_), shift, pass > 1, plan);
      queue.launch(narrow_, Groups{size_}, next.wanted, next.table, counts_of(pass + 1), result,
                   now.wanted, now.table, counts_of(pass), numerators_, places_, denominator_,
                   plan);
    }
  }

  /// Runs on the device's own queue and waits for the results.
  std::vector<T> operator()(const View<T>& x, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (result_.empty()) result_ = device_.buffer<T>(size_);
    enqueue(device_.queue(), result_, x);
    return result_.read();
  }

 private:
  /// What a pass starts from; see radix_select.hpp.
  struct Stage {
    Buffer<detail::Wanted> wanted;
    Buffer<std::uint16_t> table;
    Buffer<std::uint64_t> counts;
  };

  static std::int64_t checked_size(const std::vector<std::int64_t>& numerators,
                                   std::int64_t denominator) {
    if (denominator < 1 || denominator > std::int64_t{1} << 32) {
      throw UsageError("quantiles: the denominator must be from 1 to 2^32, not " +
                       std::to_string(denominator));
    }
    for (const std::int64_t numerator : numerators) {
      if (numerator >= 0 && numerator <= denominator) continue;
      throw UsageError("quantiles: " + std::to_string(numerator) + "/" +
                       std::to_string(denominator) + " is not from 0 to 1");
    }
    if (numerators.size() > 65535) throw UsageError("quantiles: more than 65535 fractions");
    return std::ssize(numerators);
  }

  [[nodiscard]] std::int64_t bins_of(int pass) const {
    if (pass >= digits_.passes) return 0;
    return pass == 0 ? std::int64_t{1} << digits_.first_bits : size_ << digits_.later_bits;
  }

  [[nodiscard]] View<std::uint64_t> counts_of(int pass) const {
    return stages_[pass % 2].counts.slice(0, bins_of(pass));
  }

  Kernel<detail::KernelOf<decltype(detail::clear_counts)>> clear_{"quantiles_clear",
                                                                  detail::clear_counts};
  Kernel<detail::KernelOf<decltype(detail::count_digits<T>)>> count_{"quantiles",
                                                                     detail::count_digits<T>};
  Kernel<detail::KernelOf<decltype(detail::narrow_down<T>)>> narrow_{"quantiles_narrow",
                                                                     detail::narrow_down<T>};

  Device device_;
  std::int64_t size_, denominator_;
  detail::Digits digits_;
  Buffer<std::int64_t> numerators_, places_;
  std::array<Stage, 2> stages_;
  Buffer<std::uint8_t> rows_;
  Buffer<T> result_;
};

}  // namespace crosslane
