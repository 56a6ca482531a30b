#pragma once

// How the items of a group walk a run of positions. Not for use by programs.

#include <crosslane/group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <vector>

namespace crosslane::detail {

/// The most positions that one `TreeFold` call takes.
inline constexpr std::int64_t fold_tile = 16384;

/// Combines each item's share of up to `fold_tile` positions, for several results side by side.
///
/// The terms of one step meet in a balanced tree, and the steps in nested loops of four turns. Such
/// a loop rounds three times where a tree rounds twice, so each level of nesting adds one rounding
/// to those of pairwise summation.
template <class T, class Term, class Combine>
class TreeFold {
 public:
  using Values = std::vector<Value<T>>;

  /// `term(position)` gives one value for each of the `identities`. In a step, an item makes
  /// `loads` accesses of `run` consecutive positions.
  TreeFold(const Group& group, int run, int loads, Values identities, Term term, Combine combine)
      : group_(group),
        run_(run),
        loads_(loads),
        identities_(std::move(identities)),
        term_(std::move(term)),
        combine_(std::move(combine)) {}

  /// This item's share of the positions from `first` up to `end`, or of the first tile of them.
  Values operator()(const Index& first, const Index& end) const {
    std::int64_t span = step();
    while (span < fold_tile) span *= turns;
    return nest(first, min(first + fold_tile, end), span);
  }

 private:
  using Variables = std::vector<Var<T>>;
  static constexpr int turns = 4;

  [[nodiscard]] int step() const { return group_.size() * run_ * loads_; }

  Values nest(const Index& first, const Index& end, std::int64_t span) const {
    if (span == step()) return one_step(first, end);
    Variables totals(identities_.begin(), identities_.end());
    for (const Index at : range(first, min(first + span, end), span / turns)) {
      const Values part = nest(at, end, span / turns);
      assign(totals, combined(Values(totals.begin(), totals.end()), part));
    }
    return Values(totals.begin(), totals.end());
  }

  // A whole step has no guards, so that its accesses can be merged into wide ones.
  Values one_step(const Index& first, const Index& end) const {
    Variables totals(identities_.begin(), identities_.end());
    const Index own_first = first + cast<std::int64_t>(group_.item()) * run_;
    const auto whole = [&](int offset) { return term_(own_first + offset); };
    if_(first + step() <= end, [&] { assign(totals, tree(0, run_ * loads_, whole)); }).else_([&] {
      const Value<int> left = cast<int>(end - first) - group_.item() * run_;
      const auto guarded = [&](int offset) {
        Variables terms(identities_.begin(), identities_.end());
        if_(offset < left, [&] { assign(terms, whole(offset)); });
        return Values(terms.begin(), terms.end());
      };
      assign(totals, tree(0, run_ * loads_, guarded));
    });
    return Values(totals.begin(), totals.end());
  }

  template <class Leaf>
  Values tree(int first, int count, const Leaf& leaf) const {
    if (count == 1) return leaf(first / run_ * group_.size() * run_ + first % run_);
    const Values left = tree(first, count / 2, leaf);
    return combined(left, tree(first + count / 2, count - count / 2, leaf));
  }

  Values combined(const Values& left, const Values& right) const {
    Values result;
    result.reserve(left.size());
    for (std::size_t k = 0; k < left.size(); ++k) result.emplace_back(combine_(left[k], right[k]));
    return result;
  }

  static void assign(Variables& variables, const Values& values) {
    for (std::size_t k = 0; k < values.size(); ++k) variables[k] = values[k];
  }

  Group group_;
  int run_, loads_;
  Values identities_;
  Term term_;
  Combine combine_;
};

}  // namespace crosslane::detail
