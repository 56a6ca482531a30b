#include "core/models/pipelines/engine.hpp"

#include "core/algorithms/host_tunable.hpp"
#include "core/runtime/recording_scope.hpp"
#include "core/runtime/views.hpp"

#include <algorithm>

namespace crosslane::detail::flow {
namespace {

/// Drivers end a kernel that loops for too long, so an item makes only so many firings a launch.
constexpr std::int64_t most_firings_in_turn = 1 << 15;

bool does_exact_math(const Device& device) {
  static const auto& probe =
      lasting(Kernel{"exact_math", [](Out<float> x) { x[0] = 1; }, {Math::exact}});
  try {
    device.launch(probe, 1, device.buffer<float>(1));
    return true;
  } catch (const UnavailableError&) {
    return false;
  }
}

}  // namespace

Engine::Engine(const Device& device, PartPointer part)
    : device_(device),
      part_(std::move(part)),
      plan_(make_plan(*part_)),
      bulk_(host_tunable(device, "pipeline", "bulk", 4096, 1, 1 << 30)) {
  const Graph& graph = plan_.graph;
  // A compiler fuses a product with a sum here and not there, as at the ends of a loop. Under exact
  // math it cannot, so no bit depends on where a chunk ends.
  make_kernels(device.options().math == Math::fast ? Math::fast : Math::exact);
  std::map<int, std::int64_t> histories{{graph.output_channel, 0}};
  for (const Actor& stage : plan_.network.actors) {
    for (const Read& read : stage.reads) {
      histories[read.channel] = std::max(histories[read.channel], read.lag);
      output_is_read_ = output_is_read_ || read.channel == graph.output_channel;
    }
  }
  for (const auto& [channel, history] : histories) {
    tapes_.try_emplace(channel, device, graph.channels[channel], history);
  }
  for (int node = 0; node < std::ssize(graph.nodes); ++node) {
    if (!graph.nodes[node].has_state()) continue;
    const Filter& filter = graph.nodes[node].filter->filter;
    states_[node] = {upload_items(device, filter.state, 1, filter.initial_state),
                     allocate_items(device, filter.state, 1)};
  }
  reset();
}

void Engine::make_kernels(Math math) {
  math_ = math;
  const Tracing tracing{math, device_.info().simulated};
  for (int stage = 0; stage < std::ssize(plan_.stages); ++stage) {
    stage_kernels_.insert_or_assign(stage, stage_kernel(plan_, stage, tracing));
  }
  for (int number = 0; number < std::ssize(plan_.network.components); ++number) {
    const Component& loop = plan_.network.components[number];
    if (!loop.is_loop || plan_.stages[loop.actors[0]].chains > 0) continue;
    if (plan_.width(loop) < bulk_ && plan_.fit_one_kernel(loop.actors)) {
      loop_kernels_.insert_or_assign(number, loop_kernel(plan_, loop, tracing));
    }
  }
}

void Engine::launch(const Queue& queue, const builder::Kernel& kernel, const LaunchSize& size,
                    const builder::Arguments& bindings) {
  try {
    builder::launch(queue, kernel, size, bindings);
  } catch (const UnavailableError&) {
    if (math_ == device_.options().math || does_exact_math(device_)) throw;
    // The program did not ask for exact math. This replaces `kernel`.
    make_kernels(device_.options().math);
    builder::launch(queue, kernel, size, bindings);
  }
}

void Engine::reset() {
  under_way_ = false;
  items_.assign(plan_.graph.channels.size(), 0);
  firings_.assign(plan_.stages.size(), 0);
  delivered_ = 0;
}

std::int64_t Engine::room(std::int64_t input_size) const {
  const bool is_size = input_size >= 0 && input_size < unbounded;
  return plan_.graph.output_size(input_size + (is_size ? items_[input_channel] : 0)) - delivered_;
}

std::int64_t Engine::memory_bytes() const {
  std::int64_t bytes = span_bytes(padding_);
  for (const auto& [channel, tape] : tapes_) bytes += tape.memory_bytes();
  for (const auto& [node, state] : states_) bytes += 2 * span_bytes(state.present);
  return bytes;
}

RawView Engine::enqueue(const Queue& queue, const RawView& output, const RawView& input,
                        bool last) {
  runtime::refuse_in_recording("run a pipeline, whose place in its input is kept on the host");
  const std::int64_t needed = room(input.size());
  if (output.size() < needed) {
    throw UsageError(
        fmt::format("pipeline: an input of {} needs room for {}, but the output has {}",
                    items_text(input.size()), needed, output.size()));
  }
  if (overlap(output, input)) throw UsageError("pipeline: the input and the output overlap");
  try {
    if (!under_way_) start(queue);
    const auto rest = [&](std::int64_t made) { return output.block({made, 0, 0}, needed - made); };
    const std::int64_t total = delivered_ + needed;
    const bool pads =
        last && plan_.network.items_from(items_[input_channel] +
                                         input.size())[plan_.graph.output_channel] < total;
    std::int64_t made = advance(queue, rest(0), input, last && !pads);
    if (pads) made += advance(queue, rest(made), padding(queue, total), true);
    if (last) reset();
    return output.block({0, 0, 0}, made);
  } catch (...) {
    reset();
    throw;
  }
}

void Engine::start(const Queue& queue) {
  for (auto& [channel, tape] : tapes_) tape.start(queue);
  for (const auto& [node, state] : states_) {
    queue.copy(AnyView(state.present), AnyView(state.initial));
  }
  under_way_ = true;
}

RawView Engine::padding(const Queue& queue, std::int64_t output_size) {
  std::int64_t count = 1;
  while (plan_.network.items_from(items_[input_channel] + count)[plan_.graph.output_channel] <
         output_size) {
    count *= 2;
  }
  const std::int64_t end = items_[input_channel];
  if (end == 0) return upload_items(device_, part_->input, count);
  if (padding_.size() < count) padding_ = allocate_items(device_, part_->input, count);
  const AnyView items(padding_);
  queue.copy(items.slice(0, 1), AnyView(tapes_.at(input_channel).view(queue, end - 1, end)));
  for (std::int64_t done = 1; done < count; done *= 2) {
    queue.copy(items.slice(done, done), items.slice(0, done));
  }
  return items.slice(0, count).raw();
}

std::int64_t Engine::advance(const Queue& queue, const RawView& output, const RawView& input,
                             bool last) {
  const Network& network = plan_.network;
  const int output_channel = plan_.graph.output_channel;
  chunk_first_ = items_[input_channel];
  tapes_.at(input_channel).borrow(input, chunk_first_);
  items_[input_channel] += input.size();

  Counts items = items_;
  Counts end = firings_;
  for (const Component& component : network.components) {
    network.settle(component, items, end);
    if (last || component.is_loop) continue;
    const int stage = component.actors[0];
    network.count_writes(stage, end[stage] = aligned_end(stage, end[stage]), items);
  }
  const std::int64_t pushed = items[output_channel] - delivered_;
  // A loop's kernel takes a channel's past and future as one view. The last component is the
  // writer.
  const bool writes_output =
      pushed <= output.size() &&
      !(output_is_read_ && loop_kernels_.contains(static_cast<int>(network.components.size()) - 1));
  for (auto& [channel, tape] : tapes_) {
    if (channel == output_channel && writes_output) {
      tape.borrow(output.block({0, 0, 0}, pushed), delivered_);
    } else if (channel != input_channel) {
      tape.extend(queue, items[channel]);
    }
  }

  for (int component = 0; component < std::ssize(network.components); ++component) {
    run_component(queue, component, end);
  }

  const std::int64_t made = std::min(pushed, output.size());
  if (!writes_output) {
    queue.copy(AnyView(output.block({0, 0, 0}, made)),
               AnyView(tapes_.at(output_channel).view(queue, delivered_, delivered_ + made)));
  }
  delivered_ += made;
  if (!last) drop_what_was_read();
  tapes_.at(input_channel).end_loan(queue, !last);
  tapes_.at(output_channel).end_loan(queue, !last && output_is_read_);
  return made;
}

void Engine::drop_what_was_read() {
  Counts needed = items_;
  needed[plan_.graph.output_channel] = delivered_;
  --needed[input_channel];  // For the padding.
  for (std::size_t stage = 0; stage < firings_.size(); ++stage) {
    for (const Read& read : plan_.network.actors[stage].reads) {
      needed[read.channel] = std::min(needed[read.channel], view_start(read, firings_[stage]));
    }
  }
  for (auto& [channel, tape] : tapes_) tape.drop_before(needed[channel]);
}

std::int64_t Engine::aligned_end(int stage, std::int64_t end) const {
  return align_down(end) - firings_[stage] >= bulk_ ? align_down(end) : end;
}

void Engine::run_component(const Queue& queue, int component, const Counts& end) {
  const Component& members = plan_.network.components[component];
  const int stage = members.actors[0];
  if (!members.is_loop) return run_stage(queue, stage, end[stage]);
  if (plan_.stages[stage].chains > 0) return run_chains(queue, stage, end[stage]);
  if (loop_kernels_.contains(component)) return launch_loop(queue, component, end);
  run_rounds(queue, members, end);
}

void Engine::run_stage(const Queue& queue, int stage, std::int64_t end) {
  const auto launch_up_to = [&](std::int64_t firings) {
    if (!plan_.stages[stage].has_state) launch_stage(queue, stage, firings - firings_[stage], 1);
    while (firings_[stage] < firings) {
      launch_stage(queue, stage, 1, std::min(firings - firings_[stage], most_firings_in_turn));
    }
  };
  // Firings that need items of an earlier chunk go first, so that the rest read this one in place.
  // A GPU copies a few million items in less time than that launch takes.
  const std::int64_t worth_it = device_.info().shares_host_memory ? bulk_ : 512 * bulk_;
  for (const Read& read : plan_.network.actors[stage].reads) {
    if (read.channel != input_channel) continue;
    const std::int64_t missing = chunk_first_ - view_start(read, firings_[stage]);
    const std::int64_t seam = align_up(firings_[stage] + (missing + read.pop - 1) / read.pop);
    if (missing > 0 && end - seam >= worth_it) launch_up_to(seam);
  }
  launch_up_to(end);
}

void Engine::run_chains(const Queue& queue, int stage, std::int64_t end) {
  const std::int64_t chains = plan_.stages[stage].chains;
  // A chain strides through memory, which a CPU's cache follows for only so many turns.
  const std::int64_t most_turns =
      device_.traits().vector_bytes > 0
          ? std::clamp<std::int64_t>(32 * bulk_ / chains, 1, most_firings_in_turn)
          : most_firings_in_turn;
  while (end - firings_[stage] >= chains) {
    launch_stage(queue, stage, chains, std::min((end - firings_[stage]) / chains, most_turns));
  }
  launch_stage(queue, stage, end - firings_[stage], 1);
}

void Engine::run_rounds(const Queue& queue, const Component& loop, const Counts& end) {
  while (
      std::ranges::any_of(loop.actors, [&](int stage) { return firings_[stage] < end[stage]; })) {
    for (const int stage : loop.actors) {
      const std::int64_t ready = plan_.network.ready(stage, items_);
      run_stage(queue, stage, ready >= end[stage] ? end[stage] : aligned_end(stage, ready));
    }
  }
}

void Engine::launch_stage(const Queue& queue, int stage, std::int64_t items, std::int64_t each) {
  const std::int64_t first = firings_[stage];
  const std::int64_t end = first + items * each;
  if (end == first) return;
  const Actor& actor = plan_.network.actors[stage];
  builder::Arguments bindings{.scalars = {builder::literal(each)}};
  for (const Read& read : actor.reads) {
    std::int64_t last = (end - 1) * read.pop + read.peek - read.lag;
    // A chain has its own later items in registers.
    if (plan_.network.writers[read.channel] == stage) last = std::min(last, first * read.pop);
    bindings.buffers.push_back(tapes_.at(read.channel).view(queue, view_start(read, first), last));
  }
  for (const Write& write : actor.writes) {
    bindings.buffers.push_back(
        tapes_.at(write.channel).view(queue, first * write.push, end * write.push));
  }
  bind_states(stage, bindings);
  launch(queue, stage_kernels_.at(stage), items, bindings);
  count_firings(stage, end);
}

void Engine::launch_loop(const Queue& queue, int component, const Counts& end) {
  const Component& loop = plan_.network.components[component];
  if (std::ranges::all_of(loop.actors, [&](int stage) { return firings_[stage] == end[stage]; })) {
    return;
  }
  Counts from(items_.size(), unbounded);
  Counts to(items_.size(), -unbounded);
  const auto cover = [&](int channel, std::int64_t first, std::int64_t last) {
    from[channel] = std::min(from[channel], first);
    to[channel] = std::max({to[channel], first, last});
  };
  for (const int stage : loop.actors) {
    for (const Read& read : plan_.network.actors[stage].reads) {
      const std::int64_t last = (end[stage] - 1) * read.pop + read.peek - read.lag;
      cover(read.channel, view_start(read, firings_[stage]),
            end[stage] > firings_[stage] ? last : -unbounded);
    }
    for (const Write& write : plan_.network.actors[stage].writes) {
      cover(write.channel, firings_[stage] * write.push, end[stage] * write.push);
    }
  }
  builder::Arguments bindings;
  for (const int channel : plan_.channels_of(loop.actors)) {
    bindings.buffers.push_back(tapes_.at(channel).view(queue, from[channel], to[channel]));
  }
  for (const int stage : loop.actors) {
    const std::int64_t first = firings_[stage];
    bind_states(stage, bindings);
    bindings.scalars.push_back(builder::literal(end[stage] - first));
    for (const Read& read : plan_.network.actors[stage].reads) {
      bindings.scalars.push_back(builder::literal(first * read.pop - from[read.channel]));
    }
    for (const Write& write : plan_.network.actors[stage].writes) {
      bindings.scalars.push_back(builder::literal(first * write.push - from[write.channel]));
    }
  }
  launch(queue, loop_kernels_.at(component), Groups{1}, bindings);
  for (const int stage : loop.actors) count_firings(stage, end[stage]);
}

void Engine::bind_states(int stage, builder::Arguments& bindings) const {
  if (!plan_.stages[stage].has_state) return;
  for (const int node : plan_.stages[stage].nodes) {
    bindings.buffers.push_back(states_.at(node).present);
  }
}

void Engine::count_firings(int stage, std::int64_t firings) {
  plan_.network.count_writes(stage, firings_[stage] = firings, items_);
}

std::shared_ptr<Engine> make_engine(const Device& device, PartPointer part) {
  return std::make_shared<Engine>(device, std::move(part));
}

RawView enqueue(Engine& engine, const Queue& queue, const RawView& output, const RawView& input,
                bool last) {
  return engine.enqueue(queue, output, input, last);
}

std::int64_t room(const Engine& engine, std::int64_t input_size) { return engine.room(input_size); }

void reset(Engine& engine) { engine.reset(); }

std::int64_t memory_bytes(const Engine& engine) { return engine.memory_bytes(); }

}  // namespace crosslane::detail::flow
