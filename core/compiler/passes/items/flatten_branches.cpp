#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <set>

namespace crosslane::passes {
namespace {

class BranchFlattener : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  [[nodiscard]] bool is_cheap(const ir::Statement& statement) const {
    switch (statement.kind) {
      case ir::Kind::compute:
        return !ir::is_float(in.type(statement.results[0])) && statement.op != ir::Op::divide &&
               statement.op != ir::Op::remainder;
      case ir::Kind::write: return !ir::is_float(in.variables[statement.target]);
      default: return statement.kind == ir::Kind::read || statement.kind == ir::Kind::branch;
    }
  }

  /// The variables that a branch assigns to, if it does little else.
  [[nodiscard]] std::optional<std::set<std::uint32_t>> assigned(const ir::Statement& branch) const {
    constexpr int most_statements = 12;
    std::set<std::uint32_t> variables;
    int statements = 0;
    const bool is_costly = ir::holds_within(branch, [&](const ir::Statement& statement) {
      if (statement.kind == ir::Kind::write) variables.insert(mapping.variables[statement.target]);
      return !is_cheap(statement) || ++statements > most_statements;
    });
    return is_costly ? std::nullopt : std::optional(variables);
  }

  void rewrite(const ir::Statement& statement) override {
    const auto is_declaration = [](const ir::Statement& s) { return s.kind == ir::Kind::declare; };
    if (statement.kind != ir::Kind::branch || ir::holds_within(statement, is_declaration))
      return copy(statement);
    const auto variables = assigned(statement);
    if (!variables) return copy(statement);
    std::map<std::uint32_t, ir::Id> before;
    std::map<std::uint32_t, ir::Id> if_true;
    for (const std::uint32_t variable : *variables) before[variable] = out.read(variable);
    rewrite_region(statement.regions[0]);
    for (const std::uint32_t variable : *variables) {
      if_true[variable] = out.read(variable);
      out.write(variable, before[variable]);
    }
    rewrite_region(statement.regions[1]);
    for (const std::uint32_t variable : *variables)
      out.write(variable, out.select(operand(statement, 0), if_true[variable], out.read(variable)));
  }
};

}  // namespace

ir::Function flatten_branches(const ir::Function& function) {
  return BranchFlattener(function).run();
}

}  // namespace crosslane::passes
