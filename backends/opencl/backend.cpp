#include "backends/opencl/compiler.hpp"
#include "backends/opencl/device.hpp"
#include "backends/opencl/pocl.hpp"
#include "backends/opencl/quirks.hpp"
#include "core/runtime/host_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace crosslane::opencl {
namespace {

/// PoCL's method changes the binaries and their speed, so caches and reports must tell them apart.
std::string compiler_name(cl_device_id device) {
  const bool is_pocl = pocl_version(property<cl_platform_id>(device, CL_DEVICE_PLATFORM)) > 0;
  const char* method = is_pocl ? std::getenv(pocl_method_variable) : nullptr;
  const std::string language = text_property(device, CL_DEVICE_OPENCL_C_VERSION);
  return fmt::format("{}{}", language, method != nullptr ? fmt::format(" ({})", method) : "");
}

/// Calls one of the clGet...IDs functions. Having none is an error code, and no failure.
template <class Id, class Function, class... Arguments>
std::vector<Id> list_ids(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  require(function(arguments..., count, ids.data(), nullptr), "listing devices");
  return ids;
}

[[noreturn]] void refuse_backend(std::string_view reason) {
  throw UnavailableError(fmt::format(
      "{}; install the OpenCL driver of your GPU, or the package pocl-opencl-icd for the CPU",
      reason));
}

std::vector<cl_device_id> find_devices() {
  const auto platforms = list_ids<cl_platform_id>(cl().clGetPlatformIDs);
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : platforms) {
    prepare_pocl(platform);
    for (cl_device_id device :
         list_ids<cl_device_id>(cl().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      if (property<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE)
        devices.push_back(device);
    }
  }
  if (!devices.empty()) return devices;
  refuse_backend(platforms.empty()
                     ? "there is no OpenCL platform"
                     : "no OpenCL platform has a device (PoCL has none if it cannot write its "
                       "cache in your home; POCL_CACHE_DIR moves that)");
}

Traits gpu_traits() {
  return {.subgroup_width = 32, .real_shared_memory = true, .access_bytes = ir::widest_access};
}

Traits traits_of(cl_device_id device, DeviceKind kind) {
  Traits traits = kind == DeviceKind::gpu ? gpu_traits() : Traits{};
  if (kind == DeviceKind::cpu) {
    // Drivers vectorise across items only at times, and within an item far more surely.
    traits.access_bytes = ir::widest_access;
    traits.item_fills_vector = true;
    const auto floats = property<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    runtime::describe_host_vectors(traits, std::max(16, static_cast<int>(sizeof(float) * floats)));
  }
  const std::string extensions = text_property(device, CL_DEVICE_EXTENSIONS);
  const auto has = [&](std::string_view extension) {
    return extensions.find(extension) != std::string::npos;
  };
  traits.has_double = has("cl_khr_fp64");
  traits.has_64_bit_atomics =
      has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics");
  traits.compute_units = static_cast<int>(property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  traits.max_group_size =
      std::min(traits.max_group_size,
               static_cast<int>(property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)));
  traits.max_shared_bytes = property<std::int64_t>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  return traits;
}

DeviceInfo describe(cl_device_id device, int index) {
  // A simulator claims every type, and is of more use with a GPU's kernels.
  const bool is_cpu = (property<cl_device_type>(device, CL_DEVICE_TYPE) &
                       (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
  const DeviceKind kind = is_cpu ? DeviceKind::cpu : DeviceKind::gpu;
  const Quirks quirks = quirks_of(device);
  DeviceInfo info{.id = fmt::format("opencl:{}", index),
                  .backend = "opencl",
                  .index = index,
                  .name = text_property(device, CL_DEVICE_NAME),
                  .kind = kind,
                  .driver = fmt::format("{} {}", platform_name(device),
                                        text_property(device, CL_DRIVER_VERSION)),
                  .compiler = compiler_name(device),
                  .compiler_options = quirks.options(),
                  .traits = traits_of(device, kind)};
  if (is_cpu) {
    runtime::describe_host_memory(info);
  } else {
    info.cache_bytes = property<std::int64_t>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info.integrated = amd::is_integrated(info.name) ||
                      query_or_zero<cl_bool>(cl().clGetDeviceInfo, device,
                                             CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;
  }
  info.traits.packs_registers = quirks.takes_ptx;
  info.traits.converts_half = quirks.takes_ptx;
  // NVIDIA reports the sum of the first-level caches.
  if (quirks.takes_ptx) info.cache_bytes = 0;
  info.memory_bytes = property<std::int64_t>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_buffer_bytes = property<std::int64_t>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  return info;
}

backend::Description description_of(DeviceInfo info) {
  // Drivers do not say how many groups they take; these are the least that any GPU has. AMD's
  // counts the items along a dimension in 32 bits.
  return {.info = std::move(info),
          .source_extension = ".cl",
          .binary_extension = ".bin",
          .max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX},
          .max_threads_along_x = UINT32_MAX};
}

Owned<cl_context> new_context(cl_device_id device) {
  return create("starting the device", cl().clCreateContext, nullptr, 1U, &device, nullptr,
                nullptr);
}

std::unique_ptr<backend::Device> open_in(Owned<cl_context> context, cl_device_id device,
                                         const DeviceInfo& info) {
  // The compiler fetches a single binary, which takes a context of a single device.
  const auto devices =
      query_or_zero<cl_uint>(cl().clGetContextInfo, context.get(), CL_CONTEXT_NUM_DEVICES);
  Owned<cl_context> compiling = devices > 1 ? new_context(device) : nullptr;
  backend::Target target{
      description_of(info),
      make_compiler(quirks_of(device), (compiling ? compiling : context).get(), device)};
  target.description.architecture = text_property(device, CL_DEVICE_VERSION);
  return open_device(std::move(context), device, std::move(target), std::move(compiling));
}

backend::Target amd_target(DeviceInfo info, std::string_view name) {
  if (!name.starts_with("gfx")) {
    throw UsageError(fmt::format(
        "without the device, OpenCL compiles only for an AMD architecture such as gfx90a, not "
        "for \"{}\"",
        name));
  }
  const auto architecture = amd::Architecture::named(name);
  AmdClang clang(architecture);
  info.name = name;
  info.compiler = clang.name();
  info.compiler_options = amd_quirks.options();
  // What AMD's driver reports.
  info.traits.max_group_size = 256;
  info.traits.max_shared_bytes = architecture.shared_bytes;
  backend::Target target{description_of(std::move(info)), make_compiler(std::move(clang))};
  target.description.binary_extension = ".o";
  return target;
}

class ClBackend final : public backend::Backend {
 public:
  [[nodiscard]] int rank() const override { return 30; }

  std::vector<DeviceInfo> devices() override {
    std::vector<DeviceInfo> found;
    std::string reason;
    for (std::size_t index = 0; index < handles().size(); ++index) {
      reason = unfitness_of(handles()[index]);
      if (reason.empty()) found.push_back(describe(handles()[index], static_cast<int>(index)));
    }
    if (found.empty()) refuse_backend(reason);
    return found;
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& info,
                                        const DeviceOptions& /*options*/) override {
    cl_device_id device = handles()[static_cast<std::size_t>(info.index)];
    return open_in(new_context(device), device, info);
  }

  std::unique_ptr<backend::Device> open_on(void* queue, const DeviceOptions& /*options*/) override {
    end_of_driver.require_ahead("OpenCL");
    cl_device_id device = device_of(static_cast<cl_command_queue>(queue));
    const auto found = std::ranges::find(handles(), device);
    if (found == handles().end())
      throw UsageError("its device is a sub-device, or has no compiler");
    if (const std::string reason = unfitness_of(device); !reason.empty())
      throw UnavailableError(reason);
    cl_context context = context_of(static_cast<cl_command_queue>(queue));
    require(cl().clRetainContext(context), "sharing a context");
    Owned<cl_context> shared(context);
    return open_in(std::move(shared), device,
                   describe(device, static_cast<int>(found - handles().begin())));
  }

  backend::Target target(std::string_view architecture) override {
    DeviceInfo info{
        .id = "opencl", .backend = "opencl", .kind = DeviceKind::gpu, .traits = gpu_traits()};
    info.traits.compute_units = 128;
    if (!architecture.empty()) return amd_target(std::move(info), architecture);
    // Source for no device in particular is laid out for the commonest GPUs.
    info.traits.packs_registers = true;
    return {description_of(std::move(info)), make_compiler(Quirks{}, nullptr, nullptr)};
  }

 private:
  /// Found once: some drivers do not survive two threads starting them.
  static const std::vector<cl_device_id>& handles() {
    end_of_driver.require_ahead("OpenCL");
    static const auto& found = detail::lasting(find_devices());
    return found;
  }
};

}  // namespace
}  // namespace crosslane::opencl

CROSSLANE_BACKEND(crosslane::opencl::ClBackend)
