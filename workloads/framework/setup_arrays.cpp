// A `Setup`'s extent, its files and its arrays.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/error.hpp>

#include "workloads/framework/description.hpp"
#include "workloads/framework/files.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane {

void detail::SetupState::read(const std::string& name) {
  const auto unopened = paths.extract(name);
  if (!unopened) return;
  const std::string& path = unopened.mapped();
  io::Array& file = files[name];
  bool has_channels = false;
  if (auto rows =
          workloads::own_rows_of_npy(path, workload.halo ? request.ranks : Ranks(), warnings)) {
    file = std::move(*rows);
  } else {
    io::Samples samples = io::read_samples(path, request.reading, warnings);
    if (!samples.alpha.empty()) warnings.push_back(path + ": its alpha is left out");
    file = std::move(samples.values);
    has_channels = samples.is_image && file.shape.size() == 3;
  }
  if (name == workload.files[0]) {
    file_sizes.assign(file.shape.rbegin() + (has_channels ? 1 : 0), file.shape.rend());
  }
  files_are_f32 = files_are_f32 && file.is_f32();
}

namespace compare {
namespace {

using detail::ArrayRole;
using workloads::HostData;

int usual_dimensions(const Workload& workload) {
  return static_cast<int>(workloads::parse_sizes(workload.size).size());
}

/// Returns the sizes as `--size` would have them.
std::string set_extent(detail::SetupState& state, const std::vector<std::int64_t>& sizes) {
  std::string text = fmt::to_string(fmt::join(sizes, "x"));
  std::vector<std::int64_t> counts = workloads::parse_sizes(text);
  counts.resize(3, 1);
  state.extent = {counts[0], counts[1], counts[2]};
  state.dimensions = static_cast<int>(sizes.size());
  return text;
}

/// Takes the file's shape for the array's, or refuses it.
Extent extent_from(detail::SetupState& state, const io::Array& file, const HostData& array,
                   std::optional<Extent> wanted, Shape shape) {
  // A workload of one dimension takes the elements of any shape, row after row.
  const int usual = state.extent ? state.dimensions : usual_dimensions(state.workload);
  const Extent found = workloads::extent_in(file, array, !wanted && usual == 2 ? 2 : 3);
  if (shape != Shape::required) return found;
  if (!wanted && !state.extent) {
    state.extent = found;
    state.dimensions = std::max(usual, workloads::dimensions_of(found));
  }
  const std::string needed = workloads::describe(wanted ? *wanted : *state.extent);
  if (workloads::describe(found) == needed) return found;
  throw UsageError(fmt::format("{}: the size is {}, but {} needs {}{}", file.source,
                               workloads::describe(found), array.name, needed, file.shape_hint));
}

/// Leaves the array this rank's rows, and returns how many elements come before them.
std::int64_t divide(detail::SetupState& state, HostData& array) {
  std::optional<workloads::Division>& division = state.description.division;
  if (!division) division = {array.extent, state.dimensions, *state.workload.halo};
  if (division->halo < 0) state.refuse("has a negative halo");
  const Rows own = state.request.ranks.rows_of(division->rows());
  array.whole = std::exchange(array.extent, division->with_rows(own.size()));
  const Extent before = division->with_rows(own.first);
  return before.x * before.y * before.z;
}

void allocate(const detail::SetupState& state, HostData& array) {
  const auto [x, y, z] = array.extent;
  if (std::min({x, y, z}) < 0 || 1.0 * x * y * z >= 0x1p53) {
    state.refuse(
        fmt::format("gives {} the extent {}", array.name, workloads::describe(array.extent)));
  }
  if (1.0 * x * y * z * array.layout.bytes >= 0x1p62) throw std::bad_alloc();
  array.bytes = workloads::Bytes(x * y * z * array.layout.bytes);
}

}  // namespace

std::vector<std::int64_t> Setup::sizes() const {
  if (!has_files()) return workloads::parse_sizes(state_.request.size);
  state_.read(state_.workload.files[0]);
  if (state_.file_sizes.empty()) state_.refuse("needs the sizes of a file that it reads by itself");
  return state_.file_sizes;
}

void Setup::resize(const std::vector<std::int64_t>& sizes) {
  if (sizes.empty() || sizes.size() > 3 || state_.description.division) {
    state_.refuse("must resize to 1 to 3 extents, before it has arrays of the job's extent");
  }
  state_.description.facts.size = set_extent(state_, sizes);
}

void Setup::refuse_sizes(std::string_view cause) const {
  if (!has_files()) throw UsageError(fmt::format("--size: {}", cause));
  const auto file = state_.files.find(state_.workload.files[0]);
  throw UsageError(fmt::format("{}: {}{}", state_.request.files[0], cause,
                               file == state_.files.end() ? "" : file->second.shape_hint));
}

Extent Setup::extent() const {
  if (state_.extent) return *state_.extent;
  if (has_files()) state_.refuse("needs the size before it has read an input that gives it");
  std::vector<std::int64_t> counts = sizes();
  const int dimensions = usual_dimensions(state_.workload);
  if (dimensions > 3 || (counts.size() != 1 && std::ssize(counts) != dimensions)) {
    constexpr std::array forms{"a count", "N or WxH", "N or WxHxD"};
    throw UsageError(fmt::format("--size takes {}, not '{}'", forms[std::min(dimensions, 3) - 1],
                                 state_.request.size));
  }
  counts.resize(dimensions, counts.front());
  set_extent(state_, counts);
  return *state_.extent;
}

std::string Setup::file(const std::string& name) {
  const auto unopened = state_.paths.extract(name);
  return unopened ? unopened.mapped() : "";
}

void Setup::generate_between(double low, double high) {
  state_.low = low;
  state_.high = high;
}

std::pair<void*, Extent> Setup::add(const std::string& name, detail::ElementLayout layout,
                                    ArrayRole role, std::optional<Extent> extent, Shape shape) {
  std::vector<HostData>& arrays = state_.description.arrays;
  if (!name.empty() && std::ranges::count(arrays, name, &HostData::name) > 0) {
    state_.refuse("has two arrays called " + name);
  }
  HostData array{name, std::move(layout), role};
  const bool is_given = role == ArrayRole::input || role == ArrayRole::in_place;
  if (is_given) state_.read(name);
  auto file = state_.files.extract(is_given ? name : "");
  if (file) {
    array.extent = extent_from(state_, file.mapped(), array, extent, shape);
  } else {
    array.extent = extent ? *extent : this->extent();
  }
  const bool has_jobs_extent = !extent && shape == Shape::required;
  if (has_jobs_extent && state_.workload.halo) array.dimensions = state_.dimensions;
  const std::int64_t first = has_jobs_extent && state_.workload.halo ? divide(state_, array) : 0;
  if (state_.workload.halo && !array.whole && array.is_result()) {
    state_.refuse(fmt::format("has a halo, so {} must have the job's extent", name));
  }
  allocate(state_, array);
  if (file) {
    workloads::fill_from(array, std::move(file.mapped()), first, state_.warnings);
  } else if (is_given) {
    workloads::fill_randomly(array, Random(seed(), arrays.size()), first, state_.low, state_.high);
  }
  arrays.push_back(std::move(array));
  return {arrays.back().bytes.data(), arrays.back().extent};
}

}  // namespace compare
}  // namespace crosslane
