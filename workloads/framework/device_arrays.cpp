#include "workloads/framework/device_arrays.hpp"

#include <fmt/core.h>
#include <crosslane/error.hpp>

namespace crosslane::workloads {

using detail::ArrayRole;

DeviceArrays::DeviceArrays(const Description& problem, Device device)
    : problem_(problem),
      device_(std::move(device)),
      borrows_(device_.info().shares_host_memory),
      copies_(problem.arrays.size()) {}

Rows DeviceArrays::rows() const {
  if (!problem_.division) throw UsageError("only a workload with a halo has rows to share");
  return {0, problem_.division->rows()};
}

detail::RawView DeviceArrays::view(std::span<const std::byte> host, std::size_t element_bytes,
                                   std::optional<std::int64_t> columns) {
  // A struct of spans may leave some without an array.
  if (host.empty())
    return {.element_bytes = element_bytes, .extents = {columns.value_or(0), columns ? 0 : 1, 1}};
  const std::size_t number = problem_.find(host.data());
  const HostData& array = problem_.arrays[number];
  array.require_whole(host, element_bytes, columns);
  const detail::RawView& copy = place(number, columns);
  if (copy.extents[1] == 1) {
    return columns ? copy.reshaped({*columns, array.size() / *columns}, 0, 0) : copy;
  }
  if (columns == copy.extents[0]) return copy;
  throw UsageError(
      fmt::format("{} lies on the device in rows of {} elements", array.name, copy.extents[0]));
}

const detail::RawView& DeviceArrays::place(std::size_t number,
                                           std::optional<std::int64_t> columns) {
  if (copies_[number]) return *copies_[number];
  const HostData& array = problem_.arrays[number];
  const auto element_bytes = static_cast<std::int64_t>(array.layout.bytes);
  const bool pads = columns && !borrows_ && *columns < array.size();
  const std::int64_t rows = pads ? array.size() / *columns : 1;
  std::int64_t pitch = array.size() / rows;
  while (pads && pitch * element_bytes % 16 != 0) ++pitch;
  Buffer<std::uint8_t> memory;
  if (!borrows_) {
    memory = device_.buffer<std::uint8_t>(pitch * rows * element_bytes);
  } else {
    memory = array.is_input() ? device_.wrap(array.start()) : device_.wrap(array.span());
  }
  detail::RawView& copy = copies_[number].emplace(memory.raw());
  copy.element_bytes = element_bytes;
  copy.extents[0] = pitch * rows;
  if (pads && pitch != *columns) copy = copy.reshaped({*columns, rows}, pitch, 0);
  if (is_uploaded_ && array.is_read()) send(number);
  return copy;
}

void DeviceArrays::place_all() {
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    if (problem_.arrays[i].role != ArrayRole::scratch) place(i, {});
  }
}

void DeviceArrays::send(std::size_t number) const {
  const HostData& array = problem_.arrays[number];
  if (!copies_[number] || (borrows_ && array.role != ArrayRole::in_place)) return;
  device_.queue().write(AnyView(*copies_[number]), array.start());
}

void DeviceArrays::upload() {
  is_uploaded_ = true;
  for (std::size_t i = 0; i < copies_.size() && !borrows_; ++i) {
    if (problem_.arrays[i].is_read()) send(i);
  }
}

void DeviceArrays::poison() const {
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    if (problem_.arrays[i].role == ArrayRole::output) send(i);
  }
}

void DeviceArrays::restore() const {
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    if (problem_.arrays[i].role == ArrayRole::in_place) send(i);
  }
}

void DeviceArrays::download() const {
  for (std::size_t i = 0; i < copies_.size() && !borrows_; ++i) {
    const HostData& array = problem_.arrays[i];
    if (copies_[i] && !array.is_input()) device_.queue().read(array.span(), AnyView(*copies_[i]));
  }
}

}  // namespace crosslane::workloads
