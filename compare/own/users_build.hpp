#pragma once

#include <crosslane/compare.hpp>

#include "compare/measure/machine.hpp"

namespace crosslane::own {

/// How the running program was compiled: by the options that its compiler has recorded in it, as
/// the CMake target asks, and by what the file with `main` knows of itself.
[[nodiscard]] tool::SerialBuild users_build(const detail::CallerBuild& of_main);

}  // namespace crosslane::own
