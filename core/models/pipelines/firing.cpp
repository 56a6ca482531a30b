// Traces a filter's body, and holds it to its rates.

#include "core/models/pipelines/firing.hpp"

#include <crosslane/error.hpp>
#include <crosslane/math.hpp>

#include <fmt/core.h>

namespace crosslane::detail::flow {

Item Window::load(std::int64_t place, Location where) const {
  return registers.empty() ? load(Index(place, where), where) : registers[place];
}

Item Window::load(const Index& place, Location where) const {
  const builder::CalledFrom call(where);
  const builder::Value index = (first + place).handle();
  Item item;
  for (const auto& field : type->fields) {
    item.push_back(builder::load({memory, index, field.offset}, field.type, where));
  }
  return item;
}

void Window::store(const Index& place, const Item& item) const {
  const builder::Value index = (first + place).handle();
  for (std::size_t i = 0; i < item.size(); ++i) {
    builder::store({memory, index, type->fields[i].offset}, item[i]);
  }
}

Window Window::from(std::int64_t place) const {
  if (registers.empty()) return {type, memory, first + place};
  return {type, memory, first, registers.subspan(place)};
}

Window declare_view(const ItemType& type, Access access) {
  return {&type, builder::buffer_parameter(access, 1, type.bytes)};
}

class Firing {
 public:
  Firing(const Filter& filter, const Window& input, bool checks_peeks)
      : filter_(filter), input_(input), checks_peeks_(checks_peeks) {}

  std::vector<Item> trace(Item& state) {
    const builder::CalledFrom call(filter_.where);
    const builder::NoWayOut whole(
        "a body cannot return early, since each firing must keep to the rates");
    filter_.body(*this, state);
    require_rate("pops", popped_, filter_.pop);
    require_rate("pushes", std::ssize(pushed_), filter_.push);
    return std::move(pushed_);
  }

  /// Returns the place of the first of the items.
  std::int64_t pop(int count, const Call& call) {
    require_every_firing("pops", call.where);
    enter(call, open_pops_, open_pops_ + open_peeks_);
    if (count < 0 || popped_ + count > filter_.pop) {
      builder::refuse(call.where,
                      fmt::format("the body pops {}, but pop is declared as {}",
                                  items_text(count < 0 ? count : popped_ + count), filter_.pop));
    }
    return std::exchange(popped_, popped_ + count);
  }

  Item peek(std::int64_t place, const Call& call) {
    enter(call, open_peeks_, open_pops_);
    if (place < 0 || place >= filter_.peek - popped_) {
      builder::refuse(
          call.where,
          fmt::format("the body peeks at place {} after popping {}, but peek is declared as {}",
                      place, items_text(popped_), filter_.peek));
    }
    return input_.load(popped_ + place, call.where);
  }

  Item peek(const Index& place, const Call& call) {
    const auto [least, greatest] = builder::range_of(place.handle(), call.where);
    const std::int64_t last = filter_.peek - popped_ - 1;
    if (least > last || greatest < 0 || last < 0) {
      return peek(least, call);
    }
    enter(call, open_peeks_, open_pops_);
    if (!input_.registers.empty()) {
      builder::refuse(call.where, "the body must peek by traced places on every device or on none");
    }
    peeks_by_traced_place = true;
    const builder::CalledFrom peeking(call.where);
    if (least >= 0 && greatest <= last) return input_.load(place + popped_, call.where);
    const Index inside = clamp(place, Index(0), Index(last));
    if (checks_peeks_) {
      builder::check(
          (inside == place).handle(),
          fmt::format("the body peeks at place {{}} after popping {}, but peek is declared as {}",
                      items_text(popped_), filter_.peek),
          std::array{place.handle()}, call.where);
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
    builder::refuse(
        where,
        fmt::format("the body {} inside a traced branch or loop, where its rate is not fixed; "
                    "use a host loop, or an xl::Var to carry the item out",
                    verb));
  }

  void require_rate(std::string_view verb, std::int64_t count, int declared) const {
    if (count == declared) return;
    builder::refuse(filter_.where,
                    fmt::format("the body {} {}, but {} is declared as {}", verb, items_text(count),
                                verb == "pops" ? "pop" : "push", declared));
  }

  static void enter(const Call& call, int& open, int conflicts) {
    if (conflicts > 0) {
      builder::refuse(
          call.where,
          "one expression pops, and pops or peeks again, in an order that C++ leaves open; pop "
          "in a statement of its own");
    }
    call.open = &++open;
  }

  const Filter& filter_;
  const Window& input_;
  bool checks_peeks_;
  builder::Region region_ = current_region();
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

Item peek(Firing& firing, builder::Value place, const Call& call) {
  return firing.peek(Index(place), call);
}

void push(Firing& firing, Item item, Location where) { firing.push(std::move(item), where); }

std::vector<Item> trace_firing(const Filter& filter, const Window& input, Item& state,
                               bool checks_peeks) {
  return Firing(filter, input, checks_peeks).trace(state);
}

BodyFacts try_body(const Filter& filter) {
  BodyFacts facts;
  const auto fire_once = [&](std::string_view /*fixed*/) {
    const Window input = declare_view(filter.input, Access::read_write);
    const Window output = declare_view(filter.output, Access::read_write);
    const Window kept = filter.state.fields.empty()
                            ? Window{&filter.state}
                            : declare_view(filter.state, Access::read_write);
    Item state = kept.load(0);
    Firing firing(filter, input, false);
    int place = 0;
    for (const Item& item : firing.trace(state)) output.store(place++, item);
    kept.store(0, state);
    facts.peeks_by_traced_place = firing.peeks_by_traced_place;
  };
  try {
    const builder::Outline body = builder::outline({filter.name, fire_once, {}, filter.where});
    if (body.knows_its_place) {
      throw UsageError("a body has no xl::item() and no xl::Group; to count firings, keep a state");
    }
    facts.array_bytes = body.array_bytes;
    facts.statements = body.statements;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("filter \"{}\": {}", filter.name, error.what()));
  }
  return facts;
}

}  // namespace crosslane::detail::flow
