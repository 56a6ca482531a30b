#pragma once

#include <crosslane/algorithms/detail/ordered_bits.hpp>
#include <crosslane/algorithms/detail/sort_passes.hpp>

#include <tuple>

namespace crosslane {

/// The bits of a key from `begin` up to, but not including, `end`; the lowest is 0.
struct BitRange {
  int begin;
  int end;
};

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
template <Number Key, Storable... T>
class Sort {
 public:
  static constexpr BitRange all_bits{0, 8 * sizeof(Key)};

  explicit Sort(const Device& device, Location where = Location::current())
      : device_(device),
        count_(count_kernel(where)),
        move_(move_kernel(where)),
        shape_(
            "sort", [] { return Shape::choose(words()); }, count_, move_),
        tables_(device) {}

  Sort(Sort&&) noexcept = default;
  Sort& operator=(Sort&&) noexcept = default;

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
    for (const std::int64_t size :
         {sorted_keys.size(), sorted_values.size()..., values.size()...}) {
      detail::require_same_size("sort", "the keys and another array", keys.size(), size);
    }
    if (bits.begin < 0 || bits.begin > bits.end || bits.end > all_bits.end) {
      throw UsageError("sort: the bits from " + std::to_string(bits.begin) + " to " +
                       std::to_string(bits.end) + " are no range within the key's " +
                       std::to_string(all_bits.end));
    }
    if (keys.empty()) return;
    const int passes = (bits.end - bits.begin + detail::digit_bits - 1) / detail::digit_bits;
    std::apply(
        [&](Buffer<Key>& key_scratch, Buffer<T>&... value_scratch) {
          run(queue, passes, bits, {device_, key_scratch, sorted_keys, keys, passes},
              {device_, value_scratch, sorted_values, values, passes}...);
        },
        scratch_);
  }

 private:
  using Int = Value<int>;
  using Shape = detail::SortShape;
  using Count =
      Kernel<void(Fixed<Shape>, Out<std::int64_t>, Out<int>, Int, Int, detail::Word, In<Key>)>;
  using Move = Kernel<void(Fixed<Shape>, In<std::int64_t>, In<int>, Int, Int, detail::Word,
                           Out<Key>, In<Key>, Out<T>..., In<T>...)>;

  static int words() { return (detail::word_count<Key>() + ... + detail::word_count<T>()); }

  /// A sort only moves numbers, so exact math has no NaN to make canonical.
  static constexpr KernelOptions keep_bits{.math = Math::standard, .trace_once = true};

  static detail::SortKeys describe(const In<Key>& keys, const Int& shift,
                                   const detail::Word& mask) {
    using Limits = std::numeric_limits<Key>;
    return {keys.size(), [=](const Index& i) { return detail::to_words(keys[i]); },
            [=](const detail::Words& key) {
              const auto bits = detail::ordered_bits(detail::from_words<Key>(key));
              return cast<std::uint32_t>(bits >> shift) & mask & (detail::digit_values - 1);
            },
            detail::to_words(Value<Key>(Real<Key> ? Limits::quiet_NaN() : Limits::max()))};
  }

  template <class X>
  static detail::SortColumn column(const Out<X>& to, const In<X>& from) {
    return {detail::word_count<X>(), [=](const Index& i) { return detail::to_words(from[i]); },
            [=](const Index& i, const detail::Words& x) { to[i] = detail::from_words<X>(x); }};
  }

  static Count count_kernel(Location where) {
    const auto body = [](const Fixed<Shape>& shape, const Out<std::int64_t>& stretches,
                         const Out<int>& tiles, const Int& stretch, const Int& shift,
                         const detail::Word& mask, const In<Key>& keys) {
      detail::count_digits(shape, describe(keys, shift, mask), {stretches, tiles, stretch});
    };
    return {"sort_counts", body, keep_bits, where};
  }

  static Move move_kernel(Location where) {
    const auto body = [](const Fixed<Shape>& shape, const In<std::int64_t>& stretches,
                         const In<int>& tiles, const Int& stretch, const Int& shift,
                         const detail::Word& mask, const Out<Key>& moved_keys, const In<Key>& keys,
                         const Out<T>&... moved_values, const In<T>&... values) {
      detail::move_by_digit(shape, describe(keys, shift, mask), {stretches, tiles, stretch},
                            {column(moved_keys, keys), column(moved_values, values)...});
    };
    return {"sort", body, keep_bits, where};
  }

  void run(const Queue& queue, int passes, BitRange bits, const detail::SortRoute<Key>& keys,
           const detail::SortRoute<T>&... values) {
    const std::int64_t count = keys.source(0).size();
    const Shape shape = shape_(device_, count);
    tables_.prepare((count - 1) / shape.tile() + 1);
    int shift = bits.begin;
    for (int pass = 0; pass < passes; ++pass) {
      const int width = (bits.end - shift) / (passes - pass);
      const std::uint32_t mask = (1U << width) - 1;
      queue.launch(count_, Groups{tables_.stretch_count()}, shape, tables_.stretches, tables_.tiles,
                   tables_.stretch, shift, mask, keys.source(pass));
      tables_.scan(queue);
      queue.launch(move_, count, shape, tables_.stretches, tables_.tiles, tables_.stretch, shift,
                   mask, keys.target(pass), keys.source(pass), values.target(pass)...,
                   values.source(pass)...);
      shift += width;
    }
    keys.finish(queue);
    (values.finish(queue), ...);
  }

  Device device_;
  Count count_;
  Move move_;
  SharedTunables<Shape> shape_;
  detail::SortTables tables_;
  std::tuple<Buffer<Key>, Buffer<T>...> scratch_;
};

}  // namespace crosslane
