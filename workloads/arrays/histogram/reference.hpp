#pragma once

#include <vector>

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/arrays/histogram/data.hpp"

namespace crosslane::workloads::histogram {

template <class T>
void count_serially(const Data<T>& data, Progress& progress);

/// The right counts, made once for all the rows of a comparison.
class Expectation {
 public:
  template <class T>
  explicit Expectation(const Data<T>& data);

  /// The error is in counts. With `Rounding::either_way`, a value within rounding of an edge may
  /// have fallen on either side.
  [[nodiscard]] Verdict check(std::span<const std::uint64_t> counts, Rounding rounding) const;

 private:
  std::vector<std::uint64_t> counts_, near_edge_;
};

}  // namespace crosslane::workloads::histogram
