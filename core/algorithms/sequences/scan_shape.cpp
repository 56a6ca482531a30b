#include "core/algorithms/sequences/scan_shape.hpp"

#include <crosslane/tunables.hpp>

#include <algorithm>

namespace crosslane::detail {
namespace {

/// Bytes for the totals of a step's runs: half the least shared memory that a device has.
constexpr int room_for_totals = 16 * 1024;

ScanShape default_scan_shape(const Traits& traits, bool exact, int element_bytes) {
  const int per_access = std::clamp(16 / element_bytes, 1, 4);
  ScanShape shape;
  if (exact) {
    shape = {.group_size = 64, .run = per_access, .loads = element_bytes <= 32 ? 4 : 1};
  } else if (!traits.real_shared_memory) {
    // Lanes would spend more on exchanging sums than they save, so a thread works alone.
    shape = {.run = 2 * per_access, .loads = 4, .steps = 16};
  } else {
    constexpr int largest_posted = 64;
    shape = {.group_size = std::min(256, traits.max_group_size),
             .run = per_access,
             .loads = std::clamp((element_bytes <= 8 ? 128 : 64) / element_bytes, 1, 8),
             .look_back = traits.groups_may_wait && traits.has_64_bit_atomics &&
                          element_bytes <= largest_posted};
  }
  while (shape.group_size > 1 && shape.group_size * shape.loads * element_bytes > room_for_totals) {
    shape.group_size /= 2;
  }
  return shape;
}

}  // namespace

ScanShape ScanShape::choose(int element_bytes) {
  const bool exact = math_mode() == Math::exact;
  ScanShape shape = default_scan_shape(traits(), exact, element_bytes);
  if (exact) return shape;
  shape.group_size = positive_tunable("group_size", shape.group_size);
  shape.run = positive_tunable("run", shape.run);
  const int fitting = std::max(room_for_totals / (shape.group_size * element_bytes), 1);
  shape.loads =
      positive_tunable("loads", std::min(shape.loads, fitting), {1, 2, 3, 4, 6, 8, 12, 16});
  const int look_back = tunable("look_back", shape.look_back,
                                shape.look_back == 1 ? std::vector{0, 1} : std::vector<int>());
  constraint(look_back == 0 || look_back == 1, "the tunable look_back must be 0 or 1");
  shape.look_back &= look_back;
  // Each pass must leave fewer totals than it had terms.
  if (shape.tile() == 1) shape.loads = 2;
  return shape;
}

void ScanShape::declare_tunables() const {
  if (math_mode() == Math::exact) return;
  tunable("group_size", group_size);
  tunable("run", run);
  tunable("loads", loads);
  tunable("look_back", look_back);
}

}  // namespace crosslane::detail
