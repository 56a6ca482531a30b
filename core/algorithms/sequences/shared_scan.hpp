#pragma once

// A scan within a group that needs no subgroups.

#include "core/algorithms/record_array.hpp"

#include <crosslane/group.hpp>

#include <functional>
#include <vector>

namespace crosslane::detail {

/// Shares out the numbers below `count` among a group's items.
inline void for_each_share(const Group& group, int count,
                           const std::function<void(const Value<int>&)>& body) {
  if (count <= group.size()) {
    if_(group.item(0) < count, [&] { body(group.item(0)); });
  } else {
    for (const Value<int> k : range(group.item(0), count, group.size())) body(k);
  }
}

/// Where an index lies in a shared array that skips 4 places after every 32. Items then meet in no
/// bank, whether each takes one element or 16 consecutive ones.
template <class I>
I skewed(const I& index) {
  return index + (index >> 5) * 4;
}

/// The exclusive scan of `count` values: `put` them all, `run`, and ask what comes `before` each.
///
/// An item scans 16 values in order and hands their total to the next level, so the order of
/// operations depends on the count alone.
class SharedScan {
 public:
  SharedScan(const Group& group, int count, Monoid monoid)
      : group_(group), monoid_(std::move(monoid)) {
    for (int left = count;; left = (left + span - 1) / span) {
      levels_.push_back({RecordArray::shared(skewed(left) + span, monoid_.type), left});
      if (left == 1) break;
    }
  }

  void put(const Value<int>& index, const Record& value) const {
    levels_.front().values.store(skewed(index), value);
  }

  /// All items call it. A barrier must lie between the last question and the next `put`.
  void run() const {
    group_.barrier();
    for (std::size_t k = 0; k + 1 < levels_.size(); ++k) {
      const Level& above = levels_[k + 1];
      for_each_share(group_, above.count, [&](const Value<int>& part) {
        const Record total = scan_part(levels_[k], part);
        above.values.store(skewed(part), total);
      });
      group_.barrier();
    }
  }

  [[nodiscard]] Record before(const Value<int>& index) const {
    Record result = monoid_.identity();
    for (std::size_t k = 0; k + 1 < levels_.size(); ++k) {
      const Record earlier = levels_[k].values.load(skewed(Value<int>(index >> k * span_bits)));
      result = k == 0 ? earlier : monoid_.combine(earlier, result);
    }
    return result;
  }

  [[nodiscard]] Record total() const { return levels_.back().values.load(0); }

 private:
  static constexpr int span_bits = 4;
  static constexpr int span = 1 << span_bits;

  struct Level {
    RecordArray values;
    int count;
  };

  static Record select_record(const Value<bool>& condition, Record chosen, const Record& other) {
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      chosen[k] = builder::apply(Op::select, {condition.handle(), chosen[k], other[k]});
    }
    return chosen;
  }

  [[nodiscard]] Record scan_part(const Level& level, const Value<int>& part) const {
    const Value<int> first = skewed(Value<int>(part * span));
    const Record identity = monoid_.identity();
    std::vector<Record> terms;
    for (int k = 0; k < std::min(span, level.count); ++k) {
      const Record term = level.values.load(first + k);
      const bool always_there = level.count % span == 0 || k < level.count % span;
      terms.push_back(always_there ? term
                                   : select_record(part < level.count / span, term, identity));
    }
    Record total = identity;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      level.values.store(first + k, total);
      total = k == 0 ? terms[k] : monoid_.combine(total, terms[k]);
    }
    return total;
  }

  Group group_;
  Monoid monoid_;
  std::vector<Level> levels_;
};

/// The same for sums of `int`.
class SharedSums {
 public:
  SharedSums(const Group& group, int count) : scan_(group, count, monoid_of(0, std::plus<>{})) {}

  void put(const Value<int>& index, const Value<int>& value) const {
    scan_.put(index, {value.handle()});
  }
  void run() const { scan_.run(); }
  [[nodiscard]] Value<int> before(const Value<int>& index) const {
    return Value<int>(scan_.before(index).front());
  }

 private:
  SharedScan scan_;
};

}  // namespace crosslane::detail
