#pragma once

#include <crosslane/group.hpp>

#include <functional>
#include <vector>

namespace crosslane {

/// The group of a kernel that keeps a few long-lived groups on each compute unit, so that what they
/// set up in shared memory pays off. Its tunables are "group_size", "groups", "run" and "loads".
class ResidentGroup : public Group {
 public:
  using Batch = std::vector<Index>;

  explicit ResidentGroup(Location where = Location::current());

  /// The extent to launch such a kernel over, for `count` positions. No group gets more than 2^31.
  [[nodiscard]] static std::int64_t extent(const Traits& device, std::int64_t count);

  /// Deals the positions below `count` out to all items of the launch. Each calls `visit` with
  /// lists of its positions. Where items are threads, runs of `run` are consecutive and aligned.
  void for_each_batch(const Index& count, int run, const std::function<void(const Batch&)>& visit,
                      Location where = Location::current()) const;
};

}  // namespace crosslane
