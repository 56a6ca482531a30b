// The kernels of a plan.

#include "core/models/pipelines/kernels.hpp"

#include "core/algorithms/record_variable.hpp"
#include "core/models/pipelines/firing.hpp"

#include <crosslane/group.hpp>
#include <crosslane/math.hpp>

#include <algorithm>
#include <bit>
#include <map>

namespace crosslane::detail::flow {
namespace {

using Items = std::vector<Item>;
using Windows = std::map<int, Window>;

Index declare_number() { return Index(builder::scalar_parameter(Type::i64)); }

/// Traces firings of one stage.
class StageTracer {
 public:
  StageTracer(const Plan& plan, int stage, bool checks_peeks)
      : plan_(plan),
        stage_(plan.stages[stage]),
        actor_(plan.network.actors[stage]),
        checks_peeks_(checks_peeks) {}

  void declare_states() {
    for (const int node : stage_.nodes) {
      if (!stage_.has_state) continue;
      states_.emplace(
          node, declare_view(plan_.graph.nodes[node].filter->filter.state, Access::read_write));
    }
  }

  /// Firing `first`, and `count - 1` more that each depend on the one before.
  void fire_in_turn(const Index& first, const Index& count) {
    const std::int64_t step = std::max<std::int64_t>(stage_.chains, 1);
    for (const auto& [node, state] : states_)
      state_variables_[node] = RecordVariable(state.load(0));
    for (const Read& read : actor_.reads) {
      if (stage_.chains == 0 || !writes.contains(read.channel)) continue;
      for (std::int64_t k = 0; k < read.pop; ++k) {
        const Item earlier = reads.at(read.channel).load(first * read.pop + (k - read.lag));
        carried_[read.channel].emplace_back(earlier);
      }
    }
    // Unrolled, the loads of several firings are under way at once.
    const int unroll = static_cast<int>(std::clamp<std::int64_t>(512 / stage_.statements, 1, 16));
    for (const Index turn : range(count).unroll(unroll)) fire(first + turn * step);
    for (const auto& [node, state] : states_) state.store(0, state_variables_[node].read());
  }

  void fire(const Index& firing) {
    Windows inputs;
    for (const Read& read : actor_.reads) {
      inputs.emplace(read.channel, at(reads.at(read.channel), firing * read.pop));
    }
    if (const int node = stage_.nodes[0]; plan_.graph.nodes[node].routes_in_loops()) {
      return route_in_loops(plan_.graph.network.actors[node], inputs, firing);
    }
    std::map<int, Items> earlier;
    for (const auto& [channel, variables] : carried_) {
      for (const RecordVariable& item : variables) earlier[channel].push_back(item.read());
    }
    std::map<int, Items> pushed;
    for (const int node : stage_.nodes) {
      std::vector<Window> windows;
      for (const Read& read : plan_.graph.network.actors[node].reads) {
        if (plan_.in_registers(node, read)) {
          windows.push_back({.registers = pushed.at(read.channel)});
        } else if (earlier.contains(read.channel)) {
          windows.push_back({.registers = earlier.at(read.channel)});
        } else {
          windows.push_back(inputs.at(read.channel).from(-read.lag));
        }
      }
      for (std::int64_t k = 0; k < plan_.firings_within(node); ++k) {
        fire_node(node, windows, k, pushed);
      }
    }
    for (const Write& write : actor_.writes) {
      const Window output = at(writes.at(write.channel), firing * write.push);
      const Items& items = pushed.at(write.channel);
      for (std::int64_t k = 0; k < write.push; ++k) {
        output.store(k, items[k]);
        if (carried_.contains(write.channel)) carried_[write.channel][k].write(items[k]);
      }
    }
  }

  /// By channel. Each starts at item number `rate * the launch's first firing`.
  Windows reads, writes;

 private:
  static Window at(const Window& window, const Index& place) {
    return {window.type, window.memory, window.first + place};
  }

  void fire_node(int node, const std::vector<Window>& inputs, std::int64_t firing,
                 std::map<int, Items>& pushed) {
    const Actor& actor = plan_.graph.network.actors[node];
    Items items;
    if (const Part* part = plan_.graph.nodes[node].filter) {
      const RecordVariable& variables = state_variables_[node];
      Item state = variables.read();
      items = trace_firing(part->filter, inputs[0].from(firing * part->filter.pop), state,
                           checks_peeks_);
      variables.write(state);
    } else {
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::int64_t pop = actor.reads[i].pop;
        for (std::int64_t k = 0; k < pop; ++k) items.push_back(inputs[i].load(firing * pop + k));
      }
    }
    auto next = items.begin();
    for (const Write& write : actor.writes) {
      Items& channel = pushed[write.channel];
      channel.insert(channel.end(), next, next + write.push);
      next += write.push;
    }
  }

  /// For a router whose turns are too long to unroll, and which is alone in its stage.
  void route_in_loops(const Actor& router, const Windows& inputs, const Index& firing) const {
    std::int64_t read_start = 0;
    for (const Read& read : router.reads) {
      std::int64_t write_start = 0;
      for (const Write& write : router.writes) {
        const Window from = inputs.at(read.channel).from(write_start - read.lag);
        const Window to = at(writes.at(write.channel), firing * write.push + read_start);
        for (const Index k : range(std::min(read.pop, write.push))) to.store(k, from.load(k));
        write_start += write.push;
      }
      read_start += read.pop;
    }
  }

