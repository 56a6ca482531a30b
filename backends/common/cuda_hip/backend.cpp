#include "backends/common/cuda_hip/backend.hpp"

#include "backends/common/cuda_hip/device.hpp"

#include <fmt/core.h>

namespace crosslane::cuda_hip {

std::vector<DeviceInfo> Backend::devices() {
  const Driver& driver = started_driver();
  driver.shutdown.require_ahead(driver.name());
  int count = 0;
  driver.require(driver.calls.device_count(&count), "counting the GPUs");
  std::vector<DeviceInfo> found;
  std::string reason = fmt::format("{} sees no GPU", driver.name());
  for (int index = 0; index < count; ++index) {
    try {
      found.push_back(target_of(index).description.info);
    } catch (const UnavailableError& error) {
      reason = error.what();  // One card that is too old does not hide the others.
    }
  }
  if (found.empty()) throw UnavailableError(reason);
  return found;
}

std::unique_ptr<backend::Device> Backend::open(const DeviceInfo& info,
                                               const DeviceOptions& /*options*/) {
  return open_device(started_driver(), target_of(info.index));
}

std::unique_ptr<backend::Device> Backend::open_on(void* queue, const DeviceOptions& /*options*/) {
  const Driver& driver = started_driver();
  return open_device(driver, target_of(gpu_of_stream(driver, queue)));
}

DeviceInfo describe_target(std::string_view backend, std::string_view architecture,
                           int subgroup_width) {
  constexpr int typical_compute_units = 128;
  return {.id = std::string(backend),
          .backend = std::string(backend),
          .name = std::string(architecture),
          .kind = DeviceKind::gpu,
          .traits = {.subgroup_width = subgroup_width,
                     .native_subgroups = true,
                     .real_shared_memory = true,
                     .access_bytes = ir::widest_access,
                     .groups_may_wait = true,
                     .compute_units = typical_compute_units,
                     .converts_half = true}};
}

}  // namespace crosslane::cuda_hip
