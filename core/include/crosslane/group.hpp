#pragma once

#include <crosslane/memory.hpp>
#include <crosslane/traits.hpp>

#include <bit>

namespace crosslane {

/// Lanes of a group that exchange values directly. Every item of the group must make each call.
class Subgroup {
 public:
  [[nodiscard]] int width() const { return width_; }

  /// This item's place in its subgroup.
  [[nodiscard]] Value<int> lane(Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    return Value<int>(item_) & (width_ - 1);
  }

  /// The subgroup's place in its group.
  [[nodiscard]] Value<int> index(Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    return Value<int>(item_) >> std::countr_zero(static_cast<unsigned>(width_));
  }

  /// The `value` of the item in lane `source`, which is taken modulo the width.
  template <Traced X, class T = detail::TypeOf<X>>
  [[nodiscard]] Value<T> shuffle(const X& value, detail::AnyInteger<int> source) const {
    if constexpr (Scalar<T>) {
      return Value<T>(builder::shuffle(value.handle(source.where), source.handle, source.where));
    } else {
      return Value<T>(std::in_place,
                      [&](auto i) { return shuffle(detail::field<T, i>(value), source); });
    }
  }

  /// Bit k tells whether `predicate` holds in lane k.
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs a group.
  [[nodiscard]] Value<std::uint64_t> ballot(detail::Operand<bool> predicate) const {
    return Value<std::uint64_t>(builder::ballot(predicate.handle, predicate.where));
  }

  /// All lanes' values combined by a commutative, associative `combine`; every lane gets it.
  template <Traced X, class Combine, class T = detail::TypeOf<X>>
  [[nodiscard]] Value<T> reduce(const X& value, Combine combine,
                                Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    Value<T> result = value;
    for (int distance = width_ / 2; distance > 0; distance /= 2) {
      const Value<T> other = shuffle(result, lane() ^ distance);
      result = combine(result, other);
    }
    return result;
  }

 private:
  friend class Group;
  Subgroup(builder::Value item, int width) : item_(item), width_(width) {}

  builder::Value item_;
  int width_;
};

/// The items of a group along x, then y and z.
struct GroupSize {
  constexpr GroupSize(int width, int height = 1, int depth = 1) : x(width), y(height), z(depth) {}
  int x, y, z;
};

/// The positions of a launch's extent that one group stands for, along x, then y and z.
struct Covers {
  constexpr explicit Covers(std::int64_t width, std::int64_t height = 1, std::int64_t depth = 1)
      : x(width), y(height), z(depth) {}
  std::int64_t x, y, z;
};

/// Constructing a Group makes the kernel a group kernel: it runs in whole groups, every item of
/// each, and guards its own accesses.
class Group {
 public:
  /// Groups of `size` items. A launch over an extent starts as many as it takes to cover it.
  explicit Group(GroupSize size, Location where = Location::current())
      : Group(size, Covers{size.x, size.y, size.z}, where) {}

  /// Groups of `size` items, for a kernel whose items each do several positions.
  Group(GroupSize size, Covers covers, Location where = Location::current())
      : size_{size.x, size.y, size.z} {
    builder::declare_groups(size_, {covers.x, covers.y, covers.z}, where);
    item_ = builder::local_id(where);
  }

  /// The number of items.
  [[nodiscard]] int size() const { return size_[0] * size_[1] * size_[2]; }

  /// This item's place in the group, from 0 to `size() - 1`; x varies fastest.
  [[nodiscard]] Value<int> item() const { return Value<int>(item_); }

  // NOLINTBEGIN(readability-convert-member-functions-to-static): these need a group.

  /// This item's place in the group along one dimension.
  [[nodiscard]] Value<int> item(int dimension, Location where = Location::current()) const {
    return Value<int>(builder::coordinate(builder::Coordinate::item_in_group, dimension, where));
  }

  /// The group's place in the launch.
  [[nodiscard]] Index index(int dimension = 0, Location where = Location::current()) const {
    return Index(builder::coordinate(builder::Coordinate::group, dimension, where));
  }

