#pragma once

#include "backends/common/cuda_hip/context.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::cuda_hip {

struct Capture {
  /// Idle, and used by nothing else.
  Stream* stream = nullptr;
  /// Gives it the work.
  std::function<void()> give;
  std::optional<LoopAddresses> loop;
};

/// A graph to launch on `target`. Null if the driver refuses any part of it.
std::unique_ptr<backend::Graph> capture_graph(Context context, const Capture& capture,
                                              Stream* target);

}  // namespace crosslane::cuda_hip
