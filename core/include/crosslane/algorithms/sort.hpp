#pragma once

#include <crosslane/algorithms/detail/records.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

/// The bits of a key from `begin` up to, but not including, `end`; the lowest is 0.
struct BitRange {
  int begin;
  int end;
};

namespace detail {

/// A `Sort` without its types. In each list the keys come first, and then the values.
class AnySort {
 public:
  static std::unique_ptr<AnySort> make(const Device& device, const std::vector<RecordType>& types,
                                       Location where);
  virtual ~AnySort() = default;

  virtual void enqueue(const Queue& queue, std::span<const RawView> sorted,
                       std::span<const RawView> unsorted, BitRange bits) = 0;
};

}  // namespace detail

/// A stable, ascending radix sort of keys, and of arrays of values along with them:
///
///     xl::Sort<float>(device).enqueue(device.queue(), keys);
///     xl::Sort<std::uint32_t, Particle> by_cell(device);
///     by_cell.enqueue(device.queue(), cells, particles, {0, 18});
///
/// NaN comes last, and the two zeros are equal. Each T is a number or a struct.
///
/// A Sort holds compiled kernels and scratch memory for one more copy of the arrays: keep it for
/// further calls, and use it on one queue at a time.
template <detail::NumberOrReal16 Key, Storable... T>
class Sort {
 public:
  static constexpr BitRange all_bits{0, 8 * sizeof(Key)};

  explicit Sort(const Device& device, Location where = Location::current())
      : sort_(detail::AnySort::make(
            device, {detail::record_type<Key>(), detail::record_type<T>()...}, where)) {}

  /// Gives `queue` the work of sorting in place. Only `bits` are compared, which takes a pass for
  /// every 8 of them.
  void enqueue(const Queue& queue, const View<Key>& keys, const View<T>&... values,
               BitRange bits = all_bits, Location where = Location::current()) {
    const builder::CalledFrom call(where);
    enqueue(queue, keys, values..., keys, values..., bits);
  }

  /// The same from the later views into the earlier ones. All have one size; a sorted view is its
  /// unsorted one, or overlaps no other.
  void enqueue(const Queue& queue, const View<Key>& sorted_keys, const View<T>&... sorted_values,
               const View<Key>& keys, const View<T>&... values, BitRange bits = all_bits,
               Location where = Location::current()) {
    const builder::CalledFrom call(where);
    const std::array sorted{sorted_keys.raw(), sorted_values.raw()...};
    const std::array unsorted{keys.raw(), values.raw()...};
    sort_->enqueue(queue, sorted, unsorted, bits);
  }

 private:
  detail::Owned<detail::AnySort> sort_;
};

}  // namespace crosslane
