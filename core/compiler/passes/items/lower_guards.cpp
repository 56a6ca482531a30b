#include "core/compiler/passes/passes.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

/// Each guard adds a level, and some drivers take few.
constexpr int most_nested_guards = 8;

bool ends_with(const ir::Region& region, ir::Kind jump) {
  return !region.empty() && region.back().kind == jump;
}

/// `jump` leads to where `region` ends.
void nest_after_guards(ir::Region& region, ir::Kind jump, int depth) {
  if (ends_with(region, jump)) region.pop_back();
  if (region.empty() || depth == most_nested_guards) return;
  const auto is_guard = [&](const ir::Statement& statement) {
    return statement.kind == ir::Kind::branch &&
           (ends_with(statement.regions[0], jump) || ends_with(statement.regions[1], jump));
  };
  const auto guard = std::find_if(region.begin(), region.end() - 1, is_guard);
  if (guard->kind != ir::Kind::branch) return;
  ir::Region& goes_on = guard->regions[ends_with(guard->regions[0], jump) ? 1 : 0];
  if (goes_on.empty() || !goes_on.back().is_jump())
    std::move(guard + 1, region.end(), std::back_inserter(goes_on));
  region.erase(guard + 1, region.end());
  for (ir::Region& arm : region.back().regions) nest_after_guards(arm, jump, depth + 1);
}

void lower_guards_of_loops(ir::Region& region) {
  for (ir::Statement& statement : region) {
    if (statement.is_loop()) nest_after_guards(statement.regions[0], ir::Kind::continue_loop, 0);
    std::ranges::for_each(statement.regions, lower_guards_of_loops);
  }
}

}  // namespace

ir::Function lower_guards(ir::Function function) {
  nest_after_guards(function.body, ir::Kind::exit_kernel, 0);
  lower_guards_of_loops(function.body);
  return function;
}

}  // namespace crosslane::passes
