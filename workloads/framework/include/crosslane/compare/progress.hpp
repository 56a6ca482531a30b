#pragma once

#include <algorithm>
#include <cstdint>

namespace crosslane::compare {

/// Hears how far long work has got. The default does nothing with it.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  virtual ~Progress() = default;

  /// `done` of at most `total` equal parts are finished. It may throw to stop the work.
  virtual void report(double /*done*/, double /*total*/) {}

  /// Calls `body(i)` for each i below `count`, and reports about every millisecond if a call takes
  /// `cost` operations.
  template <class Body>
  void each(std::int64_t count, std::int64_t cost, Body body) {
    const std::int64_t piece = 1 + (1 << 18) / std::max<std::int64_t>(cost, 1);
    for (std::int64_t begin = 0; begin < count; begin += piece) {
      const std::int64_t end = std::min(count, begin + piece);
      for (std::int64_t i = begin; i < end; ++i) body(i);
      report(end, count);
    }
  }
};

}  // namespace crosslane::compare