  const Plan& plan_;
  const Stage& stage_;
  const Actor& actor_;
  bool checks_peeks_;
  /// By node.
  Windows states_;
  std::map<int, RecordVariable> state_variables_;
  /// By channel: variables with what the last firing of this chain pushed.
  std::map<int, std::vector<RecordVariable>> carried_;
};

void trace_stage(const Plan& plan, int stage, bool checks_peeks) {
  StageTracer tracer(plan, stage, checks_peeks);
  const Actor& actor = plan.network.actors[stage];
  for (const Read& read : actor.reads) {
    const Window view = declare_view(*plan.graph.channels[read.channel].type, Access::read);
    tracer.reads.emplace(read.channel, view.from(-view_start(read, 0)));
  }
  for (const Write& write : actor.writes) {
    tracer.writes.emplace(write.channel,
                          declare_view(*plan.graph.channels[write.channel].type, Access::write));
  }
  tracer.declare_states();
  const Index count = declare_number();
  if (plan.stages[stage].has_state) {
    tracer.fire_in_turn(0, count);
  } else if (plan.stages[stage].chains > 0) {
    tracer.fire_in_turn(item(), count);
  } else {
    tracer.fire(item());
  }
}

/// The schedule of a loop, on the device: in each round each stage fires as often as it can.
class LoopTracer {
 public:
  LoopTracer(const Plan& plan, const Component& loop, bool checks_peeks) : plan_(plan) {
    Windows views;
    for (const int channel : plan.channels_of(loop.actors)) {
      const bool written = std::ranges::binary_search(loop.actors, plan.network.writers[channel]);
      views.emplace(channel, declare_view(*plan.graph.channels[channel].type,
                                          written ? Access::read_write : Access::read));
    }
    for (const int stage : loop.actors) {
      StageTracer& tracer = tracers_.try_emplace(stage, plan, stage, checks_peeks).first->second;
      tracer.declare_states();
      counts_.emplace(stage, declare_number());
      done_.try_emplace(stage);
      const auto placed = [&](int channel) {
        return Window{views.at(channel).type, views.at(channel).memory, declare_number()};
      };
      const Actor& actor = plan.network.actors[stage];
      for (const Read& read : actor.reads) tracer.reads.emplace(read.channel, placed(read.channel));
      for (const Write& write : actor.writes) {
        tracer.writes.emplace(write.channel, placed(write.channel));
      }
    }
  }

  void trace(const Group& group) {
    loop([&] {
      Var<bool> moved = false;
      for (auto& [stage, done] : done_) {
        const Index end = ready(stage);
        fire(stage, group, done, end);
        moved |= end > done;
        done = end;
        group.barrier();
      }
      if_(!moved, [] { break_(); });
    });
  }

 private:
  [[nodiscard]] Index ready(int stage) const {
    Index end = counts_.at(stage);
    for (const Read& read : plan_.network.actors[stage].reads) {
      const int writer = plan_.network.writers[read.channel];
      if (!tracers_.contains(writer)) continue;
      const auto& writes = plan_.network.actors[writer].writes;
      const Index written =
          tracers_.at(writer).writes.at(read.channel).first +
          done_.at(writer) * std::ranges::find(writes, read.channel, &Write::channel)->push;
      const Index first = tracers_.at(stage).reads.at(read.channel).first;
      end = min(end, max(written - first + (read.lag - read.peek + read.pop), Index(0)) / read.pop);
    }
    return end;
  }

  void fire(int stage, const Group& group, const Index& begin, const Index& end) {
    StageTracer& tracer = tracers_.at(stage);
    if (plan_.stages[stage].has_state) {
      if_(group.item() == 0, [&] { tracer.fire_in_turn(begin, end - begin); });
      return;
    }
    for (const Index first : range(begin, end, group.size())) {
      const Index firing = first + group.item();
      if_(firing < end, [&] { tracer.fire(firing); });
    }
  }

  const Plan& plan_;
  /// By stage.
  std::map<int, StageTracer> tracers_;
  std::map<int, Index> counts_;
  std::map<int, Var<std::int64_t>> done_;
};

}  // namespace

builder::Kernel stage_kernel(const Plan& plan, int stage, Tracing tracing) {
  return {plan.stages[stage].name,
          [&plan, stage, tracing](std::string_view /*fixed*/) {
            trace_stage(plan, stage, tracing.checks_peeks);
          },
          {tracing.math}};
}

builder::Kernel loop_kernel(const Plan& plan, const Component& loop, Tracing tracing) {
  std::string name;
  for (const int stage : loop.actors) {
    name.append(name.empty() ? "" : "+").append(plan.stages[stage].name);
  }
  const auto trace = [&plan, &loop, tracing](std::string_view /*fixed*/) {
    LoopTracer tracer(plan, loop, tracing.checks_peeks);
    const std::int64_t most = std::min(512, traits().max_group_size);
    const auto width = std::bit_ceil<std::uint64_t>(plan.width(loop));
    tracer.trace(Group(static_cast<int>(std::min<std::int64_t>(width, most))));
  };
  return {name, trace, {tracing.math}};
}

}  // namespace crosslane::detail::flow
