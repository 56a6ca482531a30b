#pragma once

#include "core/models/pipelines/plan.hpp"

namespace crosslane::detail::flow {

struct Tracing {
  Math math;
  /// Whether peeks by traced places are checked, which makes each launch wait.
  bool checks_peeks;
};

/// Views that start at a multiple of so many items are aligned, whatever the items.
inline constexpr std::int64_t aligned_items = 16;

constexpr std::int64_t align_down(std::int64_t items) { return items & -aligned_items; }
constexpr std::int64_t align_up(std::int64_t items) { return -align_down(-items); }

/// Where the view for a read starts, if the first firing of a launch is number `firing`.
constexpr std::int64_t view_start(const Read& read, std::int64_t firing) {
  return firing * read.pop - align_up(read.lag);
}

/// An item makes one firing. In a stage with state or chains it makes several, and the kernel's
/// number says how many. The views: the stage's reads, its writes, and its nodes' states.
builder::Kernel stage_kernel(const Plan& plan, int stage, Tracing tracing);

/// One group runs all the rounds of a loop. The views: `channels_of` it, then the states. The
/// numbers, for each stage: its firings, and for each read and write the place in the view of item
/// number `rate * the first firing`.
builder::Kernel loop_kernel(const Plan& plan, const Component& loop, Tracing tracing);

}  // namespace crosslane::detail::flow
