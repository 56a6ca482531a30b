// Traces a filter's body, and holds it to its rates.

#include "core/models/pipelines/firing.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/trace/recorder.hpp"

#include <crosslane/error.hpp>
#include <crosslane/math.hpp>

#include <fmt/core.h>

namespace crosslane::detail::flow {

Item Window::load(std::int64_t place, Location where) const {
  return registers.empty() ? load(Index(place, where), where) : registers[place];
}

Item Window::load(const Index& place, Location where) const {
  const ChargeTo charge(where);
  const Handle index = (first + place).handle();
  Item item;
  for (const auto& field : type->fields) {
    item.push_back(detail::load({memory, index, type->bytes, field.offset}, field.type, where));
  }
  return item;
}

void Window::store(const Index& place, const Item& item) const {
  const Handle index = (first + place).handle();
  for (std::size_t i = 0; i < item.size(); ++i) {
    detail::store({memory, index, type->bytes, type->fields[i].offset}, item[i], {});
  }
}

Window Window::from(std::int64_t place) const {
  if (registers.empty()) return {type, memory, first + place};
  return {type, memory, first, registers.subspan(place)};
}

class Firing {
 public:
  Firing(const Filter& filter, const Window& input, bool checks_peeks)
      : filter_(filter), input_(input), checks_peeks_(checks_peeks) {}

  std::vector<Item> trace(Item& state) {
    const ir::Builder& builder = trace::Recorder::at(filter_.where).builder();
    const std::size_t start = builder.region().size();
    filter_.body(*this, state);
    for (const ir::Statement& statement : std::span(builder.region()).subspan(start)) {
      if (ir::jumps_out(statement) || ir::contains(statement, ir::Kind::exit_kernel)) {
        throw ir::KernelError(
            statement.where,
            "a body cannot return early, since each firing must keep to the rates");
      }
    }
    require_rate("pops", popped_, filter_.pop);
    require_rate("pushes", std::ssize(pushed_), filter_.push);
    return std::move(pushed_);
  }

  /// Returns the place of the first of the items.
  std::int64_t pop(int count, const Call& call) {
    require_every_firing("pops", call.where);
    enter(call, open_pops_, open_pops_ + open_peeks_);
    if (count < 0 || popped_ + count > filter_.pop) {
      refuse(fmt::format("the body pops {}, but pop is declared as {}",
                         items_text(count < 0 ? count : popped_ + count), filter_.pop),
             call.where);
    }
    return std::exchange(popped_, popped_ + count);
  }

  Item peek(std::int64_t place, const Call& call) {
    enter(call, open_peeks_, open_pops_);
    if (place < 0 || place >= filter_.peek - popped_) {
      refuse(fmt::format("the body peeks at place {} after popping {}, but peek is declared as {}",
                         place, items_text(popped_), filter_.peek),
             call.where);
    }
    return input_.load(popped_ + place, call.where);
  }

  Item peek(const Index& place, const Call& call) {
    trace::Recorder& recorder = trace::Recorder::at(call.where);
    const ir::Facts facts = recorder.builder().function().facts(recorder.resolve(place.handle()));
    const std::int64_t last = filter_.peek - popped_ - 1;
    if (facts.min > last || facts.max < 0 || last < 0) {
      return peek(static_cast<std::int64_t>(facts.min), call);
    }
    enter(call, open_peeks_, open_pops_);
    if (!input_.registers.empty()) {
      refuse("the body must peek by traced places on every device or on none", call.where);
    }
    peeks_by_traced_place = true;
    const ChargeTo charge(call.where);
    if (facts.min >= 0 && facts.max <= last) return input_.load(place + popped_, call.where);
    const Index inside = clamp(place, Index(0), Index(last));
    if (checks_peeks_) {
      check((inside == place).handle(),
            fmt::format("the body peeks at place {{}} after popping {}, but peek is declared as {}",
                        items_text(popped_), filter_.peek),
            {place.handle()}, call.where);
    }
    return input_.load(inside + popped_, call.where);
  }