  /// The number of groups in the launch.
  [[nodiscard]] Index count(int dimension = 0, Location where = Location::current()) const {
    return Index(builder::coordinate(builder::Coordinate::group_count, dimension, where));
  }

  /// Waits for all items of the group, and shows each what the others wrote.
  void barrier(Location where = Location::current()) const { builder::barrier(where); }

  // NOLINTEND(readability-convert-member-functions-to-static)

  /// The group's size must be a multiple of `traits().subgroup_width`.
  [[nodiscard]] Subgroup subgroup() const { return {item_, traits().subgroup_width}; }

  /// All items' values combined in a tree by a commutative, associative `combine`; every item
  /// gets it, and must make the call.
  template <Traced X, class Combine, class T = detail::TypeOf<X>>
  [[nodiscard]] Value<T> reduce(const X& value, Combine combine,
                                Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    // Under exact math the tree depends on the size of the group alone.
    const bool by_subgroups = math_mode() != Math::exact && traits().native_subgroups &&
                              size() % traits().subgroup_width == 0;
    const int count = by_subgroups ? size() / traits().subgroup_width : size();
    const Shared<T> partial(count);
    if (by_subgroups) {
      const Value<T> of_subgroup = subgroup().reduce(value, combine);
      if_(subgroup().lane() == 0, [&] { partial[subgroup().index()] = of_subgroup; });
    } else {
      partial[item()] = value;
    }
    barrier();
    const int left = halve_down_to(serial_fold_limit, partial, count, combine);
    const Value<T> result = fold(partial, 0, left, combine);
    barrier();  // The call may come round again in a loop.
    return result;
  }

  /// The values of items 0 to this one, combined in order by an associative `combine`. Every item
  /// must make the call.
  template <Traced X, class Combine, class T = detail::TypeOf<X>>
  [[nodiscard]] Value<T> inclusive_scan(const X& value, Combine combine,
                                        Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    const Shared<T> prefix(size());
    Var<T> result = value;
    for (int distance = 1; distance < size(); distance *= 2) {
      prefix[item()] = result;
      barrier();
      if_(item() >= distance, [&] {
        const Value<T> earlier = prefix[item() - distance];
        result = combine(earlier, Value<T>(result));
      });
      barrier();
    }
    return result;
  }

  /// As `inclusive_scan`, without this item's value; item 0 gets `identity`.
  template <Traced X, class Identity, class Combine, class T = detail::TypeOf<X>>
  [[nodiscard]] Value<T> exclusive_scan(const X& value, const Identity& identity, Combine combine,
                                        Location where = Location::current()) const {
    const builder::CalledFrom call(where);
    const Shared<T> prefix(size());
    prefix[item()] = inclusive_scan(value, combine);
    barrier();
    const Value<T> result = prefix.load_or(item() - 1, identity);
    barrier();
    return result;
  }

 private:
  /// So few partial results are cheaper for each item to fold than to halve with barriers.
  static constexpr int serial_fold_limit = 8;

  template <class T, class Combine>
  int halve_down_to(int limit, const Shared<T>& partial, int count, Combine& combine) const {
    while (count > limit) {
      const int kept = (count + 1) / 2;
      if_(item() < count - kept, [&] {
        const Value<T> mine = partial[item()];
        partial[item()] = combine(mine, Value<T>(partial[item() + kept]));
      });
      barrier();
      count = kept;
    }
    return count;
  }

  template <class T, class Combine>
  static Value<T> fold(const Shared<T>& partial, int first, int count, Combine& combine) {
    if (count == 1) return partial[first];
    const Value<T> left = fold(partial, first, count / 2, combine);
    const Value<T> right = fold(partial, first + count / 2, count - count / 2, combine);
    return combine(left, right);
  }

  std::array<int, 3> size_;
  builder::Value item_;
};

}  // namespace crosslane
