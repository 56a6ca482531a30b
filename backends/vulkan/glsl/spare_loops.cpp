#include "backends/vulkan/glsl/passes.hpp"

#include <algorithm>

namespace crosslane::vulkan {
namespace {

void forbid_unrolling(ir::Region& region) {
  for (ir::Statement& statement : region) {
    if (statement.kind == ir::Kind::counted_loop &&
        (std::ranges::any_of(statement.regions[0], ir::jumps_out) ||
         ir::contains(statement, ir::Kind::exit_kernel))) {
      statement.unroll = 1;
    }
    for (ir::Region& inner : statement.regions) forbid_unrolling(inner);
  }
}

}  // namespace

ir::Function spare_loops(ir::Function function) {
  forbid_unrolling(function.body);
  return function;
}

}  // namespace crosslane::vulkan
