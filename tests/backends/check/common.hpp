#pragma once

#include <crosslane/crosslane.hpp>

#include "tests/support/errors.hpp"

namespace check_tests {

namespace xl = crosslane;

using Cells = xl::InOut<int>;
using Body = std::function<void(Cells)>;

inline constexpr int cell_count = 256;

/// The lines that the kernel in hand has marked, as "file:line".
inline std::vector<std::string> marked_lines;

/// Marks the line after the call.
inline void mark_next(xl::Location where = xl::Location::current()) {
  marked_lines.push_back(std::string(where.file_name()) + ":" + std::to_string(where.line() + 1));
}

/// The text of the finding that `action` throws; empty if there is none.
inline std::string finding_in(const std::function<void()>& action) {
  marked_lines.clear();
  try {
    action();
  } catch (const xl::FindingError& finding) {
    return finding.what();
  }
  return {};
}

inline void launch(const xl::Device& device, const Body& body, const xl::View<int>& cells,
                   std::int64_t items) {
  device.launch(xl::Kernel{"planted", [&](Cells x) { body(x); }}, items, cells);
}

/// Runs 128 items on cells that hold zeros.
inline std::string finding_of(const Body& body, const char* device_name = "check") {
  const auto device = xl::Device::open(device_name);
  return finding_in(
      [&] { launch(device, body, device.buffer(std::vector<int>(cell_count)), 128); });
}

/// Checks that a finding names the kernel and each marked line, and holds `part`.
inline void check_finding(const std::string& finding, const std::string& part,
                          xl::Location where = xl::Location::current()) {
  xl::testing::check_mentions(finding, "kernel \"planted\" on check:", where);
  xl::testing::check_mentions(finding, part, where);
  for (const std::string& line : marked_lines) xl::testing::check_mentions(finding, line, where);
}

inline void check_found(const std::string& part, const Body& body,
                        xl::Location where = xl::Location::current()) {
  check_finding(finding_of(body), part, where);
}

inline void check_clean(const Body& body, xl::Location where = xl::Location::current()) {
  INFO("at ", xl::testing::file_and_line(where));
  CHECK_EQ(finding_of(body), "");
}

}  // namespace check_tests
