#pragma once

#include "core/compiler/ir/text/names.hpp"

namespace crosslane::ir::text {

/// Reads the lines before the first statement.
Signature parse_declarations(Reader& reader, Names& names);

}  // namespace crosslane::ir::text
