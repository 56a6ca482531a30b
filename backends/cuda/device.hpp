#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::cuda {

/// Opens the driver's device `handle`, which `target` describes.
std::unique_ptr<backend::Device> open_device(int handle, backend::Target target);

}  // namespace crosslane::cuda
