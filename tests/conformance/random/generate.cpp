#include <cstdlib>
#include <optional>

#include "tests/conformance/random/expressions.hpp"

namespace conformance {
namespace {

/// What the statements at some place may do.
struct Place {
  int depth_left = 0;
  /// All items of a group get here together.
  bool uniform = true;
  /// What counts the turns of the innermost loop, if there is one.
  std::optional<Name> turn;
  /// The innermost loop is one that items must leave together.
  bool loop_uniform = false;
  /// Barriers may come, so no item may return alone.
  bool collective = false;
};

class ProgramMaker {
 public:
  ProgramMaker(std::uint64_t seed, bool with_double)
      : swaps_(seed % 5 == 3), dice_(seed), maker_(dice_, program_, all_kinds(with_double)) {
    maker_.has_exponents = seed % 7 == 0;
    choose_shape(seed);
    const bool grouped = program_.group_size > 0;
    // Straight-line item kernels are the ones that backends transform most.
    const int depth = seed % 4 == 2 ? dice_.below(2) : 3;
    declare_state();
    add_statements(program_.body, {.depth_left = depth, .collective = grouped}, 7);
    if (grouped) add_collective(program_.body);
    publish_variables();
    add_statements(program_.body, {.depth_left = depth}, 2);
    publish_variables();
    fill_buffers();
  }

  [[nodiscard]] const Program& program() const { return program_; }

 private:
  using Form = Statement::Form;

  void choose_shape(std::uint64_t seed) {
    program_.argument = dice_.below(100) - 20;
    program_.misalignment = dice_.pick({0, 0, 1, 3});
    maker_.scope = {{item_slot, Kind::i64, false}, {argument_slot, Kind::i32, true}};
    if (seed % 2 == 0) {
      program_.items = dice_.pick({1, 7, 33, 67, 131, 259});
      return;
    }
    program_.group_size = dice_.pick({1, 5, 24, 33, 64, 64, 64, 128});
    program_.items = program_.group_size * (1 + dice_.below(3));
    maker_.scope.push_back({local_slot, Kind::i32, false});
    maker_.scope.push_back({group_slot, Kind::i64, true});
  }

  /// Reserves elements of an output, with untouched ones before them.
  std::int64_t reserve(int array, std::int64_t count) {
    std::int64_t& end = output_ends_[array - first_output];
    const std::int64_t first = (end / 16 + 1) * 16 + dice_.pick({0, 0, 0, 1});
    end = first + count;
    return first;
  }

  Window new_window(Kind kind, int stride) {
    const int array = first_output + static_cast<int>(kind);
    const std::int64_t first = reserve(array, std::abs(stride) * program_.items);
    return {array, stride < 0 ? first - stride * (program_.items - 1) : first, stride};
  }

  void declare_state() {
    for (int k = 0; k < 4; ++k) {
      const Kind kind = maker_.number_kind();
      maker_.windows.push_back(new_window(kind, dice_.pick({1, 1, 1, 2, 3, 4, -1, -2})));
    }
    tallies_ = reserve(tally_array, tally_count);
    for (int k = 0; k < 5; ++k) add_definition(program_.body, Form::declare, k < 2);
    if (dice_.one_in(2)) return;
    const int array = first_private + static_cast<int>(maker_.number_kind());
    for (int k = 0; k < private_size; ++k) {
      program_.body.push_back(
          {Form::store,
           array,
           {literal(k, Kind::i64), maker_.make(kind_of_array(array), false, 0)}});
    }
    program_.private_arrays = maker_.private_arrays = {array};
  }

  void publish_variables() {
    for (const Name& name : std::vector(maker_.scope)) {
      if (!name.assignable) continue;
      const Kind kind = name.kind == Kind::boolean ? Kind::u8 : name.kind;
      const Window window = new_window(kind, 1);
      program_.body.push_back(
          {Form::store, window.array, {maker_.owned_index(window), cast_to(kind, named(name))}});
    }
  }

  void fill_buffers() {
    for (int array = 0; array < first_private; ++array) {
      const std::int64_t size = array < first_output ? max_stride * program_.items + input_slack
                                                     : output_ends_[array - first_output] + 16;
      // A period that is prime to every stride, and cheaper than a roll for each element.
      Contents period(97);
      for (Datum& element : period) element = dice_.datum(kind_of_array(array));
      Contents& contents = program_.buffers.emplace_back(size);
      for (std::int64_t i = 0; i < size; ++i) contents[i] = period[i % period.size()];
    }
  }

