#include "workloads/framework/problem.hpp"

#include <crosslane/error.hpp>

#include <cstring>

#include "workloads/framework/device_arrays.hpp"
#include "workloads/io/images/image.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::workloads {

std::uint64_t Problem::input_hash() const {
  Hasher hasher = made_.settings;
  for (const HostData& array : made_.arrays) {
    if (array.role == detail::ArrayRole::scratch) continue;
    hasher.add(array.extent);
    if (array.is_read()) hasher.add_array(array.start());
  }
  return hasher.value();
}

std::uint64_t Problem::output_hash() const {
  Hasher hasher;
  for (const HostData& array : made_.arrays) {
    if (array.is_result()) hasher.add_array(array.bytes);
  }
  return hasher.value();
}

std::unique_ptr<Run> Problem::start(const Device& device) {
  if (made_.division || !made_.versions.contains("")) return start(Team({device}, Ranks()));
  const auto arrays = std::make_shared<DeviceArrays>(made_, device);
  placed_ = arrays;
  return std::make_unique<Run>(made_, arrays, made_.versions.at(""));
}

std::unique_ptr<Run> Problem::start(const Team& team) const {
  return std::make_unique<Run>(made_, team);
}

std::unique_ptr<Run> Problem::start(const Device& device, const compare::Step& step) const {
  return std::make_unique<Run>(made_, std::make_shared<DeviceArrays>(made_, device), step);
}

std::unique_ptr<Run> Problem::start_peer(const Device& device, const std::string& name) {
  if (!made_.versions.contains(name)) throw UnavailableError("the setup gave none for this case");
  const compare::Step& step = made_.versions.at(name);
  const std::shared_ptr<DeviceArrays> arrays = placed_.lock();
  return arrays ? std::make_unique<Run>(made_, arrays, step) : start(device, step);
}

// All bits set is a NaN in both precisions.
void Problem::poison() {
  for (HostData& array : made_.arrays) {
    if (array.role != detail::ArrayRole::output) continue;
    compare::for_each_piece(array.bytes.size(), std::size_t{8} << 20,
                            [&](std::size_t begin, std::size_t end) {
                              std::memset(&array.bytes[begin], 0xff, end - begin);
                            });
  }
}

// Where the reference decides, poison would let a row pass that leaves out the same elements.
void Problem::restore() {
  for (HostData& array : made_.arrays) {
    if (array.role == detail::ArrayRole::output && !made_.check) std::ranges::fill(array.bytes, 0);
    std::ranges::copy(array.before, array.bytes.begin());
  }
}

compare::Verdict Problem::check(compare::Rounding rounding) {
  if (made_.check) return made_.check(rounding);
  if (right_.empty()) compute_right();
  compare::Verdict worst;
  for (std::size_t i = 0; i < right_.size(); ++i) {
    const HostData& array = made_.arrays[i];
    if (array.is_result()) worst = worse_of(worst, hold_against(array, right_[i]));
  }
  return worst;
}

/// The reference works in the arrays themselves, so what they hold is set aside meanwhile.
void Problem::compute_right() {
  for (HostData& array : made_.arrays) {
    right_.push_back(array.is_result() ? Bytes(std::span(array.bytes)) : Bytes());
  }
  restore();
  compare::Progress unwatched;
  serial_step(unwatched);
  for (std::size_t i = 0; i < right_.size(); ++i) {
    std::swap_ranges(right_[i].begin(), right_[i].end(), made_.arrays[i].bytes.begin());
  }
}

void Problem::write(const std::string& path, io::Warnings& warnings) const {
  if (!made_.write) return workloads::write(result(), made_.ranks, path, warnings);
  if (made_.ranks.index() == 0) made_.write(path, warnings);
}

void check_output(const compare::Workload& workload, const std::string& path) {
  if (workload.check_output) return workload.check_output(path);
  io::check_writable(path);
  if (!io::is_image_output(path)) io::check_array_output(path);
}

}  // namespace crosslane::workloads
