// Puts pipelines together, and refuses those that cannot run.

#include "core/models/pipelines/part.hpp"

#include "core/models/pipelines/firing.hpp"
#include "core/models/pipelines/graph.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace crosslane::detail::flow {
namespace {

constexpr std::int64_t longest_delay = std::int64_t{1} << 40;

void collect_names(const Part& part, std::vector<std::string>& names) {
  if (part.kind == Part::Kind::filter) {
    const std::string name = fmt::format("\"{}\"", part.filter.name);
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  for (const PartPointer& inner : part.parts) collect_names(*inner, names);
}

std::string filters_in(const Part& part) {
  std::vector<std::string> names;
  collect_names(part, names);
  if (names.empty()) return "no filter";
  return fmt::format("filter{} {}", names.size() > 1 ? "s" : "", fmt::join(names, ", "));
}

/// Leaves one weight for each of the part's branches.
void complete_weights(std::vector<int>& weights, const Part& part, std::string_view whose,
                      Location where) {
  if (weights.size() <= 1) weights.resize(part.parts.size(), weights.empty() ? 1 : weights[0]);
  if (weights.size() == part.parts.size() && std::ranges::min(weights) >= 1) return;
  builder::refuse(where,
                  fmt::format("the {} around {} needs {} weights of 1 or more, not {}", whose,
                              filters_in(part), part.parts.size(), fmt::join(weights, ", ")));
}

Part joined_part(Part::Kind kind, std::vector<PartPointer> parts, SplitWeights split,
                 std::vector<int> join, Location where) {
  Part part{.kind = kind, .input = parts[0]->input, .output = parts[0]->output};
  part.parts = std::move(parts);
  part.split = std::move(split);
  part.join = std::move(join);
  if (part.split) complete_weights(*part.split, part, "splitter", where);
  complete_weights(part.join, part, "joiner", where);
  return part;
}

/// The share of the splitter's items that a branch gets.
Ratio split_share(const Part& part, std::size_t branch) {
  return part.split ? Ratio((*part.split)[branch], total_weight(*part.split)) : Ratio();
}

/// Names the filter that comes nearest to firing, and the delay that would cure the loop.
[[noreturn]] void refuse_deadlock(const Part& part, const Graph& graph, const Component& loop,
                                  const Trial& trial, Location where) {
  std::string starved = "its joiner waits for an item that never comes";
  std::pair<bool, std::int64_t> worst{};
  for (const int member : loop.actors) {
    if (graph.nodes[member].filter == nullptr) continue;
    const Read& read = graph.network.actors[member].reads[0];
    const std::int64_t has =
        trial.items[read.channel] + read.lag - trial.firings[member] * read.pop;
    if (std::pair(has > 0, read.peek) <= worst) continue;
    worst = {has > 0, read.peek};
    starved = fmt::format("filter \"{}\" needs {} to fire and is left with {}",
                          graph.nodes[member].filter->filter.name, items_text(read.peek), has);
  }
  Network cured = graph.network;
  std::int64_t& lag = cured.actors[0].reads[1].lag;
  const std::int64_t given = lag;
  std::int64_t too_few = 0;
  std::int64_t enough = 1;
  const auto lives_with = [&](std::int64_t more) {
    lag = given + more;
    return try_loop(cured, loop).live;
  };
  while (!lives_with(enough)) too_few = std::exchange(enough, 2 * enough);
  while (enough - too_few > 1) {
    const std::int64_t middle = std::midpoint(too_few, enough);
    (lives_with(middle) ? enough : too_few) = middle;
  }
  builder::refuse(
      where, fmt::format("the feedback loop through {} would deadlock: {}; add a delay of at least "
                         "{} to the end of its way back",
                         filters_in(part), starved, items_text(enough)));
}

}  // namespace

std::string items_text(std::int64_t count) {
  return fmt::format("{} item{}", count, count == 1 ? "" : "s");
}

PartPointer make_filter(Filter filter) {
  if (filter.push < 1 || filter.pop < 1 || filter.peek < filter.pop) {
    builder::refuse(
        filter.where,
        fmt::format("filter \"{}\" declares push {}, pop {} and peek {}; it must push and pop 1 or "
                    "more, and peek counts the popped items too",
                    filter.name, filter.push, filter.pop, filter.peek));
  }
  Part part{.input = filter.input, .output = filter.output, .gain = {filter.push, filter.pop}};
  part.body = try_body(filter);
  part.filter = std::move(filter);
  return std::make_shared<Part>(std::move(part));
}

PartPointer make_delay(ItemType type, std::int64_t count, std::vector<std::byte> items,
                       Location where) {
  if (count < 0 || count > longest_delay) {
    builder::refuse(where, fmt::format("a delay is 0 to 2^40 items long, not {}", count));
  }
  return std::make_shared<Part>(Part{.kind = Part::Kind::delay,
                                     .input = type,
                                     .output = std::move(type),
                                     .delay = count,
                                     .delay_items = std::move(items)});
}

PartPointer make_series(const PartPointer& first, const PartPointer& second) {
  Part part{.kind = Part::Kind::series,
            .input = first->input,
            .output = second->output,
            .gain = first->gain * second->gain};
  for (const PartPointer& side : {first, second}) {
    if (side->kind == Part::Kind::series) {
      part.parts.insert(part.parts.end(), side->parts.begin(), side->parts.end());
    } else {
      part.parts.push_back(side);
    }
  }
  return std::make_shared<Part>(std::move(part));
}

PartPointer make_split_join(SplitWeights split, std::vector<PartPointer> branches,
                            std::vector<int> join, Location where) {
  if (branches.empty()) builder::refuse(where, "a split-join needs a branch");
  Part part = joined_part(Part::Kind::split_join, std::move(branches), std::move(split),
                          std::move(join), where);
  const auto pushed = [&](std::size_t i) { return split_share(part, i) * part.parts[i]->gain; };
  const auto gain = [&](std::size_t i) {
    return pushed(i) * Ratio(total_weight(part.join), part.join[i]);
  };
  part.gain = gain(0);
  for (std::size_t i = 1; i < part.parts.size(); ++i) {
    if (gain(i) == part.gain) continue;
    builder::refuse(
        where,
        fmt::format("the rates of this split-join cannot balance: for each item that "
                    "enters, branch 1 ({}) pushes {} and branch {} ({}) pushes {}, but the "
                    "joiner's weights for them are {} and {}",
                    filters_in(*part.parts[0]), pushed(0).text(), i + 1, filters_in(*part.parts[i]),
                    pushed(i).text(), part.join[0], part.join[i]));
  }
  return std::make_shared<Part>(std::move(part));
}

PartPointer make_feedback(PartPointer body, PartPointer back, std::vector<int> join,
                          SplitWeights split, Location where) {
  Part part = joined_part(Part::Kind::feedback, {std::move(body), std::move(back)},
                          std::move(split), std::move(join), where);
  const Ratio each_round = Ratio(total_weight(part.join)) * part.parts[0]->gain;
  const Ratio returning = each_round * split_share(part, 1) * part.parts[1]->gain;
  if (returning != Ratio(part.join[1])) {
    builder::refuse(
        where, fmt::format("the rates of the feedback loop through {} cannot balance: each time "
                           "the joiner takes {} from the loop, the loop brings back {}",
                           filters_in(part), items_text(part.join[1]), returning.text()));
  }
  part.gain = each_round * split_share(part, 0) * Ratio(1, part.join[0]);

  // The joiner is the first node, and loops within this one have been tried already.
  const Graph graph = flatten(part);
  const Component& loop = graph.network.components[0];
  const Trial trial = try_loop(graph.network, loop);
  if (!trial.live) refuse_deadlock(part, graph, loop, trial, where);
  return std::make_shared<Part>(std::move(part));
}

std::int64_t output_size(const Part& part, std::int64_t input_size) {
  return flatten(part).output_size(input_size);
}

}  // namespace crosslane::detail::flow
