#pragma once

#include "backends/check/frame.hpp"

#include <unordered_map>

namespace crosslane::check {

/// Counts the barriers, fences and releases of a dispatch, in the order in which they ran.
using Time = std::uint64_t;

/// An access that has happened.
struct Touch {
  const ir::Statement* statement = nullptr;
  /// As `Frame::serial` gives it.
  std::uint64_t item = 0;
  Time time = 0;
};

/// Knows which accesses of a dispatch happen before which.
///
/// One item's access precedes another's if a barrier lies between them, or if the first item
/// released it and the second has since acquired that release or a later one. Clocks that followed
/// each chain of releases would take time in the square of the items; this takes a chain on trust,
/// so it may miss a race but invents none.
class Ordering {
 public:
  explicit Ordering(const Frame& frame) : frame_(frame), clocks_(frame.size) {}

  void begin_group();
  void barrier();
  void fence(Scope scope, std::size_t item);
  void atomic(const ir::Statement& statement, std::size_t item, const std::byte* element);

  [[nodiscard]] Time now() const { return now_; }

  /// Whether it is this group's. The items of an item kernel have no group in common.
  [[nodiscard]] bool in_group(const Touch& touch) const {
    return frame_.function.group && touch.item >= frame_.serial(0);
  }

  /// Whether `earlier` happens before what `item` does next.
  [[nodiscard]] bool precedes(const Touch& earlier, std::size_t item) const {
    return earlier.item == frame_.serial(item) ||
           (in_group(earlier) && earlier.time < last_barrier_) || was_handed_over(earlier, item);
  }

 private:
  /// A time as it holds within the group, and for the whole device.
  struct Scoped {
    Time group = 0;
    Time device = 0;

    void advance_to(const Scoped& other);
  };

  struct Clocks {
    /// The item's next atomic write releases its accesses before this time.
    Scoped fenced;
    /// It also releases, to the device, those of its whole group before this time.
    Time fenced_for_group = 0;
    /// The last release that the item's atomics have read, and the last that it has acquired.
    Scoped seen, acquired;
  };

  /// The releases of items or groups, by their serial numbers.
  class Releases {
   public:
    /// What `owner` did before `covered` was released at `time`.
    void add(std::uint64_t owner, Time covered, Time time);
    /// Whether what `owner` did at `done` was released by the time `limit`.
    [[nodiscard]] bool cover(std::uint64_t owner, Time done, Time limit) const;

   private:
    struct Release {
      Time covered, time;
    };
    std::unordered_map<std::uint64_t, std::vector<Release>> by_owner_;
  };

  void acquire(Scope scope, Clocks& clocks) const;
  void prepare_release(Scope scope, Clocks& clocks);
  void release(std::size_t item, const std::byte* element);
  [[nodiscard]] bool was_handed_over(const Touch& earlier, std::size_t item) const;

  const Frame& frame_;
  Time now_ = 0;
  Time last_barrier_ = 0;
  /// What items of this group had acquired from the device when they released to each other.
  Time relayed_ = 0;
  std::vector<Clocks> clocks_;
  /// The last release through each element.
  std::unordered_map<const std::byte*, Scoped> released_through_;
  Releases items_to_group_, items_to_device_, groups_to_device_;
};

}  // namespace crosslane::check
