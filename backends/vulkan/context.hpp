#pragma once

#include "backends/vulkan/adapter.hpp"
#include "backends/vulkan/ending.hpp"
#include "backends/vulkan/engine.hpp"

namespace crosslane::vulkan {

/// A place for one reading of the device's clock.
struct Stamp {
  VkQueryPool pool = nullptr;
  std::uint32_t index = 0;
  Ticket written;
};

/// A logical device, which all that is opened on one adapter shares. Any thread may call it.
class Context : public backend::Interface {
 public:
  explicit Context(Adapter adapter);
  ~Context() override { wait_for_all(); }

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] VkDevice device() const { return device_; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_; }

  /// Makes an object, and gives it to `owner`, which must go before the context.
  template <class Request, class Handle, class Destroy>
  Handle make(VkResult (*create)(VkDevice, const Request*, const VkAllocationCallbacks*, Handle*),
              Destroy destroy, const Request& request, Owner& owner, std::string_view doing) const {
    Handle handle = nullptr;
    require(create(device_, &request, nullptr, &handle), doing);
    owner = own(handle, destroy);
    return handle;
  }

  template <class Handle, class Destroy>
  [[nodiscard]] Owner own(Handle handle, Destroy destroy) const {
    return Owner(handle, [device = device_, destroy](Handle made) {
      if (!end_of_driver.is_passed()) destroy(device, made, nullptr);
    });
  }

  /// The device's queues are few, and are handed out in turn.
  Engine& next_engine();
  Engine& first_engine() { return engines_.front(); }
  void wait_for_all() noexcept;
  /// After a wait: `Engine::confirm` for each engine, since work may have followed another's.
  void confirm_work();

  Stamp take_stamp();
  void give_back(const Stamp& stamp);

 private:
  Adapter adapter_;
  VkDevice device_ = nullptr;
  Owner device_owner_, layout_owner_;
  VkPipelineLayout layout_ = nullptr;
  std::deque<Engine> engines_;

  std::mutex mutex_;
  std::size_t engines_taken_ = 0;
  std::vector<Owner> stamp_pools_;
  std::deque<Stamp> free_stamps_;
};

}  // namespace crosslane::vulkan
