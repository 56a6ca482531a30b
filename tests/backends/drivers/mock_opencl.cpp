#include "tests/backends/drivers/mock_opencl.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <cstring>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter,
// bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

/// A platform and its one device, with the answers that the real ones give.
struct _cl_device_id {
  const char* platform;
  const char* version;
  const char* language;
  cl_uint vendor = 0;
  /// 0 before OpenCL 3.0.
  cl_device_atomic_capabilities fences = 0;
  bool is_integrated = false;
  cl_device_type type = CL_DEVICE_TYPE_GPU;
  const char* profile = "FULL_PROFILE";
};

namespace {

constexpr cl_device_atomic_capabilities group_fences =
    CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
constexpr cl_device_atomic_capabilities all_fences =
    group_fences | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_DEVICE;

std::array<_cl_device_id, 8> devices{{
    {"Clover", "OpenCL 1.1 Mesa 22.3.6", "OpenCL C 1.1 ", 0x1002},
    {"Intel(R) OpenCL Graphics", "OpenCL 3.0 NEO ", "OpenCL C 1.2 ", 0x8086, all_fences, true},
    {"rusticl", "OpenCL 3.0 ", "OpenCL C 1.2 ", 0x10de, group_fences},
    {"AMD Accelerated Parallel Processing", "OpenCL 2.0 ", "OpenCL C 2.0 ", 0x1002},
    {"NVIDIA CUDA", "OpenCL 3.0 CUDA", "OpenCL C 1.2 ", 0x10de, group_fences},
    {"Portable Computing Language", "OpenCL 3.0 PoCL 5.0+debian", "OpenCL C 1.2 PoCL", 0,
     all_fences, true, CL_DEVICE_TYPE_CPU},
    {"Oclgrind", "OpenCL 1.2 (Oclgrind 21.10)", "OpenCL C 1.2 (Oclgrind 21.10)"},
    {"Small", "OpenCL 1.2 ", "OpenCL C 1.2 ", 0, 0, true, CL_DEVICE_TYPE_GPU, "EMBEDDED_PROFILE"},
}};

bool is_from_source = false;

struct Question {
  std::size_t room;
  void* place;
  std::size_t* size;

  [[nodiscard]] cl_int answer(const void* bytes, std::size_t count) const {
    if (size != nullptr) *size = count;
    if (place != nullptr) std::memcpy(place, bytes, count);
    return CL_SUCCESS;
  }
  [[nodiscard]] cl_int text(const char* value) const {
    return answer(value, std::strlen(value) + 1);
  }
  /// In as many bytes as were asked for.
  [[nodiscard]] cl_int number(std::uint64_t value) const { return answer(&value, room); }
};

}  // namespace

mock_opencl::State& mock_opencl::state() {
  static State state;
  return state;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  if (count != nullptr) *count = devices.size();
  for (cl_uint i = 0; i < room; ++i)
    platforms[i] = reinterpret_cast<cl_platform_id>(&devices.at(i));
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint, cl_device_id* device,
                      cl_uint* count) {
  if (count != nullptr) *count = 1;
  if (device != nullptr) *device = reinterpret_cast<cl_device_id>(platform);
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, std::size_t room,
                         void* place, std::size_t* size) {
  const auto* const device = reinterpret_cast<cl_device_id>(platform);
  return Question{room, place, size}.text(name == CL_PLATFORM_NAME ? device->platform
                                                                   : device->version);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, std::size_t room, void* place,
                       std::size_t* size) {
  const Question question{room, place, size};
  switch (name) {
    case CL_DEVICE_NAME: return question.text(device->platform);
    case CL_DRIVER_VERSION:
    case CL_DEVICE_VERSION: return question.text(device->version);
    case CL_DEVICE_OPENCL_C_VERSION: return question.text(device->language);
    case CL_DEVICE_PROFILE: return question.text(device->profile);
    case CL_DEVICE_EXTENSIONS: return question.text("");
    case CL_DEVICE_PLATFORM: return question.number(reinterpret_cast<std::uintptr_t>(device));
    case CL_DEVICE_TYPE: return question.number(device->type);
    case CL_DEVICE_VENDOR_ID: return question.number(device->vendor);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return question.number(device->is_integrated ? 1 : 0);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return device->fences != 0 ? question.number(device->fences) : CL_INVALID_VALUE;
    default: return question.number(1U << 16U);
  }
}

cl_mem clCreateBuffer(cl_context, cl_mem_flags, std::size_t, void*, cl_int*) {
  static std::uintptr_t last = 0;
  return reinterpret_cast<cl_mem>(++last);
}

cl_program clCreateProgramWithSource(cl_context, cl_uint, const char**, const std::size_t*,
                                     cl_int*) {
  is_from_source = true;
  return nullptr;
}

cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id*, const char* options,
                      void (*)(cl_program, void*), void*) {
  if (std::exchange(is_from_source, false)) mock_opencl::state().options = options;
  return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const std::size_t*,
                              const std::size_t* items, const std::size_t*, cl_uint,
                              const cl_event*, cl_event*) {
  // As AMD's does.
  if (items[0] > UINT32_MAX) return CL_INVALID_GLOBAL_WORK_SIZE;
  mock_opencl::state().items_along_x.push_back(items[0]);
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter,
// bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
