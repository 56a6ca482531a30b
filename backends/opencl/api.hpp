#pragma once

#include "backends/opencl/ending.hpp"
#include "backends/opencl/functions.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::opencl {

struct Loader {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration.
#define CROSSLANE_OPENCL_MEMBER(name) decltype(&::name) name = nullptr;
  CROSSLANE_OPENCL_FUNCTIONS(CROSSLANE_OPENCL_MEMBER)
#undef CROSSLANE_OPENCL_MEMBER
};

/// The ICD loader, or `UnavailableError`.
const Loader& cl();

/// Throws `DeviceError` or `OutOfMemoryError` unless a call succeeded.
void require(cl_int result, std::string_view doing);

struct Release {
  /// At the end of the program, what the driver holds is left to the operating system.
  template <class Handle>
  void operator()(Handle handle) const {
    if (!end_of_driver.is_passed()) release(handle);
  }

  static void release(cl_context context) { cl().clReleaseContext(context); }
  static void release(cl_command_queue queue) { cl().clReleaseCommandQueue(queue); }
  static void release(cl_mem memory) { cl().clReleaseMemObject(memory); }
  static void release(cl_program program) { cl().clReleaseProgram(program); }
  static void release(cl_kernel kernel) { cl().clReleaseKernel(kernel); }
  static void release(cl_event event) { cl().clReleaseEvent(event); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function that makes an object and reports through its last parameter.
template <class Function, class... Arguments>
auto create(std::string_view doing, Function function, Arguments... arguments) {
  cl_int result = CL_SUCCESS;
  Owned<decltype(function(arguments..., &result))> object(function(arguments..., &result));
  require(result, doing);
  return object;
}

/// Calls one of the clGet...Info functions for a number or a handle; zero if the driver refuses.
template <class T, class Function, class... Arguments>
T query_or_zero(Function function, Arguments... arguments) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  const cl_int result = function(arguments..., sizeof(T), static_cast<void*>(&value), nullptr);
  return result == CL_SUCCESS ? value : T{};
}

/// Calls one of the clGet...Info functions for a text.
template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  std::size_t size = 0;
  require(function(arguments..., 0, nullptr, &size), "asking the driver");
  std::string text(size, '\0');
  require(function(arguments..., size, text.data(), nullptr), "asking the driver");
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return text;
}

template <class T>
T property(cl_device_id device, cl_device_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some properties are handles.
  require(cl().clGetDeviceInfo(device, name, sizeof(T), static_cast<void*>(&value), nullptr),
          "asking about the device");
  return value;
}

inline std::string text_property(cl_device_id device, cl_device_info name) {
  return query_text(cl().clGetDeviceInfo, device, name);
}

inline std::string platform_name(cl_device_id device) {
  return query_text(cl().clGetPlatformInfo, property<cl_platform_id>(device, CL_DEVICE_PLATFORM),
                    CL_PLATFORM_NAME);
}

}  // namespace crosslane::opencl
