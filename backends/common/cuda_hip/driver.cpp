#include "backends/common/cuda_hip/driver.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::cuda_hip {

std::string Driver::describe(Status result) const {
  const char* text = text_of(result);
  return fmt::format("{} ({} error {})", text != nullptr ? text : "an unknown failure", name(),
                     result);
}

void Driver::require(Status result, std::string_view doing) const {
  if (result == 0) return;
  const std::string message = fmt::format("{} failed: {}", doing, describe(result));
  if (result == status::out_of_memory) throw OutOfMemoryError(message);
  if (result == status::deinitialized)
    throw UnavailableError(message + "; the program is ending, so do this before main returns");
  if (result != status::illegal_address) throw DeviceError(message);
  throw DeviceError(message +
                    "; a kernel went out of bounds, and the backend check finds the line");
}

}  // namespace crosslane::cuda_hip
