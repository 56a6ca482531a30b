#include "backends/vulkan/adapter.hpp"

#include "backends/vulkan/ending.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace crosslane::vulkan {
namespace {

class Extensions {
 public:
  explicit Extensions(VkPhysicalDevice device)
      : list_(enumerate<VkExtensionProperties>(vk().EnumerateDeviceExtensionProperties, device,
                                               nullptr)) {}

  [[nodiscard]] bool has(std::string_view name) const {
    return std::ranges::any_of(list_,
                               [&](const auto& entry) { return name == entry.extensionName; });
  }

 private:
  std::vector<VkExtensionProperties> list_;
};

/// The structures in which features are both reported and asked for.
struct FeatureSet {
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};

  /// Chains them to `core`, and returns the extensions that this takes.
  std::vector<const char*> chain(const Extensions& present) {
    extend(core, v11);
    extend(core, v12);
    std::vector<const char*> names;
    const auto add = [&](auto& link, const char* name) {
      if (!present.has(name)) return;
      extend(core, link);
      names.push_back(name);
    };
    add(subgroups, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
    add(atomics, VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
    return names;
  }
};

struct PropertySet {
  VkPhysicalDeviceProperties2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCoreProperties2AMD amd{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};

  void ask(VkPhysicalDevice device, const Extensions& present) {
    extend(core, v11);
    extend(core, v12);
    if (present.has(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) extend(core, subgroups);
    if (present.has(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) extend(core, nvidia);
    if (present.has(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) extend(core, amd);
    vk().GetPhysicalDeviceProperties2(device, &core);
  }

  [[nodiscard]] bool is_cpu() const {
    return core.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  }
};

template <class... Flags>
bool all_set(Flags... flags) {
  return ((flags != 0) && ...);
}

Features features_of(const FeatureSet& offered, const PropertySet& facts) {
  const auto& atomics = offered.atomics;
  const auto& modes = facts.v12;
  constexpr std::uint32_t plenty = 256;
  Features features{
      .stores_8_bits = all_set(offered.v12.storageBuffer8BitAccess),
      .stores_16_bits = all_set(offered.v11.storageBuffer16BitAccess),
      .floats =
          {{{all_set(atomics.shaderBufferFloat32AtomicAdd, atomics.shaderSharedFloat32AtomicAdd),
             all_set(modes.shaderSignedZeroInfNanPreserveFloat32),
             all_set(modes.shaderDenormPreserveFloat32),
             all_set(modes.shaderRoundingModeRTEFloat32)},
            {all_set(atomics.shaderBufferFloat64AtomicAdd, atomics.shaderSharedFloat64AtomicAdd),
             all_set(modes.shaderSignedZeroInfNanPreserveFloat64),
             all_set(modes.shaderDenormPreserveFloat64),
             all_set(modes.shaderRoundingModeRTEFloat64)}}},
      .push_constant_bytes =
          static_cast<int>(std::min(facts.core.properties.limits.maxPushConstantsSize, plenty))};
  if (modes.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) features.driver = Driver::llvmpipe;
  if (modes.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
    features.driver = Driver::nvidia;
    // It accepts this mode without offering it, and otherwise finds denormals equal to zero.
    features.floats[0].keeps_denormals = true;
  }
  return features;
}

int compute_units_of(const PropertySet& facts) {
  // Only two makers tell.
  constexpr std::uint32_t a_middling_gpu = 32;
  const std::uint32_t told = facts.is_cpu()
                                 ? std::thread::hardware_concurrency()
                                 : facts.nvidia.shaderSMCount + facts.amd.activeComputeUnitCount;
  return static_cast<int>(told > 0 ? told : a_middling_gpu);
}

void describe_groups(const FeatureSet& offered, const PropertySet& facts, Adapter& adapter) {
  constexpr std::uint32_t widest_ballot = 64;
  const auto& control = facts.subgroups;
  const std::uint32_t width = facts.v11.subgroupSize;
  const VkSubgroupFeatureFlags operations = facts.v11.subgroupSupportedOperations;
  const bool is_fixed = control.minSubgroupSize == control.maxSubgroupSize;
  const bool can_be_fixed =
      all_set(offered.subgroups.subgroupSizeControl,
              control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT);
  Traits& traits = adapter.info.traits;
  traits.native_subgroups =
      width <= widest_ballot && (is_fixed || can_be_fixed) &&
      all_set(offered.subgroups.computeFullSubgroups, offered.v12.shaderSubgroupExtendedTypes,
              operations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT,
              operations & VK_SUBGROUP_FEATURE_BALLOT_BIT);
  traits.subgroup_width = traits.native_subgroups ? static_cast<int>(width) : 32;
  adapter.has_several_widths = traits.native_subgroups && !is_fixed;

  std::uint32_t items = std::min({static_cast<std::uint32_t>(traits.max_group_size),
                                  adapter.limits.maxComputeWorkGroupInvocations,
                                  adapter.limits.maxComputeWorkGroupSize[0]});
  if (adapter.has_several_widths && control.maxComputeWorkgroupSubgroups < items / width)
    items = width * control.maxComputeWorkgroupSubgroups;
  traits.max_group_size = static_cast<int>(items);
  traits.max_shared_bytes = adapter.limits.maxComputeSharedMemorySize;
}

void describe_memory(const PropertySet& facts, Adapter& adapter) {
  vk().GetPhysicalDeviceMemoryProperties(adapter.handle, &adapter.memory);
  VkDeviceSize largest = 0;
  for (const VkMemoryHeap& heap :
       std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
  }
  adapter.info.memory_bytes = static_cast<std::int64_t>(largest);
  adapter.info.max_buffer_bytes =
      static_cast<std::int64_t>(std::min(largest, facts.v11.maxMemoryAllocationSize));
}

void choose_queues(Adapter& adapter) {
  const auto families = enumerate<VkQueueFamilyProperties>(
      vk().GetPhysicalDeviceQueueFamilyProperties, adapter.handle);
  for (std::uint32_t index = 0; index < families.size(); ++index) {
    const VkQueueFamilyProperties& queues = families[index];
    if ((queues.queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    // On a queue without graphics, older versions of amdgpu wait six times as long.
    const bool is_patient = adapter.has_watchdog() && queues.timestampValidBits > 0 &&
                            (queues.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0;
    if (is_patient || adapter.queues.queueCount == 0) {
      adapter.queue_family = index;
      adapter.queues = queues;
    }
    if (is_patient) return;
  }
}

/// Throws `UnavailableError` with what the device lacks.
Adapter adapter_of(VkPhysicalDevice device) {
  PropertySet facts;
  const VkPhysicalDeviceProperties& core = facts.core.properties;
  vk().GetPhysicalDeviceProperties(device, &facts.core.properties);
  const auto need = [&](bool present, std::string_view what) {
    if (!present)
      throw UnavailableError(fmt::format("{} lacks {}", std::string_view(core.deviceName), what));
  };
  need(core.apiVersion >= VK_API_VERSION_1_2, "Vulkan 1.2");
  const Extensions extensions(device);
  facts.ask(device, extensions);
  FeatureSet offered;
  offered.chain(extensions);
  vk().GetPhysicalDeviceFeatures2(device, &offered.core);
  need(all_set(offered.core.features.shaderInt64), "64-bit integers (shaderInt64)");
  need(all_set(offered.v12.bufferDeviceAddress), "addresses of buffers (bufferDeviceAddress)");
  need(all_set(offered.v12.timelineSemaphore), "timeline semaphores (timelineSemaphore)");

  Adapter adapter{
      .handle = device,
      .info = {.name = core.deviceName,
               .kind = facts.is_cpu() ? DeviceKind::cpu : DeviceKind::gpu,
               .driver = fmt::format("Vulkan {}.{}, {} {}", VK_API_VERSION_MAJOR(core.apiVersion),
                                     VK_API_VERSION_MINOR(core.apiVersion),
                                     std::string_view(facts.v12.driverName),
                                     std::string_view(facts.v12.driverInfo)),
               .traits = {.compute_units = compute_units_of(facts),
                          .has_double = all_set(offered.core.features.shaderFloat64),
                          .has_64_bit_atomics = all_set(offered.v12.shaderBufferInt64Atomics,
                                                        offered.v12.shaderSharedInt64Atomics)}},
      .features = features_of(offered, facts),
      .limits = core.limits};
  choose_queues(adapter);
  need(adapter.queues.queueCount > 0, "a queue for compute shaders");
  describe_groups(offered, facts, adapter);
  describe_memory(facts, adapter);
  adapter.info.traits.packs_registers = adapter.features.driver == Driver::nvidia;
  adapter.info.integrated = core.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  return adapter;
}

/// The best come first, whatever the order in which the loader lists them.
std::ptrdiff_t rank_of(VkPhysicalDevice device) {
  constexpr std::array order{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                             VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER,
                             VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU};
  VkPhysicalDeviceProperties properties{};
  vk().GetPhysicalDeviceProperties(device, &properties);
  return std::ranges::find(order, properties.deviceType) - order.begin();
}

}  // namespace

backend::Target Adapter::target(ArithmeticOf arithmetic_of) const {
  backend::Target made = make_target(info, features, std::move(arithmetic_of));
  std::ranges::copy(limits.maxComputeWorkGroupCount, made.description.max_groups.begin());
  return made;
}

VkDevice Adapter::create_device(std::uint32_t queue_count) const {
  FeatureSet wanted;
  const std::vector<const char*> extensions = wanted.chain(Extensions(handle));
  const auto flag = [](bool on) { return on ? VK_TRUE : VK_FALSE; };
  wanted.core.features.shaderInt64 = wanted.v12.bufferDeviceAddress = wanted.v12.timelineSemaphore =
      VK_TRUE;
  wanted.core.features.shaderFloat64 = flag(info.traits.has_double);
  wanted.v11.storageBuffer16BitAccess = flag(features.stores_16_bits);
  wanted.v12.storageBuffer8BitAccess = flag(features.stores_8_bits);
  wanted.v12.shaderBufferInt64Atomics = wanted.v12.shaderSharedInt64Atomics =
      flag(info.traits.has_64_bit_atomics);
  wanted.v12.shaderSubgroupExtendedTypes = wanted.subgroups.computeFullSubgroups =
      flag(info.traits.native_subgroups);
  wanted.subgroups.subgroupSizeControl = flag(has_several_widths);
  wanted.atomics.shaderBufferFloat32AtomicAdd = wanted.atomics.shaderSharedFloat32AtomicAdd =
      flag(features.floats[0].atomic_add);
  wanted.atomics.shaderBufferFloat64AtomicAdd = wanted.atomics.shaderSharedFloat64AtomicAdd =
      flag(features.floats[1].atomic_add);

  const std::vector<float> priorities(queue_count, 1);
  const VkDeviceQueueCreateInfo queue_request{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                              .queueFamilyIndex = queue_family,
                                              .queueCount = queue_count,
                                              .pQueuePriorities = priorities.data()};
  const VkDeviceCreateInfo request{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &wanted.core,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue_request,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = nullptr;
  require(vk().CreateDevice(handle, &request, nullptr, &device), "starting the device");
  return device;
}

std::vector<Adapter> find_adapters() {
  auto devices = enumerate<VkPhysicalDevice>(vk().EnumeratePhysicalDevices, vk().instance);
  watch_for_ending();
  std::ranges::stable_sort(devices, {}, rank_of);
  std::vector<Adapter> adapters;
  std::string reasons;
  for (VkPhysicalDevice device : devices) {
    try {
      Adapter adapter = adapter_of(device);
      adapter.info.index = static_cast<int>(adapters.size());
      adapter.info.id = fmt::format("vulkan:{}", adapter.info.index);
      adapters.push_back(std::move(adapter));
    } catch (const UnavailableError& error) {
      reasons += fmt::format("{}; ", error.what());
    }
  }
  if (!adapters.empty()) return adapters;
  throw UnavailableError(reasons.empty()
                             ? fmt::format("no Vulkan driver has a device; {}", driver_cure)
                             : reasons + "a newer driver may have that");
}

}  // namespace crosslane::vulkan
