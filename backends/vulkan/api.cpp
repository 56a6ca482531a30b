#include "backends/vulkan/api.hpp"

#include "backends/vulkan/ending.hpp"
#include "core/support/shared_library.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::vulkan {
namespace {

std::string_view meaning_of(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the device is out of memory";
    case VK_ERROR_TOO_MANY_OBJECTS: return "the device takes no more buffers";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver could not do it";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "there is no driver";
    case VK_ERROR_LAYER_NOT_PRESENT: return "a layer that the environment names is absent";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost: a launch ran longer than the driver allows, which may be as "
             "little as 2 s, or went out of bounds, which the backend check would show";
    default: return "the driver refused the call";
  }
}

Api start() {
  const support::SharedLibrary library(
      {"libvulkan.so.1", "libvulkan.so"},
      "install the Vulkan loader and a driver, such as the package mesa-vulkan-drivers");
  PFN_vkGetInstanceProcAddr find = nullptr;
  library.bind(find, "vkGetInstanceProcAddr");
  Api api;
  const auto bind = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(find(api.instance, name));
    if (function != nullptr) return;
    throw UnavailableError(
        fmt::format("the Vulkan loader lacks {}; install one for Vulkan 1.2 or later", name));
  };
  PFN_vkCreateInstance create_instance = nullptr;
  bind(create_instance, "vkCreateInstance");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Crosslane",
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo wanted{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
  if (const VkResult result = create_instance(&wanted, nullptr, &api.instance); result < 0) {
    throw UnavailableError(
        fmt::format("Vulkan does not start: {}; {}", meaning_of(result), driver_cure));
  }
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name.
#define CROSSLANE_VULKAN_BIND(name) bind(api.name, "vk" #name);
  CROSSLANE_VULKAN_FUNCTIONS(CROSSLANE_VULKAN_BIND)
#undef CROSSLANE_VULKAN_BIND
  return api;
}

}  // namespace

const Api& vk() {
  end_of_driver.require_ahead("the Vulkan driver");
  static const Api api = start();
  return api;
}

void require(VkResult result, std::string_view doing) {
  if (result >= 0) return;
  const std::string message = fmt::format("{} failed: {} (Vulkan error {})", doing,
                                          meaning_of(result), static_cast<int>(result));
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
      result == VK_ERROR_TOO_MANY_OBJECTS) {
    throw OutOfMemoryError(message);
  }
  throw DeviceError(message);
}

}  // namespace crosslane::vulkan
