#pragma once

// How the items of a group walk a run of positions. Not for use by programs.

#include <crosslane/algorithms/detail/records.hpp>
#include <crosslane/group.hpp>

namespace crosslane::detail {

/// The most positions that one `TreeFold` call takes.
inline constexpr std::int64_t fold_tile = 16384;

/// So many leaves from `leaf(first)` on, combined in a balanced tree.
Record combine_in_tree(int count, const std::function<Record(int)>& leaf,
                       const CombineRecords& combine, int first = 0);

/// Combines each item's share of up to `fold_tile` positions.
///
/// The terms of one step meet in a balanced tree, and the steps in nested loops of four turns. Such
/// a loop rounds three times where a tree rounds twice, so each level of nesting adds one rounding
/// to those of pairwise summation.
class TreeFold {
 public:
  using Term = std::function<Record(const Index& position)>;

  /// In a step, an item makes `loads` accesses of `run` consecutive positions.
  TreeFold(const Group& group, int run, int loads, Record identity, Term term,
           CombineRecords combine);

  /// This item's share of the positions from `first` up to `end`, or of the first tile of them.
  Record operator()(const Index& first, const Index& end) const;

 private:
  [[nodiscard]] int step() const { return group_.size() * run_ * loads_; }
  [[nodiscard]] Record nest(const Index& first, const Index& end, std::int64_t span) const;
  [[nodiscard]] Record one_step(const Index& first, const Index& end) const;
  [[nodiscard]] Record tree(const std::function<Record(int)>& at_offset) const;

  Group group_;
  int run_, loads_;
  Record identity_;
  Term term_;
  CombineRecords combine_;
};

}  // namespace crosslane::detail
