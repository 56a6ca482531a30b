#include "core/models/fusion/plan.hpp"

#include <crosslane/math.hpp>
#include <crosslane/models/detail/array_graph.hpp>

#include <algorithm>

namespace crosslane::models {

using detail::Op;
using detail::Type;

namespace {

constexpr std::int64_t small_length = std::int64_t{1} << 30;

/// Unless it clamps, `position` lies less than `length` beyond the axis.
Index nearby_stand_in(const Index& position, const Index& length, Border border) {
  const Index last = length - 1;
  if (border == Border::clamp) return min(max(position, 0), last);
  if (border == Border::mirror) return last - abs(last - abs(position));
  const Index raised = position + select(position < 0, length, 0);
  return raised - select(raised > last, length, 0);
}

}  // namespace

StepId Plan::add(const Step& step) {
  const auto id = static_cast<StepId>(std::ranges::find(steps, step) - steps.begin());
  if (id == std::ssize(steps)) steps.push_back(step);
  return id;
}

StepId Plan::add_operation(Op op, Type type, std::initializer_list<StepId> operands) {
  Step step{.kind = Step::Kind::operation, .type = type, .op = op};
  std::ranges::copy(operands, step.operands.begin());
  return add(step);
}

std::string Plan::key() const {
  std::string bytes;
  const auto append = [&]<class T>(const T* first, std::size_t count) {
    static_assert(std::has_unique_object_representations_v<T>);
    bytes.append(reinterpret_cast<const char*>(first), count * sizeof(T));
  };
  const std::array counts{steps.size(), buffers.size(), outcomes.size()};
  append(counts.data(), counts.size());
  append(steps.data(), steps.size());
  append(buffers.data(), buffers.size());
  append(interior.data(), interior.size());
  for (const Outcome& outcome : outcomes) {
    append(&outcome.value, 1);
    append(&outcome.place, 1);
    append(&outcome.op, 1);
  }
  return bytes;
}

StepId Job::add_buffer(const Squeezed& squeezed, detail::Access access) {
  arguments.buffers.push_back(squeezed.view);
  plan.buffers.push_back(squeezed.form(access));
  return static_cast<StepId>(plan.buffers.size() - 1);
}

StepId Job::add_argument(Type type, std::uint64_t bits) {
  arguments.scalars.push_back({type, bits});
  return plan.add(
      {.kind = Step::Kind::argument, .type = type, .number = arguments.scalars.size() - 1});
}

StepId Job::add_constant(std::int64_t number) {
  return plan.add({.number = static_cast<std::uint64_t>(number)});
}

StepId Job::add_length(std::int64_t length) {
  const auto bits = static_cast<std::uint64_t>(length);
  if (length >= small_length) return add_argument(Type::i64, bits);
  const StepId given = add_argument(Type::i32, bits);
  const StepId mask = plan.add({.type = Type::i32, .number = small_length - 1});
  return plan.add_operation(Op::convert, Type::i64,
                            {plan.add_operation(Op::bit_and, Type::i32, {given, mask})});
}

StepId Job::add_distance(std::int64_t distance) {
  constexpr std::int64_t bias = small_length / 2;
  if (distance < -bias || distance >= bias)
    return add_argument(Type::i64, static_cast<std::uint64_t>(distance));
  const StepId biased = add_length(distance + bias);
  return plan.add_operation(Op::subtract, Type::i64, {biased, add_constant(bias)});
}

Step Job::load_from(StepId buffer, const Squeezed& squeezed, const std::array<StepId, 3>& position,
                    Type type, std::size_t offset) {
  Step load{.kind = Step::Kind::load, .type = type, .number = offset};
  load.operands[0] = buffer;
  for (int d = 0; d < squeezed.dimensions; ++d) {
    load.operands[d + 1] = squeezed.axes[d] < 0 ? add_constant(0) : position[squeezed.axes[d]];
  }
  return load;
}

builder::Value traced_bits(Type type, std::uint64_t bits) {
  return builder::constant(type, {type, bits});
}

TracedPlan::TracedPlan(const Plan& plan) : plan_(plan) {
  for (const detail::BufferForm& form : plan.buffers) buffers_.push_back(declare_buffer(form));
  for (const Step& step : plan.steps) {
    if (step.kind == Step::Kind::argument) scalars_.push_back(builder::scalar_parameter(step.type));
  }
}

builder::Place TracedPlan::place_at(const Step& load, builder::Value index) const {
  return {buffers_[load.operands[0]], index, load.number};
}

builder::Place TracedPlan::place_of(const Step& load,
                                    std::span<const builder::Value> values) const {
  const StepId buffer = load.operands[0];
  std::vector<builder::Value> coordinates(plan_.buffers[buffer].dimensions);
  for (std::size_t d = 0; d < coordinates.size(); ++d) {
    coordinates[d] = values[load.operands[d + 1]];
  }
  return place_in(buffers_[buffer], coordinates, load.number);
}

builder::Value TracedPlan::value_of(const Step& step, std::span<const builder::Value> values,
                                    const Position& position, bool in_interior) const {
  if (step.kind == Step::Kind::load) return builder::load(place_of(step, values), step.type);
  std::vector<builder::Value> in;
  for (const StepId operand : step.operands) {
    if (operand != no_step) in.push_back(values[operand]);
  }
  const bool is_inside = in_interior && step.number == 1;
  switch (step.kind) {
    case Step::Kind::position: return position[step.number];
    case Step::Kind::constant: return traced_bits(step.type, step.number);
    case Step::Kind::argument: return scalars_[step.number];
    case Step::Kind::stand_in:
      if (is_inside) return in[0];
      return nearby_stand_in(Index(in[0]), Index(in[1]), step.border).handle();
    case Step::Kind::is_inside: {
      if (is_inside) return traced_bits(Type::boolean, 1);
      const Value<bool> after_start = Index(in[0]) >= 0;
      return (after_start & (Index(in[0]) < Index(in[1]))).handle();
    }
    case Step::Kind::function: return reinterpret_cast<detail::ElementFunction>(step.number)(in);
    default:
      return step.op == Op::convert ? builder::convert(in[0], step.type)
                                    : builder::apply(step.op, in);
  }
}

Record TracedPlan::outcomes_at(const Position& position, bool in_interior) const {
  std::vector<builder::Value> values;
  values.reserve(plan_.steps.size());
  for (const Step& step : plan_.steps) {
    values.push_back(value_of(step, values, position, in_interior));
  }
  Record outcomes;
  outcomes.reserve(plan_.outcomes.size());
  for (const Outcome& outcome : plan_.outcomes) outcomes.push_back(values[outcome.value]);
  return outcomes;
}

void TracedPlan::store_outcomes(const Position& position, const Record& outcomes) const {
  std::vector<builder::Value> values(plan_.steps.size());
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    const Step& place = plan_.outcomes[k].place;
    for (const StepId coordinate : std::span(place.operands).subspan(1)) {
      if (coordinate != no_step) values[coordinate] = index_step(coordinate, position);
    }
    builder::store(place_of(place, values), outcomes[k]);
  }
}

builder::Value TracedPlan::index_step(StepId id, const Position& position) const {
  const Step& step = plan_.steps[id];
  std::vector<builder::Value> values(id);
  for (const StepId operand : step.operands) {
    if (operand != no_step) values[operand] = index_step(operand, position);
  }
  return value_of(step, values, position, false);
}

builder::Kernel KernelShelf::find(const std::string& key,
                                  const std::function<builder::Kernel()>& make) {
  constexpr std::size_t most_kernels = 1024;
  const std::scoped_lock lock(mutex_);
  auto found = entries_.find(key);
  if (found == entries_.end()) {
    if (entries_.size() == most_kernels) {
      entries_.erase(std::ranges::min_element(
          entries_, {}, [](const auto& entry) { return entry.second.last_use; }));
    }
    found = entries_.emplace(key, Entry{make(), 0}).first;
  }
  found->second.last_use = ++uses_;
  return found->second.kernel;
}

}  // namespace crosslane::models