  Name define(Kind kind, bool uniform, bool assignable = false) {
    return maker_.scope.emplace_back(Name{program_.slots++, kind, uniform, assignable});
  }

  void add_definition(Block& block, Form form, bool uniform) {
    const Expression value = maker_.make(maker_.any_kind(), uniform);
    block.push_back({form, define(value.kind, uniform, form == Form::declare).slot, {value}});
  }

  Block nested(const Place& place) {
    const std::size_t visible = maker_.scope.size();
    Block block;
    add_statements(block, place, 1 + dice_.below(3));
    maker_.scope.resize(visible);
    return block;
  }

  void add_statements(Block& block, const Place& place, int count) {
    for (int k = 0; k < count; ++k) {
      if (place.collective && place.uniform && dice_.one_in(5)) {
        add_collective(block);
      } else if (place.depth_left > 0 && dice_.below(6) < place.depth_left) {
        add_nested(block, place);
      } else if (dice_.one_in(place.turn ? 4 : 20)) {
        add_jump(block, place);
      } else {
        add_plain(block, place);
      }
      if (swaps_ && dice_.one_in(2)) add_swap(block, place);
    }
  }

  void add_plain(Block& block, const Place& place) {
    const int choice = dice_.below(12);
    if (choice < 2) {
      const Form form = dice_.one_in(2) ? Form::let : Form::declare;
      add_definition(block, form, place.uniform && dice_.one_in(3));
    } else if (choice < 5) {
      const Window window = dice_.pick(maker_.windows);
      add_store(block, Form::store, window.array, maker_.owned_index(window));
    } else if (choice == 5 && !program_.private_arrays.empty()) {
      add_store(block, Form::store, program_.private_arrays.front(),
                maker_.bounded(Kind::i64, private_size, dice_.one_in(3)));
    } else if (choice == 6 && dice_.one_in(2)) {
      add_store(block, Form::tally, tally_array,
                operate(Operation::add, {maker_.bounded(Kind::i64, tally_count, dice_.one_in(3)),
                                         literal(tallies_, Kind::i64)}));
    } else {
      const Name target = any_variable(place.uniform);
      add_update(block, target, maker_.make(target.kind, target.uniform));
    }
  }

  void add_swap(Block& block, const Place& place) {
    const Name first = any_variable(place.uniform);
    std::vector<Name> alike;
    for (const Name& name : maker_.scope) {
      if (name.assignable && name.kind == first.kind && name.uniform == first.uniform &&
          name.slot != first.slot)
        alike.push_back(name);
    }
    if (alike.empty()) {
      const Expression value = maker_.make(first.kind, first.uniform, 1);
      alike.push_back(define(first.kind, first.uniform, true));
      block.push_back({Form::declare, alike.front().slot, {value}});
    }
    block.push_back({Form::swap, first.slot, {named(dice_.pick(alike))}});
    block.back().way = dice_.below(ways_to_swap);
  }

  void add_store(Block& block, Form form, int array, const Expression& index) {
    block.push_back({form, array, {index, maker_.make(kind_of_array(array), false)}});
  }

  Name any_variable(bool may_be_uniform) {
    std::vector<Name> variables;
    for (const Name& name : maker_.scope) {
      if (name.assignable && (may_be_uniform || !name.uniform)) variables.push_back(name);
    }
    return dice_.pick(variables);
  }

  /// Mostly mixes the old value in, so that a wrong number of turns shows.
  void add_update(Block& block, const Name& target, Expression value) {
    if (!dice_.one_in(4)) {
      const Operation mix = target.kind == Kind::boolean ? Operation::bit_xor : Operation::add;
      value = operate(mix, {named(target), value});
    }
    block.push_back({Form::assign, target.slot, {std::move(value)}});
  }

  void add_jump(Block& block, const Place& place) {
    const bool returns = !place.turn || dice_.one_in(5);
    const bool together = returns ? place.collective : place.loop_uniform;
    if (together && !place.uniform) return;
    const Form leave = dice_.one_in(2) ? Form::break_ : Form::continue_;
    // Seldom true, so that the statements after it still run; in a loop, true in one turn.
    const Expression now =
        place.turn ? cast_to(Kind::i32, named(*place.turn)) : literal(1, Kind::i32);
    const Expression rarely =
        operate(Operation::equal, {maker_.bounded(Kind::i32, 3, together), now});
    block.push_back({Form::branch, 0, {rarely}, {{returns ? Form::return_ : leave}}});
  }

