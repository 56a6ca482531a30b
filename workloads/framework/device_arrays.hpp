#pragma once

#include "workloads/framework/description.hpp"

namespace crosslane::workloads {

/// Copies go by a view's own size of an element, so this type stands for any.
using AnyView = View<std::uint8_t>;

/// A problem's arrays on one device, each from its first use on. A device that shares the host's
/// memory works in the arrays themselves.
class DeviceArrays final : public detail::Placement {
 public:
  DeviceArrays(const Description& problem, Device device);

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] Rows rows() const override;
  detail::RawView view(std::span<const std::byte> host, std::size_t element_bytes,
                       std::optional<std::int64_t> columns) override;

  /// For a step that asks for its buffers only when it is timed.
  void place_all();

  void upload();
  void poison() const;
  void restore() const;
  void download() const;

 private:
  const detail::RawView& place(std::size_t number, std::optional<std::int64_t> columns);
  void send(std::size_t number) const;

  const Description& problem_;
  Device device_;
  bool borrows_;
  bool is_uploaded_ = false;
  std::vector<std::optional<detail::RawView>> copies_;
};

}  // namespace crosslane::workloads
