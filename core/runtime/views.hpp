#pragma once

// What the parts above the runtime may ask of a view whose element type they do not know.

#include <crosslane/device.hpp>

namespace crosslane::detail {

/// The bytes from a view's first element to the end of its last.
std::int64_t span_bytes(const RawView& view);

/// Whether two views share a byte.
bool overlap(const RawView& a, const RawView& b);

/// Throws `UsageError`, which calls the view `what`, unless this device may use it so.
void require_usable(const RawView& view, const DeviceState& device, bool written,
                    std::string_view what);

/// Throws `UsageError` unless the view has as many bytes as the host.
void require_same_bytes(const RawView& view, std::size_t host_bytes);

/// The bytes of `count` elements, or `UsageError` or `OutOfMemoryError` if `limit` has no room.
std::int64_t checked_bytes(std::int64_t count, std::size_t element_bytes, std::int64_t limit,
                           const DeviceInfo& info);

/// `count` elements of a device, or `UsageError` or `OutOfMemoryError`.
RawView allocate_view(const std::shared_ptr<DeviceState>& device, std::int64_t count,
                      std::size_t element_bytes);

/// Where a view's buffer starts, if the backend's memory has addresses; else null.
void* buffer_address(const RawView& view);

}  // namespace crosslane::detail
