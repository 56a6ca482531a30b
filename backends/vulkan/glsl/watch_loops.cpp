#include "backends/vulkan/glsl/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::vulkan {
namespace {

/// A compiler assumes that a loop ends where it says so, and would drop a test of that. But the
/// turns never come back, so a trial loop afterwards tells as much.
class LoopWatcher : public passes::Rewriter {
 public:
  explicit LoopWatcher(const ir::Function& input)
      : Rewriter(input), watch_(out.add_memory({.argument = watch_argument})) {}

 private:
  ir::Id word(std::size_t number) { return out.integer(ir::Type::u32, number); }
  ir::Id field(std::size_t offset) {
    return out.integer(ir::Type::i32, offset / sizeof(std::uint32_t));
  }

  void rewrite_body() override {
    trial_turns_ = out.load(watch_, field(offsetof(Watch, trial_turns)), ir::Type::u32);
    Rewriter::rewrite_body();
  }

  void try_a_loop() {
    const std::uint32_t doubled = out.declare(word(1));
    out.open({.kind = ir::Kind::counted_loop, .operands = {word(0), trial_turns_, word(1)}});
    out.write(doubled, out.with_constant(ir::Op::multiply, out.read(doubled), 2));
    out.close();
    const ir::Id expected = word(std::size_t{1} << Watch{}.trial_turns);
    out.if_then(out.binary(ir::Op::not_equal, out.read(doubled), expected), [&] {
      out.store(watch_, field(offsetof(Watch, was_cut_short)), word(1));
      out.append({.kind = ir::Kind::exit_kernel});
    });
  }

  void rewrite(const ir::Statement& statement) override {
    if (statement.kind == ir::Kind::exit_kernel && depth_ > 0) try_a_loop();
    if (!statement.is_loop()) return copy(statement);
    ++depth_;
    copy(statement);
    if (--depth_ == 0) try_a_loop();
  }

  std::uint32_t watch_;
  ir::Id trial_turns_ = 0;
  int depth_ = 0;
};

}  // namespace

ir::Function watch_loops(const ir::Function& function) { return LoopWatcher(function).run(); }

}  // namespace crosslane::vulkan
