#include "backends/vulkan/context.hpp"

namespace crosslane::vulkan {

Context::Context(Adapter adapter) : adapter_(std::move(adapter)) {
  // Enough for an upload, a kernel and a download to overlap.
  const std::uint32_t count = std::min(adapter_.queues.queueCount, 4U);
  device_ = adapter_.create_device(count);
  device_owner_ = Owner(device_, [destroy = vk().DestroyDevice](VkDevice device) {
    if (!end_of_driver.is_passed()) destroy(device, nullptr);
  });
  watch_for_ending();

  const VkPushConstantRange pushed{
      VK_SHADER_STAGE_COMPUTE_BIT, 0,
      static_cast<std::uint32_t>(adapter_.features.push_constant_bytes)};
  layout_ = make(vk().CreatePipelineLayout, vk().DestroyPipelineLayout,
                 {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                  .pushConstantRangeCount = 1,
                  .pPushConstantRanges = &pushed},
                 layout_owner_, "starting the device");

  for (std::uint32_t index = 0; index < count; ++index) engines_.emplace_back(*this, index);
}

Engine& Context::next_engine() {
  const std::scoped_lock lock(mutex_);
  return engines_[engines_taken_++ % engines_.size()];
}

void Context::wait_for_all() noexcept {
  for (Engine& engine : engines_) engine.drain();
}

void Context::confirm_work() {
  if (!adapter_.has_watchdog()) return;
  for (Engine& engine : engines_) engine.confirm();
}

Stamp Context::take_stamp() {
  const std::scoped_lock lock(mutex_);
  if (free_stamps_.empty() || !free_stamps_.front().written.has_passed()) {
    constexpr std::uint32_t count = 256;
    VkQueryPool pool = make(vk().CreateQueryPool, vk().DestroyQueryPool,
                            {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                             .queryType = VK_QUERY_TYPE_TIMESTAMP,
                             .queryCount = count},
                            stamp_pools_.emplace_back(), "recording an event");
    for (std::uint32_t index = 0; index < count; ++index) free_stamps_.push_front({pool, index});
  }
  const Stamp stamp = free_stamps_.front();
  free_stamps_.pop_front();
  return stamp;
}

void Context::give_back(const Stamp& stamp) {
  const std::scoped_lock lock(mutex_);
  free_stamps_.push_back(stamp);
}

}  // namespace crosslane::vulkan
