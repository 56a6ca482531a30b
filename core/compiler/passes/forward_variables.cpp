#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class VariableForwarder : public Rewriter {
 public:
  explicit VariableForwarder(const ir::Function& input)
      : Rewriter(input), known_(input.variables.size()) {}

 private:
  void forget_written_in(const ir::Statement& statement) {
    for (const ir::Region& region : statement.regions) {
      ir::for_each_statement(region, [&](const ir::Statement& inner) {
        if (inner.kind == ir::Kind::write) known_[inner.target].reset();
      });
    }
  }

  void rewrite_region(const ir::Region& region) override {
    // Values from within a region mean nothing after it.
    const auto before = known_;
    Rewriter::rewrite_region(region);
    known_ = before;
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::read) {
      if (const std::optional<ir::Id> value = known_[statement.target])
        return define(statement, *value);
    }
    if (statement.is_loop()) forget_written_in(statement);
    copy(statement);
    forget_written_in(statement);
    if (statement.kind == ir::Kind::declare || statement.kind == ir::Kind::write) {
      known_[statement.target] = operand(statement, 0);
    } else if (statement.kind == ir::Kind::read) {
      known_[statement.target] = mapped(statement.results[0]);
    }
  }

  std::vector<std::optional<ir::Id>> known_;
};

}  // namespace

ir::Function forward_variables(const ir::Function& function) {
  return VariableForwarder(function).run();
}

}  // namespace crosslane::passes
