#include "core/algorithms/record_variable.hpp"

#include <crosslane/algorithms/detail/tree_fold.hpp>
#include <crosslane/math.hpp>

namespace crosslane::detail {
namespace {

constexpr int fold_turns = 4;

}  // namespace

Record combine_in_tree(int count, const std::function<Record(int)>& leaf,
                       const CombineRecords& combine, int first) {
  if (count == 1) return leaf(first);
  const Record left = combine_in_tree(count / 2, leaf, combine, first);
  return combine(left, combine_in_tree(count - count / 2, leaf, combine, first + count / 2));
}

TreeFold::TreeFold(const Group& group, int run, int loads, Record identity, Term term,
                   CombineRecords combine)
    : group_(group),
      run_(run),
      loads_(loads),
      identity_(std::move(identity)),
      term_(std::move(term)),
      combine_(std::move(combine)) {}

Record TreeFold::operator()(const Index& first, const Index& end) const {
  std::int64_t span = step();
  while (span < fold_tile) span *= fold_turns;
  return nest(first, min(first + fold_tile, end), span);
}

Record TreeFold::nest(const Index& first, const Index& end, std::int64_t span) const {
  if (span == step()) return one_step(first, end);
  const RecordVariable total(identity_);
  for (const Index at : range(first, min(first + span, end), span / fold_turns)) {
    const Record part = nest(at, end, span / fold_turns);
    total.write(combine_(total.read(), part));
  }
  return total.read();
}

// A whole step has no guards, so that its accesses can be merged into wide ones.
Record TreeFold::one_step(const Index& first, const Index& end) const {
  const RecordVariable total(identity_);
  const Index own_first = first + cast<std::int64_t>(group_.item()) * run_;
  const auto whole = [&](int offset) { return term_(own_first + offset); };
  if_(first + step() <= end, [&] { total.write(tree(whole)); }).else_([&] {
    const Value<int> left = cast<int>(end - first) - group_.item() * run_;
    const auto guarded = [&](int offset) {
      const RecordVariable term(identity_);
      if_(offset < left, [&] { term.write(whole(offset)); });
      return term.read();
    };
    total.write(tree(guarded));
  });
  return total.read();
}

Record TreeFold::tree(const std::function<Record(int)>& at_offset) const {
  const auto leaf = [&](int k) { return at_offset(k / run_ * group_.size() * run_ + k % run_); };
  return combine_in_tree(run_ * loads_, leaf, combine_);
}

}  // namespace crosslane::detail
