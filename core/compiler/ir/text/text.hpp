#pragma once

// The IR as text. docs/internals/ir.md describes the form.

#include "core/compiler/ir/function.hpp"

namespace crosslane::ir {

enum class Locations : std::uint8_t { shown, hidden };

/// Values are numbered as they appear, so functions that differ only in their Ids print alike.
std::string print(const Function& function, Locations locations = Locations::shown);

/// One kernel, without flaws. Throws `UsageError` with `source`, the line and the cause.
Function parse(std::string_view text, std::string_view source);

}  // namespace crosslane::ir
