#pragma once

// What the tool and a peer's module know of each other.

#include <crosslane/device_info.hpp>
#include <crosslane/error.hpp>

#include <any>
#include <functional>
#include <memory>

#include "compare/peers/contestant.hpp"

namespace crosslane::peers {

using tool::Contestant;

struct Assignment {
  /// `Problem::plain_data`.
  std::any data;
  /// The device that our kernels run on. On a CPU, its compute units are the threads to use.
  DeviceInfo device;
  Math math = Math::standard;
  /// How much a peer with a queue of its own reads there to flush the cache.
  std::int64_t flush_bytes = 0;
  /// Flushes the device's cache and waits.
  std::function<void()> flush;
};

struct Module {
  const char* version;
  /// Throws `UnavailableError` for a case that the peer does not cover.
  std::unique_ptr<Contestant> (*start)(const Assignment&);
};

/// Calls `use` with the data, whichever of the `Kinds` it is.
template <class... Kinds, class Use>
void visit_data(const std::any& data, Use use) {
  const auto offer = [&](const auto* typed) {
    if (typed) use(*typed);
    return typed != nullptr;
  };
  if (!(offer(std::any_cast<Kinds>(&data)) || ...)) {
    throw UnavailableError("the peer does not take this kind of data");
  }
}

}  // namespace crosslane::peers

/// Each module defines this, as `{CROSSLANE_PEER_VERSION, its function}`.
extern "C" [[gnu::visibility("default")]] const crosslane::peers::Module crosslane_peer;
