#include "core/compiler/ir/variance.hpp"
#include "core/compiler/passes/choices.hpp"
#include "core/compiler/passes/items/survey.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>
#include <utility>

namespace crosslane::passes {
namespace {

/// Where all threads of a group load the same, each would wait for the same misses of the cache.
/// Instead each loads for one turn, and all read the lot from shared memory.
class LoadStager : public Rewriter {
 public:
  LoadStager(const ir::Function& input, int turns)
      : Rewriter(input), variance_(ir::analyse_group(input)), turns_(turns) {}

 private:
  using Id = ir::Id;
  using Op = ir::Op;
  using Statements = std::vector<const ir::Statement*>;
  static constexpr ir::Type i32 = ir::Type::i32;

  /// Holds, turn after turn, what a loop's loads of one type give.
  struct Stage {
    std::uint32_t memory = 0;
    Statements loads;
  };

  [[nodiscard]] Statements common_statements(const ir::Statement& loop) const {
    Statements common = ahead_of_their_turn(in, loop);
    std::erase_if(common, [&](const ir::Statement* statement) {
      return !variance_.values[statement->results[0]].uniform();
    });
    return common;
  }

  /// Empty if the loop stays as it is.
  std::map<ir::Type, Stage> stages_for(const ir::Statement& loop) {
    if (!is_reached_by_all_ || !may_unroll(in, loop) ||
        in.facts(loop.operands[1]).max + turns_ > ir::highest(in.type(loop.results[0])))
      return {};
    std::map<ir::Type, Stage> stages;
    std::int64_t bytes = 0;
    for (const ir::Statement* load : common_statements(loop)) {
      if (load->kind != ir::Kind::load) continue;
      stages[in.accessed_type(*load)].loads.push_back(load);
      bytes += std::int64_t{turns_} * ir::size_of(in.accessed_type(*load));
    }
    if (bytes > bytes_left_) return {};
    bytes_left_ -= bytes;
    for (auto& [type, stage] : stages) {
      stage.memory = out.add_memory({.space = ir::Space::shared,
                                     .bytes = turns_ * std::ssize(stage.loads) * ir::size_of(type),
                                     .aligned = true});
    }
    return stages;
  }

  Id place_in(const Stage& stage, Id turn, std::size_t load) {
    const Id first = out.with_constant(Op::multiply, turn, std::ssize(stage.loads));
    return out.with_constant(Op::add, first, load);
  }

  Id open_loop(Id begin, Id end, std::int64_t step) {
    return out.open({.kind = ir::Kind::counted_loop,
                     .operands = {begin, end, out.integer(out.type(begin), step)}});
  }

  void run_in_stages(const ir::Statement& loop, const std::map<ir::Type, Stage>& stages) {
    const Id end = operand(loop, 1);
    const Id first = open_loop(operand(loop, 0), end, turns_);
    const ir::Type type = out.type(first);
    const Id left =
        out.convert(out.binary(Op::subtract, end, first), ir::unsigned_of_size(ir::size_of(type)));
    const Id count = out.convert(out.with_constant(Op::min, left, turns_), i32);
    const auto open_turns = [&](Id begin, int step) {
      const Id turn = open_loop(begin, count, step);
      define(loop, out.binary(Op::add, first, out.convert(turn, type)));
      return turn;
    };

    const Id own = open_turns(out.local_id(), in.group.value_or(ir::GroupShape{}).items());
    for (const ir::Statement* statement : common_statements(loop)) copy(*statement);
    for (const auto& [loaded, stage] : stages) {
      for (std::size_t k = 0; k < stage.loads.size(); ++k)
        out.store(stage.memory, place_in(stage, own, k), mapped(stage.loads[k]->results[0]));
    }
    out.close();
    out.append({.kind = ir::Kind::barrier});

    const Id turn = open_turns(out.integer(i32, 0), 1);
    for (const auto& [loaded, stage] : stages) {
      for (std::size_t k = 0; k < stage.loads.size(); ++k)
        staged_[stage.loads[k]] = out.load(stage.memory, place_in(stage, turn, k), loaded);
    }
    rewrite_region(loop.regions[0]);
    out.close();
    out.append({.kind = ir::Kind::barrier});
    out.close();
  }

  void rewrite(const ir::Statement& statement) override {
    if (const auto known = staged_.find(&statement); known != staged_.end())
      return define(statement, known->second);
    const bool was_reached_by_all = is_reached_by_all_;
    const bool exits = ir::contains(statement, ir::Kind::exit_kernel);
    is_reached_by_all_ =
        was_reached_by_all && !variance_.diverges(statement) && !(exits && statement.is_loop());
    if (const auto stages = stages_for(statement); !stages.empty()) {
      run_in_stages(statement, stages);
    } else {
      copy(statement);
    }
    is_reached_by_all_ = was_reached_by_all && !exits;
  }

  ir::Variance variance_;
  int turns_;
  std::int64_t bytes_left_ = most_staged_bytes;
  bool is_reached_by_all_ = true;
  std::map<const ir::Statement*, Id> staged_;
};

}  // namespace

ir::Function stage_loads(ir::Function function) {
  const int turns = chosen_count(function, Choice::staged_turns);
  if (turns == 1) return function;
  function = LoadStager(function, turns).run();
  if (ir::bytes_in(function, ir::Space::shared) == 0) choose(function, Choice::staged_turns, 1);
  return function;
}

}  // namespace crosslane::passes
