#include "core/compiler/trace/tunables.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <crosslane/tunables.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::trace {

std::optional<int> override_of(const Environment& environment, std::string_view kernel,
                               std::string_view name) {
  std::optional<int> value;
  // The qualified name comes last, so that it wins.
  for (const std::string& key : {std::string(name), fmt::format("{}.{}", kernel, name)}) {
    for (const Tunable& given : environment.overrides) {
      if (given.name == key) value = given.value;
    }
  }
  return value;
}

int read_tunable(TracedKernel& traced, std::string_view kernel, const Environment& environment,
                 const ir::PassTunable& tunable) {
  const auto& [name, usual, candidates] = tunable;
  std::optional<int> value = override_of(environment, kernel, name);
  if (std::ranges::find(traced.tunables, name, &Tunable::name) != traced.tunables.end()) {
    const auto open = std::ranges::find(traced.open, name, &OpenTunable::name);
    return open != traced.open.end() ? open->value : value.value_or(usual);
  }
  if (!value && !candidates.empty() && environment.math != Math::exact) {
    for (const Tunable& tuned : environment.tuned) {
      if (tuned.name == name && std::ranges::count(candidates, tuned.value) > 0)
        value = tuned.value;
    }
    traced.open.push_back({name, usual, value.value_or(usual), candidates});
  }
  return traced.tunables.emplace_back(Tunable{name, value.value_or(usual)}).value;
}

void read_choices(TracedKernel& traced, const Environment& environment) {
  ir::Function& function = traced.function;
  for (ir::PassTunable& choice : function.tunables) {
    // A kernel's own tunable of that name means something else.
    if (std::ranges::count(traced.tunables, choice.name, &Tunable::name) > 0) continue;
    choice.value = read_tunable(traced, function.name, environment, choice);
    if (std::ranges::count(choice.candidates, choice.value) > 0) continue;
    throw ir::KernelError(function.where,
                          fmt::format("the tunable {} must be one of {}, not {}", choice.name,
                                      fmt::join(choice.candidates, ", "), choice.value));
  }
}

}  // namespace crosslane::trace

namespace crosslane {

const Traits& traits() { return trace::Recorder::at({}).environment().traits; }

Math math_mode() { return trace::Recorder::at({}).environment().math; }

int tunable(std::string_view name, int default_value, Location where) {
  return trace::Recorder::at(where).tunable(name, default_value);
}

int tunable(std::string_view name, int default_value, const std::vector<int>& candidates,
            Location where) {
  return trace::Recorder::at(where).tunable(name, default_value, candidates);
}

void constraint(bool holds, std::string_view rule, Location where) {
  const trace::Recorder& recorder = trace::Recorder::at(where);
  if (!holds) recorder.refuse(fmt::format("a constraint is broken: {}", rule));
}

int positive_tunable(std::string_view name, int default_value, const std::vector<int>& candidates,
                     int most, Location where) {
  const int value = tunable(name, default_value, candidates, where);
  if (value >= 1 && value <= most) return value;
  builder::refuse(where,
                  fmt::format("the tunable {} must be from 1 to {}, not {}", name, most, value));
}

int positive_tunable(std::string_view name, int default_value, int most, Location where) {
  std::vector<int> candidates;
  for (const int quarters : {1, 2, 8, 16}) {
    const std::int64_t value = std::int64_t{default_value} * quarters / 4;
    if (value >= 1 && value <= most) candidates.push_back(static_cast<int>(value));
  }
  return positive_tunable(name, default_value, candidates, most, where);
}

int detail::order_tunable(std::string_view name, int default_value, int when_exact) {
  return math_mode() == Math::exact ? when_exact : positive_tunable(name, default_value);
}

int detail::streaming_group_size(std::size_t element_bytes, int threads) {
  const Traits& device = traits();
  const int lanes =
      device.item_fills_vector ? 1 : device.vector_bytes / (element_bytes > 4 ? 8 : 4);
  return order_tunable(
      "group_size", device.vector_bytes > 0 ? lanes : std::min(threads, device.max_group_size), 64);
}

}  // namespace crosslane
