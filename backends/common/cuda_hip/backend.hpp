#pragma once

#include "backends/common/cuda_hip/driver.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::cuda_hip {

/// A backend whose devices are the GPUs of a `Driver`.
class Backend : public backend::Backend {
 public:
  std::vector<DeviceInfo> devices() override;
  std::unique_ptr<backend::Device> open(const DeviceInfo& info,
                                        const DeviceOptions& options) override;
  std::unique_ptr<backend::Device> open_on(void* queue, const DeviceOptions& options) override;

 private:
  /// Both throw `UnavailableError` with the reason and the cure.
  [[nodiscard]] virtual const Driver& started_driver() const = 0;
  [[nodiscard]] virtual backend::Target target_of(int index) const = 0;
};

/// What all such GPUs have in common. `compute_units` stands in for that of a card in hand.
DeviceInfo describe_target(std::string_view backend, std::string_view architecture,
                           int subgroup_width);

}  // namespace crosslane::cuda_hip
