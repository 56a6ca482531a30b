// Runs a generated program a statement at a time over a group's items, so barriers need no threads.

#include <algorithm>
#include <stdexcept>

#include "tests/conformance/model/halves.hpp"
#include "tests/conformance/random/program.hpp"

namespace conformance {
namespace {

struct HostItem {
  enum class State : std::uint8_t { running, broke, continued, returned };

  std::vector<Datum> slots;
  std::array<std::array<Datum, private_size>, number_kinds> private_arrays;
  State state = State::running;
};

class HostRun {
 public:
  HostRun(const Program& program, int subgroup_width)
      : program_(program), buffers_(program.buffers), width_(subgroup_width) {
    const int size = std::max(program.group_size, 1);
    for (std::int64_t group = 0; group < program.items / size; ++group) run_group(group, size);
  }

  [[nodiscard]] std::vector<Contents> buffers() && { return std::move(buffers_); }

 private:
  using Items = std::vector<HostItem*>;
  using Form = Statement::Form;
  using State = HostItem::State;

  void run_group(std::int64_t group, int size) {
    std::vector<HostItem> storage(size);
    Items items;
    for (int local = 0; local < size; ++local) {
      storage[local].slots = {Datum::of(group * size + local), Datum::of(program_.argument),
                              Datum::of(local), Datum::of(group)};
      storage[local].slots.resize(program_.slots);
      items.push_back(&storage[local]);
    }
    run(program_.body, items);
  }

  Datum& element(int array, const Expression& index, HostItem& item) {
    const std::uint64_t at = value(index, item).bits;
    if (array >= first_private) return item.private_arrays[array - first_private].at(at);
    return buffers_[array].at(at);
  }

  static const HalfFormat& format_of(int array) {
    return kind_of_array(array) == Kind::i16 ? half_format : bfloat16_format;
  }

  [[nodiscard]] Datum loaded(int array, Datum held) const {
    if (!program_.has_halves || !holds_16_bits(array)) return held;
    return Datum::of(format_of(array).value(held.as<std::uint16_t>()));
  }

  [[nodiscard]] Datum stored(int array, Datum given) const {
    if (!program_.has_halves || !holds_16_bits(array)) return given;
    return convert(Datum::of(format_of(array).nearest(given.as<float>())), kind_of_array(array));
  }

  Datum value(const Expression& expression, HostItem& item) {
    const auto& operands = expression.operands;
    switch (expression.form) {
      case Expression::Form::literal: return expression.literal;
      case Expression::Form::named: return item.slots[expression.slot];
      case Expression::Form::load:
        return loaded(expression.slot, element(expression.slot, operands[0], item));
      case Expression::Form::cast: return convert(value(operands[0], item), expression.kind);
      case Expression::Form::select: return value(operands[holds(operands[0], item) ? 1 : 2], item);
      case Expression::Form::operation: break;
    }
    std::array<Datum, 3> values;
    for (std::size_t k = 0; k < operands.size(); ++k) values[k] = value(operands[k], item);
    return evaluate(expression.operation, std::span(values).first(operands.size()));
  }

  bool holds(const Expression& condition, HostItem& item) {
    return value(condition, item).bits != 0;
  }

  void run(const Block& block, Items items) {
    for (const Statement& statement : block) {
      std::erase_if(items, [](const HostItem* item) { return item->state != State::running; });
      if (items.empty()) return;
      if (statement.form == Form::branch) {
        run_branch(statement, items);
      } else if (statement.form == Form::counted || statement.form == Form::repeat) {
        run_loop(statement, items);
      } else if (statement.form >= Form::exchange) {
        run_collective(statement, items);
      } else {
        for (HostItem* item : items) run_alone(statement, *item);
      }
    }
  }

