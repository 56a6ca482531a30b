#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::opencl {

// clang-format off
#define CROSSLANE_OPENCL_FUNCTIONS(X)                                                      \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)            \
  X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue)  \
  X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer)                    \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)        \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)              \
  X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel)       \
  X(clReleaseKernel) X(clSetKernelArg) X(clEnqueueNDRangeKernel)                           \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clWaitForEvents)        \
  X(clGetEventProfilingInfo) X(clReleaseEvent) X(clFlush) X(clFinish)                      \
  X(clGetMemObjectInfo) X(clGetCommandQueueInfo) X(clGetContextInfo) X(clRetainMemObject)  \
  X(clRetainCommandQueue) X(clRetainContext)
// clang-format on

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
  void operator()(cl_context context) const { cl().clReleaseContext(context); }
  void operator()(cl_command_queue queue) const { cl().clReleaseCommandQueue(queue); }
  void operator()(cl_mem memory) const { cl().clReleaseMemObject(memory); }
  void operator()(cl_program program) const { cl().clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { cl().clReleaseKernel(kernel); }
  void operator()(cl_event event) const { cl().clReleaseEvent(event); }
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

}  // namespace crosslane::opencl
