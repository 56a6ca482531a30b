#pragma once

// Whether two snapshots hold the same numbers.

#include <optional>
#include <string>

#include "core/runtime/observe/protocol.hpp"

namespace crosslane::tool::programs {

/// One error that all numbers may have. Without it, each type has its own.
using Tolerance = std::optional<double>;

/// The worst place in two snapshots.
struct Deviation {
  /// Relative to the larger of the two numbers, or to their series' typical one if that is larger.
  double error = 0;
  double bound = 0;
  /// Which series, and which of its numbers; several, if only their sum is known.
  std::size_t series = 0;
  std::int64_t first = 0;
  std::int64_t count = 1;

  [[nodiscard]] bool is_tolerated() const { return error <= bound; }
  /// For their bounds.
  [[nodiscard]] bool is_wider_than(const Deviation& other) const;
};

[[nodiscard]] double bound_for(builder::Type type, Tolerance tolerance);

/// Nothing if their numbers are not of the same types.
[[nodiscard]] std::optional<Deviation> deviation_between(const observation::Snapshot& expected,
                                                         const observation::Snapshot& found,
                                                         Tolerance tolerance);

/// Such as "f32 number 7 is 2, not 3".
[[nodiscard]] std::string describe_deviation(const Deviation& deviation,
                                             const observation::Snapshot& expected,
                                             const observation::Snapshot& found);

}  // namespace crosslane::tool::programs
