// What a `Setup` tells of the request, and what it is told. Its arrays are in setup_arrays.cpp.

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include "workloads/framework/description.hpp"

namespace crosslane {

void detail::SetupState::refuse(std::string_view cause) const {
  throw UsageError(fmt::format("the setup of {} {}", workload.name, cause));
}

namespace compare {
namespace {

const Option& declared(const detail::SetupState& state, std::string_view name) {
  const auto found = std::ranges::find(state.workload.options, name, &Option::name);
  if (found != state.workload.options.end()) return *found;
  state.refuse(fmt::format("reads --{}, which is not among the workload's options", name));
}

/// Values are hashed as they are read, so that 3 and 3.0 are one input.
template <class T>
T hashed(detail::SetupState& state, T value) {
  state.description.settings.add(value);
  return value;
}

workloads::Division& division_of(detail::SetupState& state, std::string_view call) {
  if (state.description.division) return *state.description.division;
  state.refuse(fmt::format("calls {} without a halo and an array of the job's extent", call));
}

}  // namespace

std::uint64_t Setup::seed() const { return state_.request.seed; }
Math Setup::math() const { return state_.request.math; }
const Ranks& Setup::ranks() const { return state_.request.ranks; }
bool Setup::has_files() const { return !state_.request.files.empty(); }
bool Setup::solves() const { return state_.request.goal == workloads::Goal::solve; }
const std::string& Setup::output_path() const { return state_.request.output; }
bool Setup::wants_plot() const { return state_.request.wants_plot; }
Warnings& Setup::warnings() const { return state_.warnings; }
bool Setup::has_precision() const { return state_.request.precision.has_value(); }

bool Setup::wants_double(bool own_files_are_f32) const {
  state_.heeds_precision = true;
  if (has_precision()) return state_.request.precision == workloads::Precision::f64;
  while (!state_.paths.empty()) state_.read(std::string(state_.paths.begin()->first));
  return has_files() && !(own_files_are_f32 && state_.files_are_f32);
}

bool Setup::has(std::string_view option) const {
  const bool is_given = state_.request.options.has(option);
  return declared(state_, option).default_value.empty() ? hashed(state_, is_given) : is_given;
}

std::string Setup::source(std::string_view option) const {
  return state_.request.options.text(declared(state_, option).name);
}

std::string Setup::text(std::string_view option) const {
  std::string value = source(option);
  state_.description.settings.add_array(value);
  return value;
}

double Setup::number(std::string_view option) const {
  return hashed(state_, state_.request.options.number(declared(state_, option).name));
}

std::int64_t Setup::integer(std::string_view option, std::int64_t least, std::int64_t most) const {
  return hashed(state_, state_.request.options.integer(declared(state_, option).name, least, most));
}

void Setup::hash(std::span<const std::byte> bytes) const {
  state_.description.settings.add_bytes(bytes);
}

void Setup::require_memory(double bytes) const { workloads::require_host_memory(ranks(), bytes); }

void Setup::step(Step kernels) { state_.description.versions[""] = std::move(kernels); }

void Setup::spread(std::int64_t rows, std::function<std::shared_ptr<Work>(const Spread&)> make) {
  state_.description.spread_rows = rows;
  state_.description.spread = std::move(make);
}

void Setup::repeat(std::int64_t steps, const void* input, const void* output) {
  const workloads::Description& made = state_.description;
  workloads::Division& division = division_of(state_, "repeat");
  const workloads::HostData& from = made.arrays[made.find(input)];
  const workloads::HostData& to = made.arrays[made.find(output)];
  if (steps < 0 || !from.whole || !to.whole || !from.is_input() ||
      to.role != detail::ArrayRole::output) {
    state_.refuse("must repeat 0 steps or more, from an input to an output of the job's extent");
  }
  division.steps = steps;
  division.swapped = {made.find(input), made.find(output)};
}

void Setup::pad_rows(std::int64_t multiple) {
  if (multiple < 1) state_.refuse(fmt::format("pads rows to a multiple of {}", multiple));
  division_of(state_, "pad_rows").row_multiple = multiple;
}

void Setup::reference(std::function<void()> serial) {
  if (serial) reference([serial = std::move(serial)](Progress&) { serial(); });
}

void Setup::reference(std::function<void(Progress&)> serial) {
  state_.description.reference = std::move(serial);
}

void Setup::check(std::function<Verdict()> judge) {
  check([judge = std::move(judge)](Rounding) { return judge(); });
}

void Setup::check(std::function<Verdict(Rounding)> judge) {
  state_.description.check = std::move(judge);
}

void Setup::peer(const std::string& name, Step version) {
  if (std::ranges::count(state_.workload.peers, name, &Peer::name) == 0) {
    state_.refuse(fmt::format("gives the peer {}, which is not among the workload's peers", name));
  }
  state_.description.versions[name] = std::move(version);
}

void Setup::plain_data(std::any data) { state_.description.plain_data = std::move(data); }

void Setup::set_tolerance(const void* array, double error) {
  if (!std::isfinite(error) || error < 0) {
    state_.refuse(fmt::format("gives the tolerance {}", error));
  }
  state_.description.arrays[state_.description.find(array)].tolerance = error;
}

void Setup::cost(const Cost& of_a_step) {
  const double bytes = of_a_step.bytes;
  const double operations = of_a_step.operations;
  if (!std::isfinite(bytes + operations + of_a_step.amount) ||
      std::min({bytes, operations, of_a_step.amount}) < 0) {
    state_.refuse(fmt::format("gives a cost of {} bytes and {} operations", bytes, operations));
  }
  state_.description.facts.cost = of_a_step;
}

void Setup::label(Label label) {
  workloads::Facts& facts = state_.description.facts;
  facts = {std::move(label.size), std::move(label.type), facts.cost, label.iterative};
}

void Setup::field(std::string name, Result::Field value) {
  state_.description.known.fields.emplace_back(std::move(name), std::move(value));
}

void Setup::report(std::function<void(Result&, Warnings&)> add_to_result) {
  state_.description.report = std::move(add_to_result);
}

void Setup::write(std::function<void(const std::string&, Warnings&)> save) {
  state_.description.write = std::move(save);
}

void Setup::plot(std::function<Plot()> draw) { state_.description.plot = std::move(draw); }

}  // namespace compare
}  // namespace crosslane
