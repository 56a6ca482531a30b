#include "backends/opencl/api.hpp"

#include "core/support/shared_library.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::opencl {
namespace {

Loader open_loader() {
  const support::SharedLibrary library(
      {"libOpenCL.so.1", "libOpenCL.so"},
      "install the ICD loader and a driver, such as the package pocl-opencl-icd");
  Loader loader;
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name.
#define CROSSLANE_OPENCL_BIND(name) library.bind(loader.name, #name);
  CROSSLANE_OPENCL_FUNCTIONS(CROSSLANE_OPENCL_BIND)
#undef CROSSLANE_OPENCL_BIND
  return loader;
}

std::string_view meaning_of(cl_int result) {
  switch (result) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_INVALID_BUFFER_SIZE: return "the buffer is too large for the device's memory";
    case CL_INVALID_WORK_GROUP_SIZE: return "the group is too large for this kernel";
    case CL_INVALID_BINARY: return "the driver does not accept the binary";
    case CL_PROFILING_INFO_NOT_AVAILABLE: return "the queue lacks CL_QUEUE_PROFILING_ENABLE";
    case CL_OUT_OF_RESOURCES:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "a kernel needed more than the device has or went out of bounds, which the backend "
             "check would show";
    default: return "the driver refused the call";
  }
}

}  // namespace

const Loader& cl() {
  static const Loader loader = open_loader();
  return loader;
}

void require(cl_int result, std::string_view doing) {
  if (result == CL_SUCCESS) return;
  const std::string message =
      fmt::format("{} failed: {} (OpenCL error {})", doing, meaning_of(result), result);
  if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY ||
      result == CL_INVALID_BUFFER_SIZE) {
    throw OutOfMemoryError(message);
  }
  throw DeviceError(message);
}

}  // namespace crosslane::opencl
