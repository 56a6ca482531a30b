#pragma once

#include "core/algorithms/sequences/shared_scan.hpp"
#include "core/algorithms/sequences/words.hpp"

namespace crosslane::detail {

/// Orders a group's words in shared memory by a digit of 8 bits, stably and without subgroups.
///
/// It takes one split for each half of the digit. In a split every item counts its consecutive
/// words in 16 counters of its own, and a scan of all counters tells it where they go.
class TileOrder {
 public:
  using Digit = std::function<Word(const Word&)>;

  /// Counters keep clear of each other's banks in groups of a multiple of this size.
  static constexpr int group_multiple = 32;

  static std::int64_t shared_bytes(int group_size, int words_per_item);

  TileOrder(const Group& group, int words_per_item);

  [[nodiscard]] const Shared<std::uint32_t>& words() const { return words_; }

  /// All items call it once they have filled `words`. It begins and ends with a barrier.
  void sort(const Digit& digit) const;

 private:
  void split(const Digit& half_digit) const;
  void scan_counters() const;

  Group group_;
  int per_item_;
  Shared<std::uint32_t> words_;
  Shared<int> counters_;
  SharedSums scan_;
};

}  // namespace crosslane::detail
