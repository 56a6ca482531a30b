#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/images/convolve/filter.hpp"

namespace crosslane::workloads::convolve {

template <class Sample>
void filter_serially(const Filter<Sample>& filter, Progress& progress);

/// Holds the filtered rows, or a sample of them that `seed` picks, against exact arithmetic.
template <class Sample>
[[nodiscard]] Verdict check_filtered(const Filter<Sample>& filter, Rounding rounding,
                                     std::uint64_t seed);

}  // namespace crosslane::workloads::convolve
