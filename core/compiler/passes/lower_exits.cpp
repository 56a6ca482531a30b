#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

bool is_far_jump(const ir::Statement& statement) {
  return statement.is_jump() && statement.target > 0;
}

/// A far jump sets a flag and leaves its own loop. After the loop, the flag repeats the jump, which
/// by then is one loop nearer.
class ExitLowerer : public Rewriter {
 public:
  explicit ExitLowerer(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {}

 private:
  /// Its kind, and the loop that it means, counted from the innermost.
  using Jump = std::pair<ir::Kind, std::uint32_t>;
  using Flags = std::map<Jump, std::uint32_t>;

  /// Declares a flag for each jump within `statement` that leaves more than the `loops` around it.
  void declare_flags(const ir::Statement& statement, std::uint32_t loops, Flags& flags) {
    if (statement.is_jump() && statement.target >= loops) {
      const auto [entry, is_new] = flags.try_emplace({statement.kind, statement.target - loops});
      if (is_new) entry->second = out.declare(out.integer(ir::Type::boolean, 0));
    }
    for (const ir::Region& region : statement.regions) {
      for (const ir::Statement& inner : region)
        declare_flags(inner, loops + (statement.is_loop() ? 1 : 0), flags);
    }
  }

  void jump(ir::Kind kind, std::uint32_t loop) {
    if (loop > 0) out.write(flags_.back().at({kind, loop - 1}), out.integer(ir::Type::boolean, 1));
    out.append({.kind = loop > 0 ? ir::Kind::break_loop : kind});
  }

  void rewrite(const ir::Statement& statement) override {
    if (is_far_jump(statement)) return jump(statement.kind, statement.target);
    if (!statement.is_loop()) return copy(statement);
    declare_flags(statement, 0, flags_.emplace_back());
    copy(statement);
    const Flags flags = std::move(flags_.back());
    flags_.pop_back();
    out.at(statement.where);
    for (const auto& flag : flags)
      out.if_then(out.read(flag.second), [&] { jump(flag.first.first, flag.first.second); });
  }

  /// Of each loop that is open.
  std::vector<Flags> flags_;
};

}  // namespace

ir::Function lower_exits(ir::Function function) {
  if (ir::any_statement(function.body, is_far_jump)) function = ExitLowerer(function).run();
  return function;
}

}  // namespace crosslane::passes
