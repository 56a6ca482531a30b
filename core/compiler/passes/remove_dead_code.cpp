#include "core/compiler/passes/passes.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

class DeadCodeRemover {
 public:
  explicit DeadCodeRemover(const ir::Function& function)
      : live_values_(function.values.size()), live_variables_(function.variables.size()) {}

  void run(ir::Region& body) {
    cut_after_jumps(body);
    // A variable that a loop reads early and writes late takes another round.
    while (changed_) {
      changed_ = false;
      mark(body);
    }
    sweep(body);
  }

 private:
  static void cut_after_jumps(ir::Region& region) {
    const auto jump = std::ranges::find_if(region, &ir::Statement::is_jump);
    if (jump != region.end()) region.erase(jump + 1, region.end());
    for (ir::Statement& statement : region)
      std::ranges::for_each(statement.regions, cut_after_jumps);
  }

  [[nodiscard]] bool is_live(const ir::Statement& statement) const {
    switch (statement.kind) {
      case ir::Kind::compute:
      case ir::Kind::read:
      case ir::Kind::load:
        return std::ranges::any_of(statement.results, [&](ir::Id id) { return live_values_[id]; });
      case ir::Kind::declare:
      case ir::Kind::write: return live_variables_[statement.target];
      case ir::Kind::branch:
      case ir::Kind::counted_loop:
        return std::ranges::any_of(statement.regions, [&](const ir::Region& region) {
          return std::ranges::any_of(region,
                                     [&](const ir::Statement& inner) { return is_live(inner); });
        });
      default: return true;
    }
  }

  void mark(const ir::Region& region) {
    // NOLINTNEXTLINE(modernize-loop-convert): older Clang cannot compile GCC's range views.
    for (auto statement = region.rbegin(); statement != region.rend(); ++statement) {
      for (const ir::Region& inner : statement->regions) mark(inner);
      if (!is_live(*statement)) continue;
      for (const ir::Id operand : statement->operands) live_values_[operand] = true;
      if (statement->kind == ir::Kind::read && !live_variables_[statement->target]) {
        live_variables_[statement->target] = true;
        changed_ = true;
      }
    }
  }

  void sweep(ir::Region& region) const {
    std::erase_if(region, [&](const ir::Statement& statement) { return !is_live(statement); });
    for (ir::Statement& statement : region) {
      for (ir::Region& inner : statement.regions) sweep(inner);
    }
  }

  std::vector<bool> live_values_;
  std::vector<bool> live_variables_;
  bool changed_ = true;
};

}  // namespace

ir::Function remove_dead_code(ir::Function function) {
  DeadCodeRemover(function).run(function.body);
  return function;
}

}  // namespace crosslane::passes
