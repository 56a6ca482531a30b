#pragma once

#include <crosslane/location.hpp>

#include <cstdint>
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
  Location(const crosslane::Location& where)
      : Location(where.file_name(), where.line(), where.column()) {}

  [[nodiscard]] bool is_known() const { return entry_ != nullptr; }
  [[nodiscard]] std::string_view file() const;
  [[nodiscard]] std::uint32_t line() const;
  [[nodiscard]] std::uint32_t column() const;
  /// Unknown for a line of the kernel's own function.
  [[nodiscard]] Location caller() const;

  enum class Author : std::uint8_t { user, crosslane, standard_library };
  [[nodiscard]] Author author() const;
  /// The innermost line of the user's among this one and its callers, or else the outermost.
  [[nodiscard]] Location blamed() const;

  bool operator==(const Location&) const = default;

 private:
  struct Entry;
  const Entry* entry_ = nullptr;
};

/// The calls that this thread is in. A kernel serves many calls, so its lines do not hold these.
const detail::HostCall*& innermost_host_call();

/// "file:line" of the innermost line of the user's that led to `where`, host calls included.
std::string to_string(Location where);

/// That line and the reason; then the library's line within, and the user's other callers.
std::string explain(Location where, std::string_view reason);

}  // namespace crosslane::ir
