#pragma once

// A generated kernel as plain data, so that it can be both traced and run on the host.

#include <crosslane/device.hpp>

#include "core/compiler/ir/function.hpp"
#include "tests/conformance/model/datum.hpp"

namespace conformance {

struct Expression {
  enum class Form : std::uint8_t {
    literal,
    named,      ///< The value or variable `slot`.
    load,       ///< Element `operands[0]` of the array `slot`.
    operation,  ///< `operation` of the operands.
    cast,
    select,
  };

  Form form = Form::literal;
  Kind kind = Kind::boolean;
  std::vector<Expression> operands;
  int slot = 0;
  Operation operation = Operation::add;
  Datum literal;
};

/// The slots that have a value before the first statement. The last two are for group kernels.
enum GivenSlot : std::uint8_t { item_slot, argument_slot, local_slot, group_slot, given_slots };

struct Statement {
  enum class Form : std::uint8_t {
    let,      ///< The value `slot` is `operands[0]`.
    declare,  ///< The variable `slot` starts as `operands[0]`.
    assign,
    swap,     ///< The variables `slot` and `operands[0]` change places, as `way` says.
    store,    ///< Element `operands[0]` of the array `slot` becomes `operands[1]`.
    tally,    ///< The same, but an atomic addition, in an array of u32.
    branch,   ///< `body` if `operands[0]`, else `otherwise`.
    counted,  ///< `body` for `slot` from `operands[0]` to `operands[1]` by `step`.
    repeat,   ///< `body` while `operands[0]`.
    break_,
    continue_,
    return_,
    // The rest need the whole group, and define the value `slot` from every item's `operands[0]`.
    exchange,  ///< That of item `operands[1]`, through shared memory.
    shuffle,   ///< That of lane `operands[1]`.
    ballot,
    reduce,  ///< The sum of all, of u32.
    scan,    ///< The sum up to this item, of u32.
  };

  Form form = Form::let;
  int slot = 0;
  std::vector<Expression> operands;
  std::vector<Statement> body, otherwise;
  int step = 1;
  int unroll = 0;
  int way = 0;
};

constexpr int ways_to_swap = 7;

using Block = std::vector<Statement>;
using Contents = std::vector<Datum>;

/// Arrays are numbered by kind: the inputs, then the outputs, then each item's private ones.
constexpr int number_kinds = static_cast<int>(Kind::boolean);
constexpr int first_output = number_kinds;
constexpr int first_private = 2 * number_kinds;
constexpr int private_size = 5;

constexpr Kind kind_of_array(int array) { return static_cast<Kind>(array % number_kinds); }
constexpr bool holds_16_bits(int array) {
  return kind_of_array(array) == Kind::i16 || kind_of_array(array) == Kind::u16;
}

struct Program {
  std::int64_t items = 0;
  /// 0 for an item kernel.
  int group_size = 0;
  /// The elements by which the views of the buffers are offset.
  int misalignment = 0;
  int argument = 0;
  /// The arrays of i16 hold the bits of `half` and those of u16 of `bfloat16`, which are loaded and
  /// stored as f32.
  bool has_halves = false;
  int slots = given_slots;
  std::vector<int> private_arrays;
  /// The inputs and the outputs before the launch.
  std::vector<Contents> buffers;
  Block body;
};

/// A program that ends, stays within its arrays and has no races. A seed gives the same one
/// everywhere.
Program generate_program(std::uint64_t seed, bool with_double);

Program with_halves(Program program);

/// These two return the buffers as the program leaves them.
std::vector<Contents> run_on_host(const Program& program, int subgroup_width);
std::vector<Contents> run_on_device(const Program& program, const crosslane::Device& device);

crosslane::ir::Function trace_of(const Program& program, const crosslane::Traits& traits);

/// The program as text, to read when it fails.
std::string listing(const Program& program);

}  // namespace conformance
