#include "core/runtime/state.hpp"

#include <fmt/core.h>

#include <utility>

namespace crosslane {
namespace {

/// One end of a copy, with the bytes from one plane to the next.
struct CopyEnd {
  backend::Address address;
  std::int64_t plane_pitch = 0;

  [[nodiscard]] backend::Address plane(std::int64_t z) const {
    backend::Address moved = address;
    if (moved.memory != nullptr) {
      moved.offset += z * plane_pitch;
    } else {
      moved.host += z * plane_pitch;
    }
    return moved;
  }
};

CopyEnd device_end(const detail::RawView& view) {
  const auto bytes = static_cast<std::int64_t>(view.element_bytes);
  return {{.memory = view.storage->memory.get(),
           .offset = view.offset * bytes,
           .pitch = view.pitches[0] * bytes},
          view.pitches[1] * bytes};
}

CopyEnd host_end(const std::byte* host, const detail::RawView& shape) {
  const std::int64_t row = shape.extents[0] * static_cast<std::int64_t>(shape.element_bytes);
  return {{.host = const_cast<std::byte*>(host), .pitch = row}, row * shape.extents[1]};
}

void enqueue_copy(const detail::QueueState& state, const CopyEnd& to, const CopyEnd& from,
                  const detail::RawView& shape, const runtime::Work& work) {
  std::int64_t row_bytes = shape.extents[0] * static_cast<std::int64_t>(shape.element_bytes);
  std::int64_t rows = shape.extents[1];
  std::int64_t planes = shape.extents[2];
  if (to.plane_pitch == to.address.pitch * rows && from.plane_pitch == from.address.pitch * rows) {
    rows *= std::exchange(planes, 1);
  }
  if (to.address.pitch == row_bytes && from.address.pitch == row_bytes)
    row_bytes *= std::exchange(rows, 1);
  const auto describe = [&]() -> runtime::Activity {
    const char* on_device = to.address.memory != nullptr ? "copy" : "download";
    return {"copy", from.address.memory != nullptr ? on_device : "upload",
            fmt::format(R"("bytes":{})", row_bytes * rows * planes)};
  };
  detail::DeviceState& device = *state.device;
  auto& from_device = to.address.memory != nullptr ? device.copies : device.downloads;
  ++(from.address.memory != nullptr ? from_device : device.uploads);
  state.usable().enqueue(work, describe, [&](backend::Queue& queue) {
    for (std::int64_t z = 0; z < planes; ++z)
      queue.copy({to.plane(z), from.plane(z), row_bytes, rows});
  });
}

}  // namespace

void Event::wait() const {
  state_->device->require_own();
  state_->event->wait();
}

double Event::seconds_since(const Event& earlier) const {
  if (earlier.state_->device != state_->device)
    throw UsageError("events of two devices have no common clock");
  earlier.wait();
  wait();
  return state_->event->seconds_since(*earlier.state_->event);
}

Event Queue::record() const {
  auto event = state_->usable().use([](backend::Queue& queue) { return queue.record(); });
  return Event(detail::share_state(detail::EventState{state_->device, std::move(event)}));
}

void Queue::wait(const Event& event) const {
  if (event.state_->device != state_->device) return event.wait();
  state_->usable().use([&](backend::Queue& queue) { queue.wait(*event.state_->event); });
}

void Queue::finish() const { state_->usable().finish(); }

void Queue::write_raw(const detail::RawView& to, std::span<const std::byte> from) const {
  require_usable(to, *state_->device, true, "the copy's destination");
  require_same_bytes(to, from.size());
  const runtime::Work work{.to = &to, .host = from.data()};
  if (!from.empty()) enqueue_copy(*state_, device_end(to), host_end(from.data(), to), to, work);
}

void Queue::read_raw(std::span<std::byte> to, const detail::RawView& from) const {
  require_usable(from, *state_->device, false, "the copy's source");
  require_same_bytes(from, to.size());
  const runtime::Work work{.from = &from, .host = to.data()};
  if (!to.empty()) enqueue_copy(*state_, host_end(to.data(), from), device_end(from), from, work);
}

void Queue::copy_raw(const detail::RawView& to, const detail::RawView& from) const {
  require_usable(to, *state_->device, true, "the copy's destination");
  require_usable(from, *state_->device, false, "the copy's source");
  if (to.extents != from.extents) {
    throw UsageError(fmt::format(
        "the sizes of a copy differ: {}x{}x{} elements cannot take {}x{}x{}", to.extents[0],
        to.extents[1], to.extents[2], from.extents[0], from.extents[1], from.extents[2]));
  }
  if (overlap(to, from)) throw UsageError("a copy's source and destination overlap");
  const runtime::Work work{.to = &to, .from = &from};
  if (to.size() > 0) enqueue_copy(*state_, device_end(to), device_end(from), to, work);
}

}  // namespace crosslane
