#pragma once

// What changed between two saved comparisons.

#include "compare/results/saved.hpp"

namespace crosslane::tool {

enum class Change : std::uint8_t {
  same,
  faster,
  slower,
  too_noisy,
  broken,
  mended,
  not_ok,
  removed,
  added
};

constexpr const char* name_of(Change change) {
  constexpr std::array names{"same",   "faster", "slower",   "too noisy", "broken",
                             "mended", "not ok", "only old", "only new"};
  return names[static_cast<std::size_t>(change)];
}

struct RowChange {
  /// One of them may be null.
  const Row* before = nullptr;
  const Row* after = nullptr;
  Change change = Change::same;
  /// Where both rows are right: the new kernel time over the old, and the share of the old time
  /// that counts as noise.
  std::optional<double> ratio;
  std::optional<double> noise;

  [[nodiscard]] const Row& row() const { return after ? *after : *before; }
};

struct Difference {
  /// In the order of the old rows, then the new ones.
  std::vector<RowChange> rows;
  /// How the machines and the inputs are unlike.
  std::vector<std::string> warnings;

  [[nodiscard]] std::size_t count(Change change) const;
  [[nodiscard]] bool regressed() const { return count(Change::slower) + count(Change::broken) > 0; }
};

/// `tolerance` is the least share of the old time that counts as noise. The result points into
/// both comparisons.
[[nodiscard]] Difference difference_of(const SavedComparison& before, const SavedComparison& after,
                                       double tolerance);

}  // namespace crosslane::tool
