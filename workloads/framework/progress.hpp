#pragma once

namespace crosslane::workloads {

/// Hears how far long work has got. The default does nothing with it.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  virtual ~Progress() = default;

  /// `done` of at most `total` equal parts are finished. It may throw to stop the work.
  virtual void report(double /*done*/, double /*total*/) {}
};

}  // namespace crosslane::workloads
