#pragma once

#include "core/runtime/backend.hpp"

namespace crosslane::runtime {

inline constexpr std::string_view ir_target_name = "ir";

/// A target whose source is the IR's text, as traced for a typical GPU and before any lowering.
backend::Target ir_target(std::string_view architecture);

}  // namespace crosslane::runtime
