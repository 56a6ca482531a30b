#include "core/compiler/trace/recorder.hpp"

#include <crosslane/tunables.hpp>

#include <fmt/format.h>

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
