// The kernel language makes neither far jumps nor chosen memories, so the random kernels lack them.

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/ir/text/text.hpp"
#include "core/compiler/passes/pipeline.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <random>
#include <utility>

namespace crosslane::passes {
namespace {

/// Loops, jumps, and accesses that pick their memory by a number which each step stirs.
std::string random_block(std::mt19937& dice, unsigned loops, int& names) {
  std::string text;
  for (int k = 0; k < 3; ++k) {
    text += fmt::format(
        "old{0} = read state\nnew{0} = multiply old{0}, 75\nnext{0} = remainder new{0}, 65537\n"
        "write state, next{0}\npick{0} = remainder next{0}, 3\nis{0} = equal pick{0}, 0\n"
        "x{0} = load i32 a|b|c[0] choice pick{0}\ny{0} = add x{0}, {0}\n"
        "store i32 c|a|b[0] choice pick{0}, y{0}\n",
        ++names);
    if (loops > 0 && dice() % 2 == 0) {
      const char* const jump = dice() % 2 == 0 ? "break" : "continue";
      text += fmt::format("if is{} {{\n{} {}\n}}\n", names, jump, 1 + dice() % loops);
    } else if (loops < 4) {
      text += fmt::format("for i{} = 0 to 3 {{\n", names);
      text += random_block(dice, loops + 1, names) + "}\n";
    }
  }
  return text;
}

/// Runs such a kernel, and notes each store's memory and value.
class Walker {
 public:
  explicit Walker(const ir::Function& function) : function_(function) {
    for (const ir::ValueInfo& value : function.values) values_.push_back(value.payload);
    run(function.body);
  }

  std::vector<std::pair<std::uint32_t, ir::Bits>> stores;

 private:
  [[nodiscard]] std::uint32_t memory_of(const ir::Statement& access) const {
    const ir::Bits choice = access.alternatives.empty() ? 0 : values_[access.address().back()];
    return choice == 0 ? access.target : access.alternatives[choice - 1];
  }

  void run_loop(const ir::Statement& loop) {
    for (ir::Bits turn = 0; turn < values_[loop.operands[1]]; ++turn) {
      run(loop.regions[0]);
      if (!jump_) continue;
      if (jump_->target-- > 0) return;
      if (std::exchange(jump_, std::nullopt)->kind == ir::Kind::break_loop) return;
    }
  }

  void run(const ir::Statement& step) {
    std::array<ir::Bits, 3> given{};
    std::ranges::transform(step.operands, given.begin(), [&](ir::Id id) { return values_[id]; });
    switch (step.kind) {
      case ir::Kind::compute:
        values_[step.results[0]] = ir::evaluate(step.op, function_.type(step.results[0]),
                                                function_.type(step.operands[0]), given);
        break;
      case ir::Kind::declare:
      case ir::Kind::write: variables_[step.target] = given[0]; break;
      case ir::Kind::read: values_[step.results[0]] = variables_[step.target]; break;
      case ir::Kind::load: values_[step.results[0]] = memories_[memory_of(step)]; break;
      case ir::Kind::store:
        stores.emplace_back(memory_of(step),
                            memories_[memory_of(step)] = values_[step.operands.back()]);
        break;
      case ir::Kind::branch: run(step.regions[given[0] != 0 ? 0 : 1]); break;
      case ir::Kind::counted_loop: run_loop(step); break;
      default: jump_ = step;
    }
  }

  void run(const ir::Region& region) {
    for (auto step = region.begin(); step != region.end() && !jump_; ++step) run(*step);
  }

  const ir::Function& function_;
  std::vector<ir::Bits> values_;
  std::map<std::uint32_t, ir::Bits> variables_, memories_;
  std::optional<ir::Statement> jump_;
};

TEST_CASE("lowering far jumps and chosen memories keeps what random kernels store") {
  const auto is_unlowered = [](const ir::Statement& statement) {
    return (statement.is_jump() && statement.target > 0) || !statement.alternatives.empty();
  };
  for (unsigned seed = 1; seed <= 30; ++seed) {
    INFO("seed ", seed);
    std::mt19937 dice(seed);
    int names = 0;
    const ir::Function before =
        ir::parse("kernel k\nbuffer a\nbuffer b\nbuffer c\nvar state = 1:i32\n" +
                      random_block(dice, 0, names),
                  "random");
    const ir::Function after = run(after_tracing({}, Math::standard), before);
    CHECK(!ir::any_statement(after.body, is_unlowered));
    CHECK(Walker(before).stores.size() > 3);
    CHECK((Walker(before).stores == Walker(after).stores));
  }
}

}  // namespace
}  // namespace crosslane::passes