  void push(Item item, Location where) {
    require_every_firing("pushes", where);
    pushed_.push_back(std::move(item));
  }

  [[nodiscard]] const Window& input() const { return input_; }

  bool peeks_by_traced_place = false;

 private:
  void require_every_firing(std::string_view verb, Location where) const {
    if (current_region().id == region_.id) return;
    refuse(fmt::format("the body {} inside a traced branch or loop, where its rate is not fixed; "
                       "use a host loop, or an xl::Var to carry the item out",
                       verb),
           where);
  }

  void require_rate(std::string_view verb, std::int64_t count, int declared) const {
    if (count == declared) return;
    refuse(fmt::format("the body {} {}, but {} is declared as {}", verb, items_text(count),
                       verb == "pops" ? "pop" : "push", declared),
           filter_.where);
  }

  static void enter(const Call& call, int& open, int conflicts) {
    if (conflicts > 0) {
      refuse(
          "one expression pops, and pops or peeks again, in an order that C++ leaves open; pop "
          "in a statement of its own",
          call.where);
    }
    call.open = &++open;
  }

  const Filter& filter_;
  const Window& input_;
  bool checks_peeks_;
  Handle region_ = current_region();
  std::int64_t popped_ = 0;
  std::vector<Item> pushed_;
  /// Calls whose expression has not ended.
  int open_pops_ = 0, open_peeks_ = 0;
};

Item pop(Firing& firing, const Call& call) {
  return firing.input().load(firing.pop(1, call), call.where);
}

void skip(Firing& firing, int count, const Call& call) { firing.pop(count, call); }

Item peek(Firing& firing, std::int64_t place, const Call& call) { return firing.peek(place, call); }

Item peek(Firing& firing, Handle place, const Call& call) {
  return firing.peek(Index(place), call);
}

void push(Firing& firing, Item item, Location where) { firing.push(std::move(item), where); }

std::vector<Item> trace_firing(const Filter& filter, const Window& input, Item& state,
                               bool checks_peeks) {
  return Firing(filter, input, checks_peeks).trace(state);
}

namespace {

class TrialKernel final : public KernelDefinition {
 public:
  TrialKernel(const Filter& filter, BodyFacts& facts)
      : KernelDefinition(filter.name, {}, filter.where), filter_(filter), facts_(facts) {}

  void trace(std::string_view /*fixed*/) const override {
    const auto window = [](const ItemType& type) {
      return Window{&type, buffer_argument(Access::read_write, 1, type.bytes).memory};
    };
    const Window input = window(filter_.input);
    const Window output = window(filter_.output);
    const Window kept = window(filter_.state);
    Item state = kept.load(0);
    Firing firing(filter_, input, false);
    int place = 0;
    for (const Item& item : firing.trace(state)) output.store(place++, item);
    kept.store(0, state);
    facts_.peeks_by_traced_place = firing.peeks_by_traced_place;
  }

 private:
  const Filter& filter_;
  BodyFacts& facts_;
};

bool knows_its_place(const ir::Function& function) {
  const std::vector<bool> used = ir::used_values(function);
  for (ir::Id id = 0; id < used.size(); ++id) {
    if (used[id] && function.values[id].origin == ir::Origin::item) return true;
  }
  return function.group.has_value();
}

}  // namespace

BodyFacts try_body(const Filter& filter) {
  BodyFacts facts;
  try {
    const ir::Function function = trace::trace_kernel(TrialKernel(filter, facts), {}, {}).function;
    if (knows_its_place(function)) {
      throw UsageError("a body has no xl::item() and no xl::Group; to count firings, keep a state");
    }
    facts.array_bytes =
        ir::bytes_in(function, ir::Space::constant) + ir::bytes_in(function, ir::Space::per_item);
    ir::for_each_statement(function.body, [&](const ir::Statement&) { ++facts.statements; });
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("filter \"{}\": {}", filter.name, error.what()));
  }
  return facts;
}

}  // namespace crosslane::detail::flow
