#pragma once

// Vulkan, through a loader that is opened at run time.

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <memory>
#include <string_view>
#include <vector>

// clang-format off
#define CROSSLANE_VULKAN_FUNCTIONS(X) \
  X(AllocateCommandBuffers) X(AllocateMemory) X(BeginCommandBuffer) X(BindBufferMemory) \
  X(CmdBindPipeline) X(CmdCopyBuffer) X(CmdDispatch) X(CmdPipelineBarrier) X(CmdPushConstants) \
  X(CmdResetQueryPool) X(CmdUpdateBuffer) X(CmdWriteTimestamp) X(CreateBuffer) \
  X(CreateCommandPool) X(CreateComputePipelines) X(CreateDevice) X(CreatePipelineLayout) \
  X(CreateQueryPool) X(CreateSemaphore) X(CreateShaderModule) X(DestroyBuffer) \
  X(DestroyCommandPool) X(DestroyDevice) X(DestroyPipeline) X(DestroyPipelineLayout) \
  X(DestroyQueryPool) X(DestroySemaphore) X(DestroyShaderModule) X(EndCommandBuffer) \
  X(EnumerateDeviceExtensionProperties) X(EnumeratePhysicalDevices) X(FreeMemory) \
  X(GetBufferDeviceAddress) X(GetBufferMemoryRequirements) X(GetDeviceQueue) \
  X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
  X(GetPhysicalDeviceQueueFamilyProperties) X(GetQueryPoolResults) X(GetSemaphoreCounterValue) \
  X(MapMemory) X(QueueSubmit) X(WaitSemaphores)
// clang-format on

namespace crosslane::vulkan {

struct Api {
  VkInstance instance = nullptr;
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name.
#define CROSSLANE_VULKAN_DECLARE(name) PFN_vk##name name = nullptr;
  CROSSLANE_VULKAN_FUNCTIONS(CROSSLANE_VULKAN_DECLARE)
#undef CROSSLANE_VULKAN_DECLARE
};

/// Destroys one of Vulkan's objects when it goes.
using Owner = std::shared_ptr<void>;

/// Starts the drivers, for the life of the process, or throws `UnavailableError`. So it does once
/// the program is ending.
const Api& vk();

/// Throws `DeviceError` or `OutOfMemoryError` if `result` is a failure.
void require(VkResult result, std::string_view doing);

inline constexpr std::string_view driver_cure =
    "install the Vulkan driver of your GPU; the package mesa-vulkan-drivers has those for AMD, "
    "Intel and the CPU";

/// Calls a function that first tells how many things there are, and then fills them in.
template <class T, class Function, class... Arguments>
std::vector<T> enumerate(Function function, Arguments... arguments) {
  std::uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<T> found(count);
  if (count > 0) function(arguments..., &count, found.data());
  found.resize(count);
  return found;
}

/// Adds `link` to the structures that extend `head`.
template <class Head, class Link>
void extend(Head& head, Link& link) {
  link.pNext = const_cast<void*>(static_cast<const void*>(head.pNext));
  head.pNext = &link;
}

}  // namespace crosslane::vulkan
