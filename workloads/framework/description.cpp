#include "workloads/framework/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/error.hpp>

namespace crosslane::workloads {
namespace {

void name_files(detail::SetupState& state) {
  const std::vector<std::string>& names = state.workload.files;
  const std::vector<std::string>& paths = state.request.files;
  for (std::size_t i = 0; i < names.size() && !paths.empty(); ++i) {
    const bool is_optional = names[i].starts_with('[');
    if (i < paths.size()) {
      state.paths[is_optional ? names[i].substr(1, names[i].size() - 2) : names[i]] = paths[i];
    } else if (!is_optional) {
      throw UsageError(fmt::format("the file for {} is missing: {} takes {}, or no files", names[i],
                                   state.workload.name, fmt::join(names, " ")));
    }
  }
}

std::size_t chosen_result(const detail::SetupState& state) {
  const std::vector<HostData>& arrays = state.description.arrays;
  const Options& options = state.request.options;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (!arrays[i].is_result()) continue;
    if (!options.has(result_option) || options.text(result_option) == arrays[i].name) return i;
    names.push_back(arrays[i].name);
  }
  if (names.empty()) state.refuse("has no output, so nothing could be checked");
  throw UsageError(fmt::format("--{} is one of {}, not '{}'", result_option, fmt::join(names, ", "),
                               options.text(result_option)));
}

void complete_facts(detail::SetupState& state) {
  const std::vector<HostData>& arrays = state.description.arrays;
  Facts& facts = state.description.facts;
  double bytes = 0;
  for (const HostData& array : arrays) {
    if (array.role == detail::ArrayRole::scratch) continue;
    bytes += (array.role == detail::ArrayRole::in_place ? 2.0 : 1.0) * array.bytes.size();
  }
  compare::Cost& cost = facts.cost;
  if (cost.bytes == 0 && arrays[0].size() > 0) cost.bytes = bytes;
  if (cost.unit.empty()) {
    cost.amount = (cost.rate_of_operations ? cost.operations : cost.bytes) / 1e9;
    cost.unit = cost.rate_of_operations ? "GFLOP/s" : "GB/s";
  }
  if (facts.size.empty()) facts.size = describe(state.extent.value_or(arrays[0].extent));
  if (facts.type.empty()) facts.type = widest_type(arrays);
}

void require_precision(const detail::SetupState& state) {
  if (!state.request.precision || state.heeds_precision) return;
  const std::string& type = state.description.facts.type;
  if (type != (state.request.precision == Precision::f64 ? "f32" : "f64")) return;
  throw UsageError(
      fmt::format("{} works in {}, whatever --precision says", state.workload.name, type));
}

void require_complete(const detail::SetupState& state) {
  const Description& made = state.description;
  if (!state.paths.empty()) state.refuse("has no input for the file " + state.paths.begin()->first);
  if (!state.files.empty()) state.refuse("has no input for the file " + state.files.begin()->first);
  if (!made.versions.contains("") && !made.spread) state.refuse("gives no step");
  if (!made.reference) state.refuse("gives no reference");
  if (state.workload.spreads && !made.spread) state.refuse("does not say how it spreads");
  if (!state.workload.halo) return;
  if (!made.division) state.refuse("has a halo, but no array of the job's extent");
  if (!made.versions.contains("") || !made.versions.at("").launches) {
    state.refuse("has a halo, so its step runs on changing rows and cannot prepare");
  }
}

}  // namespace

std::size_t Description::find(const void* start) const {
  const auto found = std::ranges::find(
      arrays, start, [](const HostData& array) -> const void* { return array.bytes.data(); });
  if (found == arrays.end()) throw UsageError("these elements are no array of the workload's");
  return found - arrays.begin();
}

Description describe(const compare::Workload& workload, const Request& request,
                     io::Warnings& warnings) {
  detail::SetupState state{workload, request, warnings};
  Description& made = state.description;
  made.ranks = request.ranks;
  name_files(state);
  compare::Setup setup(state);
  workload.setup(setup);

  require_complete(state);
  made.result = chosen_result(state);
  complete_facts(state);
  require_precision(state);
  if (!request.output.empty() && !made.write) {
    check_format(made.arrays[made.result], request.output);
  }
  for (HostData& array : made.arrays) {
    if (array.role == detail::ArrayRole::in_place) array.before = Bytes(std::span(array.bytes));
  }
  return std::move(made);
}

}  // namespace crosslane::workloads
