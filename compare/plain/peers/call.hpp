#pragma once

// What the plain kernels' module and a plain peer's module know of each other.

#include <cstddef>

#include "compare/plain/loops/loop.hpp"

namespace crosslane::plain {

struct Call {
  /// The place in `loops::All`.
  std::size_t loop = 0;
  Items items;
  /// The loop's `ArgumentsOf`, with addresses on the device.
  const void* arguments = nullptr;
  bool fast_math = false;
  /// What our kernels get on a CPU.
  int threads = 1;
  int vector_bytes = 0;
  /// CUDA's.
  void* stream = nullptr;
};

struct PeerModule {
  const char* version;
  /// Throws `UnavailableError` for a device that the module was not built for.
  void (*run)(const Call&);
};

/// Each module has its loops once for each setting of its compiler, and a CPU's for each width.
template <bool FastMath, int VectorBytes = 0>
void run_loop(const Call& call);

}  // namespace crosslane::plain

extern "C" [[gnu::visibility("default")]] const crosslane::plain::PeerModule crosslane_plain_peer;
