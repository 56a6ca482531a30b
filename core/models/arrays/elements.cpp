#include "core/models/arrays/node.hpp"
#include "core/runtime/recording_scope.hpp"
#include "core/runtime/views.hpp"

namespace crosslane::models {

Elements::Elements(std::shared_ptr<detail::Workspace> workspace, const Shape& shape,
                   std::size_t element_bytes)
    : workspace_(std::move(workspace)), layout_(packed_view(shape, element_bytes)) {}

Elements::Elements(std::shared_ptr<detail::Workspace> workspace, detail::RawView borrowed)
    : workspace_(std::move(workspace)),
      layout_(std::move(borrowed)),
      borrowed_(std::move(layout_.storage)),
      device_is_fresh_(true) {}

bool Elements::is_exclusive() const { return !borrowed_ && owned_.use_count() <= 1; }

bool Elements::is_unified() const { return !borrowed_ && workspace_->is_host_addressable(); }

detail::RawView Elements::device_memory() {
  // The host's idea of which copy is fresh would not follow a replay.
  runtime::refuse_in_recording("compute arrays");
  if (!borrowed_ && !owned_)
    owned_ = workspace_->allocate(layout_.extents, layout_.element_bytes).storage;
  detail::RawView view = layout_;
  view.storage = borrowed_ ? borrowed_ : owned_;
  return view;
}

std::span<std::byte> Elements::host_memory() {
  const std::size_t bytes = layout_.size() * layout_.element_bytes;
  if (bytes == 0) return {};
  if (is_unified()) {
    // Work that is under way may use the memory, even if that was another buffer's.
    workspace_->device().queue().finish();
    return {static_cast<std::byte*>(detail::buffer_address(device_memory())), bytes};
  }
  if (!host_) host_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  return {host_.get(), bytes};
}

detail::RawView Elements::on_device() {
  detail::RawView view = device_memory();
  if (!device_is_fresh_ && !is_unified()) view.write(host_memory());
  device_is_fresh_ = true;
  return view;
}

std::span<std::byte> Elements::on_host() {
  const std::span<std::byte> host = host_memory();
  if (!host_is_fresh_ && !is_unified()) device_memory().read(host);
  host_is_fresh_ = true;
  return host;
}

detail::RawView Elements::overwrite_on_device() {
  detail::RawView view = device_memory();
  device_is_fresh_ = true;
  host_is_fresh_ = false;
  return view;
}

std::span<std::byte> Elements::overwrite_on_host() {
  const std::span<std::byte> host = host_memory();
  host_is_fresh_ = true;
  device_is_fresh_ = false;
  return host;
}

}  // namespace crosslane::models
