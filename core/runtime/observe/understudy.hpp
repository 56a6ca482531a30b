#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::observation {

/// A device with the traits and the compiler of `target`, whose kernels run on the CPU. So a
/// program launches what it would on the target, and reads true results.
std::unique_ptr<backend::Device> make_understudy(backend::Target target,
                                                 const DeviceOptions& options);

}  // namespace crosslane::observation
