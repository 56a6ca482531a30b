#pragma once

// What the fuzzer feeds. docs/internals/testing.md says how to run it.

#include <crosslane/error.hpp>

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::fuzz {

struct Target {
  /// Also the folder in seeds/.
  std::string_view name;
  /// Refuses bad bytes with a `UsageError`. Any other exception is a finding.
  void (*parse)(const std::string& bytes);
};

/// The readers of workloads/io, and the parsers of the IR, the workloads and the tool.
[[nodiscard]] std::vector<Target> file_targets();
[[nodiscard]] std::vector<Target> tool_targets();

/// The path of a file in memory, which holds `bytes` until the next call.
[[nodiscard]] std::string file_with(std::string_view bytes);

inline void expect(bool holds, std::source_location place = std::source_location::current()) {
  if (holds) return;
  throw std::logic_error(std::string(place.file_name()) + ":" + std::to_string(place.line()) +
                         ": what was read is inconsistent");
}

/// Whether `parse` ends without a `UsageError`.
template <class Parse>
bool accepts(const Parse& parse) {
  try {
    parse();
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace crosslane::fuzz
