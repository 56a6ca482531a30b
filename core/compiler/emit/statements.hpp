#pragma once

#include "core/compiler/emit/expressions.hpp"
#include "core/compiler/emit/writer.hpp"

#include <functional>

namespace crosslane::emit {

/// Writes what an access touches, as the operand of an assignment or of an atomic operation: an
/// element, or a vector of them if there are several.
using PlaceOf = std::function<std::string(const ir::Statement& access)>;

/// How many elements an access touches.
std::size_t elements_of(const ir::Statement& access);

/// The name of `count` values of a type.
std::string vector_type(const ThreadDialect& dialect, ir::Type type, std::size_t count);

/// Prints the body of a kernel whose items are threads. The caller declares its memories.
void print_statements(const ir::Function& function, const ThreadDialect& dialect,
                      const Expressions& names, const PlaceOf& place_of, Writer& out);

}  // namespace crosslane::emit
