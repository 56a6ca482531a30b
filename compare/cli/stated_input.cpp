#include "compare/cli/stated_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compare/cli/option_table.hpp"
#include "compare/results/private_names.hpp"
#include "compare/results/split_list.hpp"
#include "workloads/io/text/number.hpp"

namespace crosslane::tool {
namespace {

struct KnownOption {
  workloads::Option option;
  bool decides_input = false;
};

std::map<std::string, KnownOption> known_options(const std::string& workload,
                                                 std::span<const workloads::Workload> catalogue) {
  std::map<std::string, KnownOption> known;
  for (const workloads::Workload& one : catalogue) {
    if (one.name != workload) continue;
    for (const auto& option : one.options) known[option.name] = {option, !option.names_output};
    for (const workloads::Workload& other : catalogue) {
      for (const auto& option : other.options) known.insert({option.name, {option}});
    }
  }
  // The size, the precision and what is varied show in the rows.
  for (const workloads::Option& option : options_of(Command::compare)) {
    const std::string& name = option.name;
    known[name] = {option, name == "seed" || name == "decimal-comma" || name == "first-row"};
  }
  return known;
}

/// `3.0` is 3. A longer number, as a seed may be, could lose digits.
std::string plainly(const std::string& value) {
  const auto number = value.size() < 16 ? io::parse_number(value) : std::nullopt;
  return number ? fmt::format("{}", *number) : value;
}

}  // namespace

StatedInput stated_input(std::vector<std::string> arguments, const std::string& workload,
                         std::span<const workloads::Workload> catalogue) {
  Comparison no_rows;
  remove_private_names(no_rows, arguments);
  const auto known = known_options(workload, catalogue);
  StatedInput stated;
  for (std::size_t at = 1; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    if (!word.starts_with("--")) {
      if (std::ranges::count(split_list(word), workload) == 0) stated.files.push_back(word);
      continue;
    }
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(2, equals - 2);
    const auto [option, decides_input] =
        known.contains(name) ? known.at(name) : KnownOption{{name, "VALUE"}, true};
    std::string value = equals == std::string::npos ? "on" : word.substr(equals + 1);
    if (equals == std::string::npos && !option.placeholder.empty() && at + 1 < arguments.size() &&
        !arguments[at + 1].starts_with("--")) {
      value = arguments[++at];
    }
    stated.options[name] = plainly(value);
    if (!decides_input || plainly(value) == plainly(option.default_value))
      stated.options.erase(name);
  }
  return stated;
}

}  // namespace crosslane::tool
