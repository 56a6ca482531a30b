#pragma once

// `print` and `check` become ordinary atomics and stores into a buffer of 32-bit words, which the
// host formats after the launch. So they work on every backend, and no text reaches a compiler.

#include "core/compiler/ir/location.hpp"
#include "core/compiler/ir/type.hpp"

#include <span>
#include <string>
#include <vector>

namespace crosslane::trace {

struct MessageFormat {
  std::string text;
  std::vector<ir::Type> types;
  ir::Location where;
  bool is_check = false;
};

/// The size of the buffer that a kernel with these messages needs. It must start as zeros.
std::size_t message_words(std::span<const MessageFormat> formats);

/// Writes what was printed to standard output, then throws `KernelError` if a check failed.
void deliver_messages(std::span<const MessageFormat> formats, std::span<const std::uint32_t> words);

}  // namespace crosslane::trace