  void run_alone(const Statement& statement, HostItem& item) {
    switch (statement.form) {
      case Form::break_: item.state = State::broke; break;
      case Form::continue_: item.state = State::continued; break;
      case Form::return_: item.state = State::returned; break;
      case Form::swap:
        std::swap(item.slots[statement.slot], item.slots[statement.operands[0].slot]);
        break;
      case Form::store:
      case Form::tally: {
        const Datum operand = value(statement.operands[1], item);
        Datum& target = element(statement.slot, statement.operands[0], item);
        target =
            statement.form == Form::store ? stored(statement.slot, operand) : sum(target, operand);
        break;
      }
      default: item.slots[statement.slot] = value(statement.operands[0], item);
    }
  }

  void run_branch(const Statement& branch, const Items& items) {
    Items taken;
    Items others;
    for (HostItem* item : items)
      (holds(branch.operands[0], *item) ? taken : others).push_back(item);
    run(branch.body, taken);
    run(branch.otherwise, others);
  }

  void run_loop(const Statement& loop, const Items& items) {
    // A counted loop reads its bounds once.
    std::vector<std::array<std::int64_t, 2>> bounds(items.size());
    const bool counted = loop.form == Form::counted;
    for (std::size_t k = 0; counted && k < items.size(); ++k) {
      bounds[k] = {value(loop.operands[0], *items[k]).as<std::int64_t>(),
                   value(loop.operands[1], *items[k]).as<std::int64_t>()};
    }
    const auto goes_on = [&](std::size_t k, std::int64_t turn) {
      if (!counted) return holds(loop.operands[0], *items[k]);
      const std::int64_t counter = bounds[k][0] + turn * loop.step;
      items[k]->slots[loop.slot] = convert(Datum::of(counter), loop.operands[0].kind);
      return loop.step > 0 ? counter < bounds[k][1] : counter > bounds[k][1];
    };
    for (std::int64_t turn = 0;; ++turn) {
      Items inside;
      for (std::size_t k = 0; k < items.size(); ++k) {
        if (items[k]->state != State::running) continue;
        if (goes_on(k, turn)) {
          inside.push_back(items[k]);
        } else {
          items[k]->state = State::broke;
        }
      }
      if (inside.empty()) break;
      run(loop.body, inside);
      resume(items, State::continued);
    }
    resume(items, State::broke);
  }

  static void resume(const Items& items, State from) {
    for (HostItem* item : items) {
      if (item->state == from) item->state = State::running;
    }
  }

  static Datum sum(Datum a, Datum b) { return evaluate(Operation::add, std::array{a, b}); }

  void run_collective(const Statement& statement, const Items& items) {
    if (std::ssize(items) != program_.group_size) {
      throw std::logic_error("the generator put a barrier where only some items go");
    }
    Contents given;
    for (HostItem* item : items) given.push_back(value(statement.operands[0], *item));
    for (std::size_t k = 0; k < items.size(); ++k) {
      items[k]->slots[statement.slot] = collected(statement, given, k, *items[k]);
    }
  }

  Datum collected(const Statement& statement, const Contents& given, std::size_t local,
                  HostItem& item) {
    const std::size_t first_lane = local - local % width_;
    if (statement.form == Form::exchange) return given.at(value(statement.operands[1], item).bits);
    if (statement.form == Form::shuffle) {
      return given[first_lane + value(statement.operands[1], item).bits % width_];
    }
    if (statement.form == Form::ballot) {
      std::uint64_t votes = 0;
      for (int lane = 0; lane < width_; ++lane) votes |= given[first_lane + lane].bits << lane;
      return Datum::of(votes);
    }
    const std::size_t end = statement.form == Form::scan ? local + 1 : given.size();
    std::uint32_t total = 0;
    for (std::size_t k = 0; k < end; ++k) total += given[k].as<std::uint32_t>();
    return Datum::of(total);
  }

  const Program& program_;
  std::vector<Contents> buffers_;
  int width_;
};

}  // namespace

std::vector<Contents> run_on_host(const Program& program, int subgroup_width) {
  return HostRun(program, subgroup_width).buffers();
}

}  // namespace conformance
