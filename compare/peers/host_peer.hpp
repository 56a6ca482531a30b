#pragma once

#include "compare/peers/data.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::peers {

/// A peer that works in the problem's own memory and is timed by the host's clock.
class HostPeer final : public Peer {
 public:
  explicit HostPeer(const Assignment& assignment) : flush_(assignment.flush) {}

  double timed_step() override {
    if (restore) restore();
    flush_();
    return tool::seconds_for(step);
  }

  void download() override {
    if (epilogue) epilogue();
  }

  std::function<void()> step;
  /// Completes the output for the check, untimed.
  std::function<void()> epilogue;

 private:
  std::function<void()> flush_;
};

}  // namespace crosslane::peers
