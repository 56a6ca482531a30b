#include "backends/vulkan/glsl/passes.hpp"
#include "core/compiler/ir/kernel_error.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::vulkan {
namespace {

/// Mesa follows 80 levels, of which the shader's own code takes a few.
constexpr int deepest_level = 72;

void limit_region(const ir::Region& region, int level) {
  for (const ir::Statement& statement : region) {
    if (statement.regions.empty()) continue;
    if (level >= deepest_level) {
      throw UnavailableError(fmt::format(
          "{}: Mesa's CPU device follows {} levels of branches and loops, and each earlier loop or "
          "early exit counts as one; use the backend openmp",
          ir::to_string(statement.where), deepest_level));
    }
    for (const ir::Region& inner : statement.regions) limit_region(inner, level + 1);
    // Mesa puts all that follows a jump into a branch.
    if (ir::jumps_out(statement) || ir::contains(statement, ir::Kind::exit_kernel)) ++level;
  }
}

}  // namespace

void limit_nesting(const ir::Function& function) { limit_region(function.body, 0); }

}  // namespace crosslane::vulkan
