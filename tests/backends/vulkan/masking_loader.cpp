#include "tests/backends/vulkan/masking_loader.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace vulkan_tests {
namespace {

PFN_vkGetPhysicalDeviceFeatures2 real_features = nullptr;
PFN_vkGetPhysicalDeviceProperties2 real_properties = nullptr;
PFN_vkEnumerateDeviceExtensionProperties real_extensions = nullptr;
PFN_vkQueueSubmit real_submit = nullptr;
PFN_vkEnumeratePhysicalDevices real_devices = nullptr;
PFN_vkGetPhysicalDeviceProperties real_core = nullptr;
PFN_vkGetPhysicalDeviceMemoryProperties real_memory = nullptr;
PFN_vkGetPhysicalDeviceQueueFamilyProperties real_queues = nullptr;
PFN_vkCreateDevice real_start = nullptr;
PFN_vkCreateShaderModule real_shader = nullptr;
std::atomic<int> submitted = 0;
std::uint32_t queue_family = 0;

/// With `Mask::types` a handle points at one of these, which holds the real handle.
std::array<VkPhysicalDevice, 8> aliases{};

VkPhysicalDevice behind(VkPhysicalDevice device) {
  return mask().types.empty() ? device : *reinterpret_cast<VkPhysicalDevice*>(device);
}

void disguise(VkPhysicalDevice device, VkPhysicalDeviceProperties& core) {
  if (mask().types.empty()) return;
  const auto place = reinterpret_cast<VkPhysicalDevice*>(device) - aliases.data();
  core.deviceType = mask().types[place];
  const std::string name = std::to_string(place);
  std::memcpy(core.deviceName, name.c_str(), name.size() + 1);
}

VkResult masked_devices(VkInstance instance, uint32_t* count, VkPhysicalDevice* list) {
  if (mask().types.empty()) return real_devices(instance, count, list);
  *count = static_cast<uint32_t>(mask().types.size());
  for (uint32_t k = 0; list != nullptr && k < *count; ++k) {
    uint32_t one = 1;
    real_devices(instance, &one, &aliases.at(k));
    list[k] = reinterpret_cast<VkPhysicalDevice>(&aliases.at(k));
  }
  return VK_SUCCESS;
}

void masked_core(VkPhysicalDevice device, VkPhysicalDeviceProperties* core) {
  real_core(behind(device), core);
  disguise(device, *core);
}

void masked_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties* memory) {
  real_memory(behind(device), memory);
}

void masked_queues(VkPhysicalDevice device, uint32_t* count, VkQueueFamilyProperties* list) {
  const auto families = mask().queue_families;
  if (families.empty()) return real_queues(behind(device), count, list);
  *count = static_cast<uint32_t>(families.size());
  for (uint32_t k = 0; list != nullptr && k < *count; ++k) list[k] = {families[k], 1, 64};
}

VkResult masked_start(VkPhysicalDevice device, const VkDeviceCreateInfo* request,
                      const VkAllocationCallbacks* allocator, VkDevice* started) {
  queue_family = request->pQueueCreateInfos->queueFamilyIndex;
  if (!mask().queue_families.empty()) return VK_ERROR_INITIALIZATION_FAILED;
  return real_start(behind(device), request, allocator, started);
}

VkResult masked_shader(VkDevice device, const VkShaderModuleCreateInfo* request,
                       const VkAllocationCallbacks* allocator, VkShaderModule* made) {
  // The first words of SPIR-V's OpFAdd and OpFSub.
  constexpr uint32_t add = 0x50081;
  constexpr uint32_t subtract = 0x50083;
  std::vector<uint32_t> words(request->pCode, request->pCode + request->codeSize / 4);
  if (mask().spoils_sums) std::ranges::replace(words, add, subtract);
  VkShaderModuleCreateInfo changed = *request;
  changed.pCode = words.data();
  return real_shader(device, &changed, allocator, made);
}

template <class Link>
void edit(void* chain, VkStructureType type, void (*change)(Link&)) {
  for (auto* link = static_cast<VkBaseOutStructure*>(chain); link != nullptr; link = link->pNext) {
    if (link->sType == type && change != nullptr) change(*reinterpret_cast<Link*>(link));
  }
}

void masked_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* all) {
  real_features(behind(device), all);
  if (mask().core != nullptr) mask().core(all->features);
  edit(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, mask().v11);
  edit(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, mask().v12);
}

void masked_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  real_properties(behind(device), all);
  disguise(device, all->properties);
  edit(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, mask().properties);
}

VkResult masked_extensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                           VkExtensionProperties* list) {
  if (!mask().hides_extensions) return real_extensions(behind(device), layer, count, list);
  *count = 0;
  return VK_SUCCESS;
}

VkResult masked_submit(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
  ++submitted;
  return mask().loses_device ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, work, fence);
}

template <class Function>
PFN_vkVoidFunction replace(PFN_vkVoidFunction found, Function& real, Function masked) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(masked);
}

}  // namespace

int submissions() { return submitted; }
std::uint32_t requested_queue_family() { return queue_family; }

Mask& mask() {
  static Mask current;
  return current;
}

}  // namespace vulkan_tests

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* function) {
  using namespace vulkan_tests;
  static const auto find = [] {
    const char* elsewhere = std::getenv("CROSSLANE_TEST_VULKAN_LOADER");
    void* loader = dlopen(elsewhere != nullptr ? elsewhere : CROSSLANE_VULKAN_LOADER, RTLD_NOW);
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        loader != nullptr ? dlsym(loader, "vkGetInstanceProcAddr") : nullptr);
  }();
  const PFN_vkVoidFunction found = find != nullptr ? find(instance, function) : nullptr;
  const std::string_view name = function;
  if (name == "vkGetPhysicalDeviceFeatures2") return replace(found, real_features, masked_features);
  if (name == "vkGetPhysicalDeviceProperties2")
    return replace(found, real_properties, masked_properties);
  if (name == "vkEnumerateDeviceExtensionProperties")
    return replace(found, real_extensions, masked_extensions);
  if (name == "vkQueueSubmit") return replace(found, real_submit, masked_submit);
  if (name == "vkEnumeratePhysicalDevices") return replace(found, real_devices, masked_devices);
  if (name == "vkGetPhysicalDeviceProperties") return replace(found, real_core, masked_core);
  if (name == "vkGetPhysicalDeviceMemoryProperties")
    return replace(found, real_memory, masked_memory);
  if (name == "vkGetPhysicalDeviceQueueFamilyProperties")
    return replace(found, real_queues, masked_queues);
  if (name == "vkCreateDevice") return replace(found, real_start, masked_start);
  if (name == "vkCreateShaderModule") return replace(found, real_shader, masked_shader);
  return found;
}
