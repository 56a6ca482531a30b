#pragma once

#include <crosslane/crosslane.hpp>

namespace crosslane {

namespace detail {

/// `Quantiles` without its element type.
class AnyQuantiles {
 public:
  static std::unique_ptr<AnyQuantiles> make(const Device& device, Type type,
                                            const std::vector<std::int64_t>& numerators,
                                            std::int64_t denominator);
  virtual ~AnyQuantiles() = default;

  virtual void enqueue(const Queue& queue, const RawView& result, const RawView& x) = 0;
};

}  // namespace detail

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
template <detail::NumberOrReal16 T>
class Quantiles {
 public:
  /// The `numerators` are from 0 to the `denominator`, in any order. Results come in that order.
  Quantiles(Device device, const std::vector<std::int64_t>& numerators, std::int64_t denominator)
      : quantiles_(detail::AnyQuantiles::make(device, detail::type_of<T>, numerators, denominator)),
        device_(std::move(device)),
        size_(std::ssize(numerators)) {}

  /// Gives `queue` the work that leaves one element of `x` in `result` for each fraction.
  void enqueue(const Queue& queue, const View<T>& result, const View<T>& x,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    quantiles_->enqueue(queue, result.raw(), x.raw());
  }

  /// Runs on the device's own queue and waits for the results.
  std::vector<T> operator()(const View<T>& x, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    if (result_.empty()) result_ = device_.buffer<T>(size_);
    enqueue(device_.queue(), result_, x);
    return result_.read();
  }

 private:
  detail::Owned<detail::AnyQuantiles> quantiles_;
  Device device_;
  std::int64_t size_;
  Buffer<T> result_;
};

}  // namespace crosslane
