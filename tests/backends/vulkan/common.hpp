#pragma once

#include <crosslane/crosslane.hpp>

#include <doctest/doctest.h>

#include <numeric>

#include "tests/backends/vulkan/masking_loader.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/skip.hpp"

namespace vulkan_tests {

namespace xl = crosslane;
using xl::testing::check_mentions;

/// Runs `test` on the best Vulkan device behind `worn`, or says that there is none.
template <class Test>
void on_device(const Mask& worn, const Test& test, const xl::DeviceOptions& options = {}) {
  mask() = {};
  try {
    static_cast<void>(xl::Device::open("vulkan"));
  } catch (const xl::UnavailableError& error) {
    xl::testing::skip(error.what());
    return;
  }
  mask() = worn;
  test([&] { return xl::Device::open("vulkan", options); });
}

/// A driver that gets every guard.
inline Mask as_radv() {
  return {.properties = [](VkPhysicalDeviceVulkan12Properties& facts) {
    facts.driverID = VK_DRIVER_ID_MESA_RADV;
    facts.shaderDenormPreserveFloat32 = VK_TRUE;
  }};
}

/// The message with which `action` is refused as unavailable.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const xl::UnavailableError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace vulkan_tests
