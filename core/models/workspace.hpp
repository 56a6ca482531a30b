#pragma once

#include "core/models/shapes.hpp"

#include <crosslane/device.hpp>

namespace crosslane::detail {

/// What all streams and arrays of one device share, for as long as there are any.
class Workspace {
 public:
  static std::shared_ptr<Workspace> of(const Device& device);
  explicit Workspace(Device device);

  [[nodiscard]] const Device& device() const { return device_; }
  /// Whether the host may read and write the memory of buffers.
  [[nodiscard]] bool is_host_addressable() const { return is_host_addressable_; }

  /// Packed, unwritten elements.
  [[nodiscard]] RawView allocate(const models::Shape& shape, std::size_t element_bytes) const;

  void copy(const RawView& to, const RawView& from) const;

 private:
  Device device_;
  bool is_host_addressable_;
};

}  // namespace crosslane::detail
