#pragma once

#include <cstdint>
#include <source_location>
#include <string>
#include <string_view>

namespace crosslane::ir {

/// A place in a source file of any language, with the place of the call that led there. It is one
/// pointer into a table that lasts as long as the process.
class Location {
 public:
  /// Unknown. So is any location with the line 0.
  Location() = default;
  Location(std::string_view file, std::uint32_t line, std::uint32_t column, Location caller);
  Location(std::string_view file, std::uint32_t line, std::uint32_t column = 0)
      : Location(file, line, column, {}) {}
  Location(const std::source_location& where)
      : Location(where.file_name(), where.line(), where.column()) {}

  [[nodiscard]] bool is_known() const { return entry_ != nullptr; }
  [[nodiscard]] std::string_view file() const;
  [[nodiscard]] std::uint32_t line() const;
  [[nodiscard]] std::uint32_t column() const;
  /// Unknown for a line of the kernel's own function.
  [[nodiscard]] Location caller() const;

  bool operator==(const Location&) const = default;

 private:
  struct Entry;
  const Entry* entry_ = nullptr;
};

/// "file:line", and then ", called from file:line" for each caller.
std::string to_string(Location where);

}  // namespace crosslane::ir
