#include "backends/opencl/quirks.hpp"

#include "backends/opencl/pocl.hpp"

#include <fmt/core.h>

namespace crosslane::opencl {
namespace {

bool mentions(cl_device_id device, cl_device_info name, std::string_view word) {
  return text_property(device, name).find(word) != std::string::npos;
}

DeviceFence standard_fence_of(cl_device_id device) {
  // These come with OpenCL 3.0, and older drivers refuse the question.
  constexpr cl_device_info fence_capabilities = 0x1064;
  constexpr cl_bitfield total_order = 1U << 2U;
  constexpr cl_bitfield device_scope = 1U << 5U;
  const auto offered = query_or_zero<cl_bitfield>(cl().clGetDeviceInfo, device, fence_capabilities);
  if ((offered & total_order) != 0 && (offered & device_scope) != 0)
    return DeviceFence::of_opencl_3;
  return mentions(device, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.") ? DeviceFence::of_opencl_2
                                                                     : DeviceFence::none;
}

}  // namespace

std::string Quirks::options(bool has_device_fence) const {
  const char* language = "1.2";
  if (has_device_fence && device_fence == DeviceFence::of_opencl_2) language = "2.0";
  if (has_device_fence && device_fence == DeviceFence::of_opencl_3) language = "3.0";
  return fmt::format("-cl-std=CL{} -w{}", language, may_optimize ? "" : " -cl-opt-disable");
}

Quirks quirks_of(cl_device_id device) {
  // NVIDIA's driver and PoCL's for CUDA. Mesa's give the same vendor, and know no PTX.
  if (mentions(device, CL_DEVICE_VERSION, "CUDA")) {
    return {.takes_ptx = true, .natives = Natives::accurate, .device_fence = DeviceFence::of_ptx};
  }
  const std::string platform = platform_name(device);
  // Its optimiser makes integers of odd widths, such as 3 bits, which its interpreter lets
  // overflow. That interpreter does each access when it gets to it.
  if (platform == "Oclgrind") return {.may_optimize = false, .device_fence = DeviceFence::of_group};
  Quirks quirks = platform == "AMD Accelerated Parallel Processing" ? amd_quirks : Quirks{};
  if (platform.starts_with("Intel(R) OpenCL")) quirks.natives = Natives::rsqrt_is_an_estimate;
  quirks.device_fence = standard_fence_of(device);
  const int pocl = pocl_version(property<cl_platform_id>(device, CL_DEVICE_PLATFORM));
  if (pocl > 0 && (property<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0) {
    quirks.natives = Natives::accurate;
    quirks.lasts_to_the_end = true;
    quirks.needs_rejoin_marker = pocl < first_pocl_with_cbs;
  }
  return quirks;
}

std::string unfitness_of(cl_device_id device) {
  const std::string name = text_property(device, CL_DEVICE_NAME);
  const std::string language = text_property(device, CL_DEVICE_OPENCL_C_VERSION);
  if (language < "OpenCL C 1.2") {
    return fmt::format("{} has only {} under {}, and kernels need 1.2", name, language,
                       platform_name(device));
  }
  if (mentions(device, CL_DEVICE_PROFILE, "EMBEDDED") &&
      !mentions(device, CL_DEVICE_EXTENSIONS, "cles_khr_int64")) {
    return name + " has no 64-bit integers";
  }
  return "";
}

}  // namespace crosslane::opencl
