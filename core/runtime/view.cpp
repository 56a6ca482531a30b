#include "core/runtime/recording.hpp"
#include "core/runtime/state.hpp"

#include <fmt/core.h>

namespace crosslane::detail {
namespace {

std::string shape_text(Extent extent) {
  if (extent.z != 1) return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{}x{}", extent.x, extent.y) : fmt::format("{}", extent.x);
}

ir::Int128 span_elements(const RawView& view) {
  const auto [x, y, z] = view.extents;
  if (x == 0 || y == 0 || z == 0) return 0;
  return x + ir::Int128{y - 1} * view.pitches[0] + ir::Int128{z - 1} * view.pitches[1];
}

void require_storage(const RawView& view, std::string_view what) {
  if (!view.storage && view.size() > 0)
    throw UsageError(fmt::format("{} is used after it was moved from", what));
}

/// The device's own, which takes further work only after that of all queues.
Queue queue_after_all_work(const Storage& storage) {
  runtime::refuse_in_recording(
      "wait for a view's read, write or fill, as a result on the host does");
  storage.device->finish_all(storage.device->main_queue.get());
  return Queue(
      std::make_shared<QueueState>(QueueState{storage.device, storage.device->main_queue}));
}

}  // namespace

std::int64_t span_bytes(const RawView& view) {
  return static_cast<std::int64_t>(span_elements(view) * view.element_bytes);
}

void* buffer_address(const RawView& view) {
  const auto& observer = view.storage->device->observer;
  if (observer && observer->wants_copies()) return nullptr;
  const backend::NativeMemory native = view.storage->memory->native();
  return native.is_address ? native.handle : nullptr;
}

void require_usable(const RawView& view, const DeviceState& device, bool written,
                    std::string_view what) {
  require_storage(view, what);
  if (!view.storage) return;
  if (view.storage->device.get() != &device) {
    throw UsageError(fmt::format("{} belongs to another device, opened as {}", what,
                                 view.storage->device->info().id));
  }
  if (written && view.storage->read_only)
    throw UsageError(fmt::format("{} wraps const memory, so it cannot be written", what));
  if (written && view.lent_by_array)
    throw UsageError(fmt::format("{} is an array's view, for reading; write its edit_view", what));
}

RawView RawView::block(Extent origin, Extent extent) const {
  const std::array starts{origin.x, origin.y, origin.z};
  RawView part = *this;
  part.extents = {extent.x, extent.y, extent.z};
  for (std::size_t d = 0; d < 3; ++d) {
    if (starts[d] < 0 || part.extents[d] < 0 || part.extents[d] > extents[d] - starts[d]) {
      throw UsageError(fmt::format(
          "{} elements from {} on along {} are out of range for a view of {}", part.extents[d],
          starts[d], "xyz"[d], shape_text({extents[0], extents[1], extents[2]})));
    }
  }
  part.offset += origin.x + origin.y * pitches[0] + origin.z * pitches[1];
  return part;
}

RawView RawView::reshaped(Extent extent, std::int64_t row_pitch, std::int64_t plane_pitch) const {
  RawView shaped = *this;
  shaped.extents = {extent.x, extent.y, extent.z};
  if (row_pitch == 0) row_pitch = extent.x;
  const ir::Int128 plane = ir::Int128{row_pitch} * extent.y;
  if (extent.x < 0 || extent.y < 0 || extent.z < 0 || plane > INT64_MAX) {
    throw UsageError(fmt::format("a view cannot have the size {}", shape_text(extent)));
  }
  if (plane_pitch == 0) plane_pitch = static_cast<std::int64_t>(plane);
  if (row_pitch < extent.x || plane_pitch < plane) {
    throw UsageError(
        fmt::format("a pitch is too small for a view of {}: its rows or planes would overlap",
                    shape_text(extent)));
  }
  shaped.pitches = {row_pitch, plane_pitch};
  if (span_elements(shaped) > size()) {
    throw UsageError(
        fmt::format("a view of {} with a pitch of {} needs {} elements, which is out of range for "
                    "a buffer of {}",
                    shape_text(extent), row_pitch, span_elements(shaped), size()));
  }
  return shaped;
}

void RawView::read(std::span<std::byte> host) const {
  require_storage(*this, "a view");
  if (!storage) return require_same_bytes(*this, host.size());
  const Queue queue = queue_after_all_work(*storage);
  storage->device->staging.read_through(host, [&](std::span<std::byte> to) {
    queue.read_raw(to, *this);
    queue.finish();
  });
}

void RawView::write(std::span<const std::byte> host) const {
  require_storage(*this, "a view");
  if (!storage) return require_same_bytes(*this, host.size());
  const Queue queue = queue_after_all_work(*storage);
  // Its own work may yet write the host's memory.
  queue.finish();
  queue.write_raw(*this, host);
  queue.finish();
}

void RawView::fill(const void* element, std::size_t alignment) const {
  require_storage(*this, "a view");
  if (!storage) return;
  const Queue queue = queue_after_all_work(*storage);
  queue.fill_raw(*this, element, alignment);
  queue.finish();
}

void require_same_bytes(const RawView& view, std::size_t host_bytes) {
  const std::size_t host_size = host_bytes / view.element_bytes;
  if (host_size == static_cast<std::size_t>(view.size())) return;
  throw UsageError(
      fmt::format("the sizes of a copy differ: the view has {} elements and the host's span {}",
                  view.size(), host_size));
}

}  // namespace crosslane::detail
