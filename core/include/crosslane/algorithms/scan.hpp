#pragma once

#include <crosslane/algorithms/detail/scan_passes.hpp>

namespace crosslane {

/// Prefix sums, or the same with another operator, on the device:
///
///     xl::Scan<int> sums(device);
///     sums.exclusive(device.queue(), offsets, counts);
///
/// T is a number or a struct. A Scan holds compiled kernels and scratch memory: keep it for
/// further calls, and use it on one queue at a time.
template <Storable T>
class Scan {
 public:
  /// Sums.
  explicit Scan(const Device& device, Location where = Location::current())
      : Scan(device, "scan", T{}, std::plus<>{}, where) {}

  /// `combine(earlier, later)` must be associative, and leave a value as it is when the other is
  /// `identity`. It need not be commutative.
  template <class Combine>
  Scan(const Device& device, const std::string& name, const T& identity, Combine combine,
       Location where = Location::current())
      : passes_(device, name, {identity, std::move(combine)}, where),
        apart_(passes_.template kernels<Out<T>, In<T>, Fixed<bool>>(name, access<Out<T>, In<T>>)),
        in_place_(passes_.template kernels<InOut<T>, Fixed<bool>>(
            name, [](const InOut<T>& x, bool inclusive) { return access(x, x, inclusive); })) {}

  /// Gives `queue` the work that sets `out[i]` to `x[0]` up to `x[i]` combined. The two views have
  /// the same size, and are the same view or do not overlap.
  void inclusive(const Queue& queue, const View<T>& out, const View<T>& x,
                 Location where = Location::current()) {
    const builder::CalledFrom call(where);
    enqueue(queue, out, x, true);
  }

  /// As `inclusive`, without `x[i]` itself; `out[0]` is the identity.
  void exclusive(const Queue& queue, const View<T>& out, const View<T>& x,
                 Location where = Location::current()) {
    const builder::CalledFrom call(where);
    enqueue(queue, out, x, false);
  }

 private:
  template <class To, class From>
  static detail::ScanAccess<T> access(const To& out, const From& x, bool inclusive) {
    return {[=](const Index& i) { return x[i]; },
            [=](const Index& i, const Value<T>& before, const Value<T>& through) {
              out[i] = inclusive ? through : before;
            }};
  }

  void enqueue(const Queue& queue, const View<T>& out, const View<T>& x, bool inclusive) {
    detail::require_same_size(apart_.scan.name(), "the output and the input", out.size(), x.size());
    if (detail::same_view(out.raw(), x.raw())) {
      passes_.enqueue(queue, in_place_, x.size(), x, inclusive);
    } else {
      passes_.enqueue(queue, apart_, x.size(), out, x, inclusive);
    }
  }

  detail::ScanPasses<T> passes_;
  detail::ScanKernels<T, Out<T>, In<T>, Fixed<bool>> apart_;
  detail::ScanKernels<T, InOut<T>, Fixed<bool>> in_place_;
};

}  // namespace crosslane
