#pragma once

#include "backends/vulkan/api.hpp"
#include "backends/vulkan/glsl/compiler.hpp"

namespace crosslane::vulkan {

/// A physical device that can run kernels, and what it offers.
struct Adapter {
  VkPhysicalDevice handle = nullptr;
  DeviceInfo info;
  Features features;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint32_t queue_family = 0;
  VkQueueFamilyProperties queues{};
  /// Whether a pipeline must ask for the subgroup width of the traits, as there are others.
  bool has_several_widths = false;

  /// Whether the operating system may end a submission after a few seconds, display or not.
  [[nodiscard]] bool has_watchdog() const { return features.driver == Driver::other; }
  [[nodiscard]] backend::Target target(ArithmeticOf arithmetic_of = {}) const;
  /// A logical device with what `info` and `features` promise switched on.
  [[nodiscard]] VkDevice create_device(std::uint32_t queue_count) const;
};

/// At least one, discrete GPUs first and CPUs last, or `UnavailableError` with the reason and the
/// cure.
std::vector<Adapter> find_adapters();

}  // namespace crosslane::vulkan
