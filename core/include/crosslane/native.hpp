#pragma once

// Memory and queues that pass between Crosslane and code written for one backend's own API.

#include <crosslane/device.hpp>

namespace crosslane {

/// Where a view lies, in the terms of its backend. The offset and the pitches count elements.
struct NativeView {
  /// An address, or an object where the backend's memory has no addresses. Null for an empty view.
  void* handle = nullptr;
  std::int64_t offset = 0;
  std::int64_t row_pitch = 0;
  std::int64_t plane_pitch = 0;
};

/// A device, as code that knows its backend sees it. Handles are that backend's own, and change no
/// owner in either direction. A handle or view that the device cannot use is a `UsageError`.
class Native {
 public:
  /// Throws `UsageError` unless `device` is of `backend`, whose handles the program means to pass.
  Native(std::string_view backend, Device device);

  /// Opens the device of the program's `queue`, in that queue's context, for a backend whose memory
  /// belongs to a context that the program made. `queue` becomes the device's own queue.
  static Native open(std::string_view backend, void* queue, const DeviceOptions& options = {});

  [[nodiscard]] const Device& device() const { return device_; }

  /// A buffer that is the first `count` elements of `memory`, which must outlive its use.
  template <Storable T>
  [[nodiscard]] Buffer<T> wrap(void* memory, std::int64_t count) const {
    return Buffer<T>(adopt(memory, count, sizeof(T), alignof(T), false));
  }

  /// The same, for memory that may not be written.
  template <Storable T>
  [[nodiscard]] Buffer<T> wrap(const void* memory, std::int64_t count) const {
    return Buffer<T>(adopt(const_cast<void*>(memory), count, sizeof(T), alignof(T), true));
  }

  /// A queue whose work goes to `queue`, in order with the program's own. Its last copy waits for
  /// that work, and must go before the program destroys `queue`.
  [[nodiscard]] Queue wrap_queue(void* queue) const;

  /// The handle is valid as long as the view's memory is.
  template <class T, int Dimensions>
  [[nodiscard]] NativeView view(const View<T, Dimensions>& elements) const {
    return describe(elements.raw(), false);
  }

  /// The address of the view's first element on the device, where memory has addresses.
  template <class T, int Dimensions>
  [[nodiscard]] T* pointer(const View<T, Dimensions>& elements) const {
    const NativeView place = describe(elements.raw(), true);
    return static_cast<T*>(place.handle) + place.offset;
  }

  /// The backend's handle of a queue, valid as long as the queue is.
  [[nodiscard]] void* queue(const Queue& ours) const;

 private:
  [[nodiscard]] detail::RawView adopt(void* memory, std::int64_t count, std::size_t element_bytes,
                                      std::size_t alignment, bool read_only) const;
  [[nodiscard]] NativeView describe(const detail::RawView& elements, bool as_address) const;

  Device device_;
};

}  // namespace crosslane
