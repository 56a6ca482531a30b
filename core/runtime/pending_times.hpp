#pragma once

namespace crosslane::runtime {

/// Holds events whose times are yet to be read. A program may exit without waiting for its queues,
/// and without destroying them.
class PendingTimes {
 public:
  PendingTimes() = default;
  PendingTimes(const PendingTimes&) = delete;
  PendingTimes& operator=(const PendingTimes&) = delete;

  /// Waits for the events, and reads them. Any thread may call it.
  virtual void settle() = 0;

  /// To be called for each device, so that it acts before the exit handlers of that one's driver.
  static void settle_all_at_exit();

 protected:
  ~PendingTimes() = default;

  /// For the end of the constructor, and for the destructor.
  void enlist();
  void withdraw();

  /// From then on, nothing may be left pending.
  [[nodiscard]] static bool is_exiting();
};

}  // namespace crosslane::runtime
