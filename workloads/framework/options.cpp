#include "workloads/framework/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

#include "workloads/io/text/number.hpp"

namespace crosslane::workloads {
namespace {

// Up to here a double holds every whole number.
constexpr double largest_count = 0x1p53;

}  // namespace

Options::Options(const std::vector<compare::Option>& declared, const Values& given) {
  for (const compare::Option& option : declared) {
    values_[option.name] = option.default_value;
    const auto found = given.find(option.name);
    if (found == given.end()) continue;
    if (!option.choices.empty() && std::ranges::count(option.choices, found->second) == 0) {
      throw UsageError(fmt::format("--{} is one of {}, not '{}'", option.name,
                                   fmt::join(option.choices, ", "), found->second));
    }
    given_.insert(*found);
    values_[option.name] = found->second;
  }
}

bool Options::has(std::string_view name) const { return given_.contains(name); }

const std::string& Options::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) {
    throw InternalError(fmt::format("the workload reads --{}, which it does not declare", name));
  }
  return found->second;
}

double Options::number(std::string_view name) const {
  const std::optional<double> value = io::parse_number(text(name));
  if (!value || !std::isfinite(*value)) {
    throw UsageError(fmt::format("--{} takes a finite number, not '{}'", name, text(name)));
  }
  return *value;
}

std::int64_t Options::integer(std::string_view name, std::int64_t least, std::int64_t most) const {
  const std::optional<io::Exact> value = io::parse_scaled(text(name));
  if (!value || *value < least || *value > most) {
    throw UsageError(fmt::format("--{} takes a whole number from {} to {}, not '{}'", name, least,
                                 most, text(name)));
  }
  return static_cast<std::int64_t>(*value);
}

std::int64_t parse_count(std::string_view text, std::string_view option) {
  const std::optional<io::Exact> value = io::parse_scaled(text);
  if (!value || *value < 0 || *value >= largest_count) {
    throw UsageError(fmt::format(
        "--{} takes a count below 2^53, such as 1000, 1e6 or 16M, not '{}'", option, text));
  }
  return static_cast<std::int64_t>(*value);
}

std::vector<std::int64_t> parse_sizes(std::string_view text) {
  std::vector<std::int64_t> sizes;
  double product = 1;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    product *= sizes.emplace_back(parse_count(text.substr(start, end - start)));
    start = end + 1;
  }
  if (product >= largest_count) {
    throw UsageError(fmt::format("--size {} is more than any memory holds", text));
  }
  return sizes;
}

}  // namespace crosslane::workloads
