#pragma once

#include <concepts>
#include <cstdint>
#include <source_location>
#include <string_view>

namespace crosslane {

/// A line of a source file. A parameter that defaults to `current()` gets the line of the call.
class Location {
 public:
  /// Unknown. In a kernel it stands for the last line that was known.
  constexpr Location() = default;

  constexpr Location(const std::source_location& place)
      : file_(place.file_name()), line_(place.line()), column_(place.column()) {}

  /// A line, from 1, of a file in any language. The name is copied.
  // A template, so that a list such as `{0, 1}` is not taken for a null pointer and a line.
  template <std::convertible_to<std::string_view> Name>
  Location(const Name& file, std::uint32_t line, std::uint32_t column = 0)
      : file_(lasting_copy(file)), line_(line), column_(column) {}

  static constexpr Location current(std::source_location place = std::source_location::current()) {
    return place;
  }

  [[nodiscard]] constexpr const char* file_name() const { return file_; }
  [[nodiscard]] constexpr std::uint32_t line() const { return line_; }
  [[nodiscard]] constexpr std::uint32_t column() const { return column_; }

 private:
  static const char* lasting_copy(std::string_view file);

  const char* file_ = "";
  std::uint32_t line_ = 0;
  std::uint32_t column_ = 0;
};

namespace detail {

/// A call into the library that is under way on the host.
struct HostCall {
  Location where;
  const HostCall* outer = nullptr;
};

}  // namespace detail
}  // namespace crosslane
