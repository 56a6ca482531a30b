#pragma once

#include <crosslane/value.hpp>

#include <string_view>

namespace crosslane {

/// Text with a `{}` for each value, as for `std::format`.
struct Message {
  template <std::convertible_to<std::string_view> Text>
  Message(const Text& format, Location location = Location::current())
      : text(format), where(location) {}

  std::string_view text;
  Location where;
};

/// Writes a line to standard output for each item that gets here. A launch of a kernel that
/// prints waits for the kernel to end.
template <TracedScalar... X>
void print(Message message, const X&... values) {
  const std::array<builder::Value, sizeof...(X)> handles{values.handle(message.where)...};
  builder::print(message.text, handles, message.where);
}

/// Makes the launch throw a `UsageError` with this message if `condition` fails in any item. The
/// item itself goes on. A launch of a kernel with checks waits for the kernel to end.
template <TracedScalar... X>
void check(detail::Operand<bool> condition, Message message, const X&... values) {
  const std::array<builder::Value, sizeof...(X)> handles{values.handle(message.where)...};
  builder::check(condition.handle, message.text, handles, message.where);
}

}  // namespace crosslane
