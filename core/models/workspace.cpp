#include "core/models/workspace.hpp"

#include "core/runtime/views.hpp"

#include <map>
#include <mutex>

namespace crosslane::detail {

// An interpreter must see each write.
Workspace::Workspace(Device device)
    : device_(std::move(device)),
      is_host_addressable_(device_.info().shares_host_memory && !device_.info().simulated &&
                           buffer_address(device_.buffer<std::uint8_t>(1).raw()) != nullptr) {}

std::shared_ptr<Workspace> Workspace::of(const Device& device) {
  static std::mutex mutex;
  // Copies of a device have one description, which lives as long as its workspace.
  static auto& known = lasting(std::map<const DeviceInfo*, std::weak_ptr<Workspace>>{});
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Workspace> workspace = known[&device.info()].lock();
  if (!workspace) known[&device.info()] = workspace = std::make_shared<Workspace>(device);
  return workspace;
}

RawView Workspace::allocate(const models::Shape& shape, std::size_t element_bytes) const {
  RawView view = models::packed_view(shape, element_bytes);
  view.storage = builder::allocate(device_, view.size(), element_bytes).storage;
  return view;
}

void Workspace::copy(const RawView& to, const RawView& from) const {
  using Untyped3D = View<std::uint8_t, 3>;
  device_.queue().copy(Untyped3D(to), Untyped3D(from));
}

}  // namespace crosslane::detail
