#pragma once

// Passes all calls on to the real Vulkan loader, but lets the devices seem to be other ones.

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>

namespace vulkan_tests {

/// Each function that is given edits what the devices report.
struct Mask {
  void (*core)(VkPhysicalDeviceFeatures&) = nullptr;
  void (*v11)(VkPhysicalDeviceVulkan11Features&) = nullptr;
  void (*v12)(VkPhysicalDeviceVulkan12Features&) = nullptr;
  void (*properties)(VkPhysicalDeviceVulkan12Properties&) = nullptr;
  bool hides_extensions = false;
  bool loses_device = false;
  /// Shaders subtract reals where they should add them.
  bool spoils_sums = false;
  /// If given, the first device is listed once as each of these, named by its place here.
  std::span<const VkPhysicalDeviceType> types;
  /// If given, these are the devices' queues, and no device starts.
  std::span<const VkQueueFlags> queue_families;
};

Mask& mask();

/// How often work was submitted.
int submissions();

/// The family of queues that the latest device was to start with.
std::uint32_t requested_queue_family();

}  // namespace vulkan_tests
