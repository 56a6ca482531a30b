#pragma once

// All that the tool prints passes through here, and has its control characters spelt out.

#include <string_view>

#include "workloads/io/reading.hpp"

namespace crosslane::tool {

/// Writes to standard output. Throws `UsageError` if that fails.
void print_out(std::string_view text);

[[nodiscard]] bool is_standard_output(const std::string& path);

/// One line on standard error.
void say(std::string_view message);

/// Like `say`, but the same warning appears only once.
void warn(std::string_view message);

/// Prints the warnings and empties the list.
void flush_warnings(io::Warnings& warnings);

/// Shows what is going on, in a line that the next message replaces. It appears only on a
/// terminal, and only once the program has run for a second.
void show_status(std::string_view status);

}  // namespace crosslane::tool