  void add_nested(Block& block, const Place& place) {
    const bool uniform = dice_.one_in(2);
    Place inner = place;
    inner.depth_left = place.depth_left - 1;
    inner.uniform = place.uniform && uniform;
    if (dice_.one_in(2)) {
      Statement branch{Form::branch, 0, {maker_.make(Kind::boolean, uniform)}, nested(inner)};
      if (dice_.one_in(2)) branch.otherwise = nested(inner);
      block.push_back(std::move(branch));
      return;
    }
    // A loop with uniform bounds may still be one that items leave one by one.
    inner.uniform = inner.uniform && !dice_.one_in(4);
    inner.loop_uniform = inner.uniform;
    const std::size_t visible = maker_.scope.size();
    if (dice_.one_in(3)) {
      add_while_loop(block, inner, uniform);
    } else {
      add_counted_loop(block, inner, uniform);
    }
    maker_.scope.resize(visible);
  }

  Block loop_body(Place inner, const Name& turn) {
    inner.turn = turn;
    const Name witness = any_variable(inner.uniform);
    Block body = nested(inner);
    if (dice_.one_in(2)) add_jump(body, inner);
    add_update(body, witness, maker_.make(witness.kind, witness.uniform, 0));
    return body;
  }

  void add_counted_loop(Block& block, const Place& inner, bool uniform_bounds) {
    const Kind kind = dice_.pick(std::vector{Kind::i32, Kind::i64, Kind::u32, Kind::i8});
    Statement loop{Form::counted};
    loop.operands = {dice_.one_in(2) ? literal(0, kind) : maker_.bounded(kind, 2, uniform_bounds),
                     dice_.one_in(4) ? literal(3, kind) : maker_.bounded(kind, 6, uniform_bounds)};
    loop.step = dice_.pick({1, 1, 2, is_signed_integer(kind) ? -1 : 3});
    loop.unroll = dice_.pick({0, 0, 0, 2});
    if (loop.step < 0) std::swap(loop.operands[0], loop.operands[1]);
    const Name counter = define(kind, inner.uniform);
    loop.slot = counter.slot;
    loop.body = loop_body(inner, counter);
    block.push_back(std::move(loop));
  }

  void add_while_loop(Block& block, const Place& inner, bool uniform_condition) {
    const Name turns = define(Kind::i32, inner.uniform);
    const auto turns_and = [&](Operation operation, int number) {
      return operate(operation, {named(turns), literal(number, Kind::i32)});
    };
    const Expression wanted =
        operate(Operation::bit_or, {turns_and(Operation::less, dice_.below(3)),
                                    maker_.make(Kind::boolean, uniform_condition)});
    Statement loop{Form::repeat,
                   0,
                   {operate(Operation::bit_and, {turns_and(Operation::less, 4), wanted})},
                   loop_body(inner, turns)};
    loop.body.insert(loop.body.begin(), {Form::assign, turns.slot, {turns_and(Operation::add, 1)}});
    block.push_back({Form::declare, turns.slot, {literal(0, Kind::i32)}});
    block.push_back(std::move(loop));
  }

  void add_collective(Block& block) {
    std::vector forms{Form::exchange, Form::exchange, Form::exchange, Form::reduce};
    if (program_.group_size < 8) forms.push_back(Form::scan);
    if (program_.group_size % 64 == 0) {
      forms.insert(forms.end(), {Form::shuffle, Form::shuffle, Form::ballot});
    }
    const Form form = dice_.pick(forms);
    const bool moves = form == Form::exchange || form == Form::shuffle;
    const Kind fixed_kind = form == Form::ballot ? Kind::boolean : Kind::u32;
    const Kind kind = moves ? maker_.number_kind() : fixed_kind;
    std::vector operands{maker_.make(kind, false, 1)};
    if (moves) operands.push_back(maker_.bounded(Kind::i32, program_.group_size, dice_.one_in(4)));
    const Name result = define(form == Form::ballot ? Kind::u64 : kind, form == Form::reduce);
    block.push_back({form, result.slot, std::move(operands)});
    const Name target = any_variable(result.uniform);
    add_update(block, target, cast_to(target.kind, named(result)));
  }

  static constexpr int tally_array = first_output + static_cast<int>(Kind::u32);
  static constexpr int tally_count = 3;

  /// Only some seeds have swaps, so that those which show a driver's fault keep their kernels.
  bool swaps_;
  Dice dice_;
  Program program_;
  ExpressionMaker maker_;
  std::array<std::int64_t, number_kinds> output_ends_{};
  std::int64_t tallies_ = 0;
};

}  // namespace

Program generate_program(std::uint64_t seed, bool with_double) {
  return ProgramMaker(seed, with_double).program();
}

}  // namespace conformance
