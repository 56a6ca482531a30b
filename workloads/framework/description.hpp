#pragma once

#include <map>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_data.hpp"
#include "workloads/framework/request.hpp"

namespace crosslane::workloads {

/// How the arrays of a workload with a halo are shared.
struct Division {
  /// The extent of the job, and the number of its dimensions. Its last is divided.
  Extent extent{0};
  int dimensions = 1;
  std::int64_t halo = 0;
  std::int64_t row_multiple = 1;
  /// Of a whole job, and the arrays that change places between them.
  std::int64_t steps = 1;
  std::optional<std::pair<std::size_t, std::size_t>> swapped;

  [[nodiscard]] std::int64_t rows() const {
    return std::array{extent.x, extent.y, extent.z}[dimensions - 1];
  }
  [[nodiscard]] Extent with_rows(std::int64_t count) const {
    if (dimensions == 1) return count;
    return dimensions == 2 ? Extent(extent.x, count) : Extent(extent.x, extent.y, count);
  }
};

/// What a workload's `setup` has made of a request.
struct Description {
  std::vector<HostData> arrays;
  /// The array that is written to a file.
  std::size_t result = 0;
  /// By the peer's name, which is empty for the kernels.
  std::map<std::string, compare::Step> versions;
  std::optional<Division> division;
  std::int64_t spread_rows = 0;
  std::function<std::shared_ptr<compare::Work>(const Spread&)> spread;
  std::function<void(compare::Progress&)> reference;
  std::function<compare::Verdict(compare::Rounding)> check;
  compare::Result known;
  std::function<void(compare::Result&, io::Warnings&)> report;
  std::function<void(const std::string&, io::Warnings&)> write;
  std::function<compare::Plot()> plot;
  std::any plain_data;
  Facts facts;
  Ranks ranks;
  /// Of what the setup has read, but for its arrays.
  Hasher settings;

  /// The place in `arrays` of the one that starts at this address. Throws `UsageError`.
  [[nodiscard]] std::size_t find(const void* start) const;
};

/// Runs the workload's `setup`, and throws `UsageError` if that leaves something out.
[[nodiscard]] Description describe(const compare::Workload& workload, const Request& request,
                                   io::Warnings& warnings);

}  // namespace crosslane::workloads

/// A `Setup` at work.
struct crosslane::detail::SetupState {
  const compare::Workload& workload;
  const workloads::Request& request;
  io::Warnings& warnings;
  /// The files that have not been opened, and those that no array has taken, by their names.
  std::map<std::string, std::string> paths;
  std::map<std::string, io::Array> files;
  /// Of the first file, x first and without an image's channels, once it is read.
  std::vector<std::int64_t> file_sizes;
  bool files_are_f32 = true;
  bool heeds_precision = false;
  std::optional<Extent> extent;
  int dimensions = 1;
  double low = 0, high = 1;
  workloads::Description description;

  [[noreturn]] void refuse(std::string_view cause) const;
  /// Reads the file of that name, if it has been neither read nor handed out.
  void read(const std::string& name);
};
