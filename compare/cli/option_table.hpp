#pragma once

// The commands and their options.

#include "compare/cli/settings.hpp"

namespace crosslane::tool {

struct CommandName {
  Command command;
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
};

/// Those that this program offers.
[[nodiscard]] std::vector<CommandName> commands();

/// Null if there is no such command.
[[nodiscard]] const CommandName* find_command(std::string_view name);

/// Whether `-- PROGRAM` may stand in place of a workload. In a user's own tool, files follow there.
[[nodiscard]] bool takes_program(Command command);

/// Whether one of such a command's options has a meaning then.
[[nodiscard]] bool applies_to_program(std::string_view option);

/// The time limit of one run, unless the user gives another.
inline constexpr double seconds_for_a_program = 60;

[[nodiscard]] std::string general_help();

/// The tool's own options for a command, in the form in which workloads describe theirs.
[[nodiscard]] std::vector<workloads::Option> options_of(Command command);

}  // namespace crosslane::tool
