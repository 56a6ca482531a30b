#pragma once

#include <crosslane/algorithms/detail/records.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

namespace detail {

/// A `Scan` without its element type.
class AnyScan {
 public:
  static std::unique_ptr<AnyScan> make(const Device& device, const std::string& name,
                                       const Monoid& monoid, Location where);
  virtual ~AnyScan() = default;

  virtual void enqueue(const Queue& queue, const RawView& out, const RawView& x,
                       bool inclusive) = 0;
};

}  // namespace detail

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
      : scan_(detail::AnyScan::make(device, name, detail::monoid_of(identity, std::move(combine)),
                                    where)) {}

  /// Gives `queue` the work that sets `out[i]` to `x[0]` up to `x[i]` combined. The two views have
  /// the same size, and are the same view or do not overlap.
  void inclusive(const Queue& queue, const View<T>& out, const View<T>& x,
                 Location where = Location::current()) {
    const builder::CalledFrom call(where);
    scan_->enqueue(queue, out.raw(), x.raw(), true);
  }

  /// As `inclusive`, without `x[i]` itself; `out[0]` is the identity.
  void exclusive(const Queue& queue, const View<T>& out, const View<T>& x,
                 Location where = Location::current()) {
    const builder::CalledFrom call(where);
    scan_->enqueue(queue, out.raw(), x.raw(), false);
  }

 private:
  detail::Owned<detail::AnyScan> scan_;
};

}  // namespace crosslane
