#include "compare/program/matching.hpp"

#include <cmath>
#include <map>

namespace crosslane::tool::programs {
namespace {

using observation::Snapshot;
using observation::Writer;

/// Snapshots that agree have nearly the same.
double likeness_of(const Snapshot& snapshot) {
  double likeness = 0;
  for (const observation::Series& series : snapshot.series) {
    for (const double sum : series.sums) likeness += std::isfinite(sum) ? sum : 0;
  }
  return std::isfinite(likeness) ? likeness : 0;
}

/// The snapshots of both runs that could stand for each other.
class Kin {
 public:
  void add_expected(const Snapshot& snapshot, Match& match) {
    expected_.push_back({&snapshot, &match});
  }
  void add_found(const Snapshot& snapshot) { found_.push_back(&snapshot); }

  /// First come all pairs that agree, from the likeliest on.
  void match(Tolerance tolerance, bool has_several_threads) {
    if (expected_.empty()) return;
    tolerance_ = tolerance;
    // Which of several threads' reads have snapshots is then chance.
    const bool is_arbitrary_part =
        has_several_threads && std::ssize(expected_) >= observation::most_reads_of_a_size;
    // One thread's launches have the same numbers in each run.
    const bool is_ordered =
        !has_several_threads && expected_[0].snapshot->what == Snapshot::Of::output;
    const bool are_as_many = expected_.size() == found_.size();
    if (are_as_many) pair_in_order();
    pair_by_writer();
    if (!is_ordered) pair_by_likeness();
    if (is_arbitrary_part) return;
    takes_any_ = true;
    pair_by_writer();
    if (are_as_many) pair_in_order();
  }

 private:
  struct Expected {
    const Snapshot* snapshot;
    Match* match;
  };

  bool try_pair(const Expected& one, const Snapshot*& other) const {
    const std::optional<Deviation> deviation = deviation_between(*one.snapshot, *other, tolerance_);
    if (!deviation || !(takes_any_ || deviation->is_tolerated())) return false;
    *one.match = {std::exchange(other, nullptr), *deviation};
    return true;
  }

  void drop_paired() {
    std::erase_if(expected_, [](const Expected& one) { return one.match->found != nullptr; });
    std::erase(found_, nullptr);
  }

  void pair_in_order() {
    for (std::size_t k = 0; k < expected_.size(); ++k) try_pair(expected_[k], found_[k]);
    drop_paired();
  }

  void pair_by_writer() {
    std::multimap<Writer, const Snapshot**> by_writer;
    for (const Snapshot*& other : found_) by_writer.emplace(other->writer, &other);
    for (const Expected& one : expected_) {
      const auto first = by_writer.lower_bound(one.snapshot->writer);
      if (first == by_writer.end() || first->first != one.snapshot->writer) continue;
      if (try_pair(one, *first->second)) by_writer.erase(first);
    }
    drop_paired();
  }

  void pair_by_likeness() {
    constexpr int most_tries = 16;
    std::multimap<double, const Snapshot**> sorted;
    for (const Snapshot*& other : found_) sorted.emplace(likeness_of(*other), &other);
    for (const Expected& one : expected_) {
      const double own = likeness_of(*one.snapshot);
      // Those from `low` up to `high` have been tried.
      auto low = sorted.lower_bound(own);
      auto high = low;
      for (int tries = 0; tries < most_tries && (low != sorted.begin() || high != sorted.end());
           ++tries) {
        const bool goes_up =
            low == sorted.begin() ||
            (high != sorted.end() && high->first - own <= own - std::prev(low)->first);
        const auto nearest = goes_up ? high++ : --low;
        if (!try_pair(one, *nearest->second)) continue;
        sorted.erase(nearest);
        break;
      }
    }
    drop_paired();
  }

  std::vector<Expected> expected_;
  std::vector<const Snapshot*> found_;
  Tolerance tolerance_;
  bool takes_any_ = false;
};

}  // namespace

std::vector<Match> match_snapshots(const Observations& expected, const Observations& found,
                                   Tolerance tolerance) {
  const auto kind_of = [](const Snapshot& snapshot) {
    const Writer writer = snapshot.what == Snapshot::Of::output ? snapshot.writer : Writer();
    return std::tuple(snapshot.bytes, writer.kernel, writer.argument);
  };
  std::vector<Match> matches(expected.snapshots.size());
  std::map<decltype(kind_of({})), Kin> kinds;
  for (std::size_t k = 0; k < matches.size(); ++k)
    kinds[kind_of(expected.snapshots[k])].add_expected(expected.snapshots[k], matches[k]);
  for (const Snapshot& snapshot : found.snapshots) kinds[kind_of(snapshot)].add_found(snapshot);
  for (auto& [kind, kin] : kinds)
    kin.match(tolerance, expected.has_several_threads || found.has_several_threads);
  return matches;
}

}  // namespace crosslane::tool::programs
