#include "core/runtime/excuse.hpp"

#include "core/runtime/observe/channel.hpp"

namespace crosslane::runtime {

Excuse::Excuse() {
  if (const auto* const channel = observation::Channel::get()) ++channel->board().open_excuses;
}

Excuse::~Excuse() {
  const auto* const channel = observation::Channel::get();
  if (channel == nullptr) return;
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start_;
  channel->board().excused_nanoseconds += time.count();
  --channel->board().open_excuses;
}

}  // namespace crosslane::runtime
