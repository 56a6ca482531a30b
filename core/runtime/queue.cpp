#include "core/runtime/recording.hpp"
#include "core/runtime/state.hpp"

#include <fmt/core.h>

#include <utility>

namespace crosslane {
namespace {

/// One end of a copy, with the bytes from one plane to the next.
struct CopyEnd {
  backend::Address address;
  std::int64_t plane_pitch = 0;
  /// Without storage on the host.
  detail::RawView view;

  [[nodiscard]] bool is_on_device() const { return address.memory != nullptr; }

  [[nodiscard]] backend::Address plane(std::int64_t z) const {
    backend::Address moved = address;
    if (is_on_device()) {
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
          view.pitches[1] * bytes,
          view};
}

CopyEnd host_end(const std::byte* host, const detail::RawView& shape) {
  const std::int64_t row = shape.extents[0] * static_cast<std::int64_t>(shape.element_bytes);
  return {{.host = const_cast<std::byte*>(host), .pitch = row}, row * shape.extents[1]};
}

/// A copy in as few planes and rows as its ends allow.
class BoundCopy {
 public:
  BoundCopy(CopyEnd to, CopyEnd from, const detail::RawView& shape)
      : to_(std::move(to)),
        from_(std::move(from)),
        row_bytes_(shape.extents[0] * static_cast<std::int64_t>(shape.element_bytes)),
        rows_(shape.extents[1]),
        planes_(shape.extents[2]) {
    const auto has_close_planes = [&](const CopyEnd& end) {
      return end.plane_pitch == end.address.pitch * rows_;
    };
    if (has_close_planes(to_) && has_close_planes(from_)) rows_ *= std::exchange(planes_, 1);
    if (to_.address.pitch == row_bytes_ && from_.address.pitch == row_bytes_)
      row_bytes_ *= std::exchange(rows_, 1);
  }

  void submit(const detail::QueueState& state) const {
    const auto describe = [&]() -> runtime::Activity {
      const char* on_device = to_.is_on_device() ? "copy" : "download";
      return {"copy", from_.is_on_device() ? on_device : "upload",
              fmt::format(R"("bytes":{})", row_bytes_ * rows_ * planes_)};
    };
    ++count_on(*state.device);
    const runtime::Work work{.to = to_.is_on_device() ? &to_.view : nullptr,
                             .from = from_.is_on_device() ? &from_.view : nullptr,
                             .host = host()};
    state.usable().enqueue(work, describe, [&](backend::Queue& queue) {
      for (std::int64_t z = 0; z < planes_; ++z) state.device->staging.copy(queue, plane(z));
    });
  }

  [[nodiscard]] runtime::Step as_step(const detail::QueueState& state) const {
    runtime::Step step{.submit = [*this, state] { submit(state); },
                       .count = &count_on(*state.device)};
    if (!state.device->has_driver || (host() != nullptr && !runtime::is_known_pinned(host())))
      return step;
    step.give = [*this](backend::Queue& queue) {
      for (std::int64_t z = 0; z < planes_; ++z) queue.copy(plane(z));
    };
    return step;
  }

 private:
  [[nodiscard]] const std::byte* host() const {
    return from_.is_on_device() ? to_.address.host : from_.address.host;
  }

  [[nodiscard]] backend::Transfer plane(std::int64_t z) const {
    return {to_.plane(z), from_.plane(z), row_bytes_, rows_};
  }

  [[nodiscard]] std::atomic<std::int64_t>& count_on(detail::DeviceState& device) const {
    if (!from_.is_on_device()) return device.uploads;
    return to_.is_on_device() ? device.copies : device.downloads;
  }

  CopyEnd to_, from_;
  std::int64_t row_bytes_, rows_, planes_;
};

void enqueue_copy(const detail::QueueState& state, CopyEnd to, CopyEnd from,
                  const detail::RawView& shape) {
  const BoundCopy copy(std::move(to), std::move(from), shape);
  if (runtime::is_recording()) return runtime::record_step(state, copy.as_step(state));
  copy.submit(state);
}

}  // namespace

void Event::wait() const {
  runtime::refuse_in_recording("wait for an event");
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
  runtime::refuse_in_recording("hold an event");
  auto event = state_->usable().use([](backend::Queue& queue) { return queue.record(); });
  return Event(detail::share_state(detail::EventState{state_->device, std::move(event)}));
}

void Queue::wait(const Event& event) const {
  runtime::refuse_in_recording("wait for an event");
  if (event.state_->device != state_->device) return event.wait();
  state_->usable().use([&](backend::Queue& queue) { queue.wait(*event.state_->event); });
}

void Queue::finish() const {
  runtime::refuse_in_recording("wait for a queue");
  state_->usable().finish();
  state_->device->give_back_excess();
}

void Queue::write_raw(const detail::RawView& to, std::span<const std::byte> from) const {
  require_usable(to, *state_->device, true, "the copy's destination");
  require_same_bytes(to, from.size());
  if (!from.empty()) enqueue_copy(*state_, device_end(to), host_end(from.data(), to), to);
}

void Queue::read_raw(std::span<std::byte> to, const detail::RawView& from) const {
  require_usable(from, *state_->device, false, "the copy's source");
  require_same_bytes(from, to.size());
  if (!to.empty()) enqueue_copy(*state_, host_end(to.data(), from), device_end(from), from);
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
  if (to.size() > 0) enqueue_copy(*state_, device_end(to), device_end(from), to);
}

}  // namespace crosslane
