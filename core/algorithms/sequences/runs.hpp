#pragma once

// How the items of a group share consecutive positions.

#include <crosslane/group.hpp>

#include <functional>

namespace crosslane::detail {

/// Each item has `loads` runs of `run` consecutive positions, and the items' runs take turns.
struct Runs {
  Group group;
  int run;
  int loads;

  [[nodiscard]] int per_item() const { return run * loads; }

  /// Where this item's k-th position lies among the group's.
  [[nodiscard]] Value<int> place(int k) const { return group.item(0) * run + offset(k); }

  /// Calls `visit(k, first + place(k))` for the positions below `count`. If that is all of the
  /// group's there are no guards, so that accesses can be merged into wide ones.
  void for_each_position(const Index& first, const Index& count,
                         const std::function<void(int, const Index&)>& visit) const {
    const Index own_first = first + Index(place(0));
    if_(first + group.size() * per_item() <= count, [&] {
      for (int k = 0; k < per_item(); ++k) visit(k, own_first + offset(k));
    }).else_([&] {
      const Value<int> left = cast<int>(count - own_first);
      for (int k = 0; k < per_item(); ++k) {
        if_(offset(k) < left, [&] { visit(k, own_first + offset(k)); });
      }
    });
  }

 private:
  [[nodiscard]] int offset(int k) const { return k / run * group.size() * run + k % run; }
};

}  // namespace crosslane::detail
