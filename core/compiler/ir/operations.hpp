#pragma once

// The properties of operations, atomic operations and kinds of statements. What each computes is
// in evaluate.cpp.

#include "core/compiler/ir/type.hpp"

#include <optional>

namespace crosslane::ir {

/// The types that an operation takes.
enum class Domain : std::uint8_t { all, numbers, bits, integers, reals };

constexpr bool is_in(Domain domain, Type type) {
  switch (domain) {
    case Domain::numbers: return type != Type::boolean;
    case Domain::bits: return !is_float(type);
    case Domain::integers: return is_integer(type);
    case Domain::reals: return is_float(type);
    default: return true;
  }
}

/// The operands and the result have one type, unless a property says otherwise, or the operation is
/// `select`, whose first operand is a bool.
struct OpRow {
  enum Property : std::uint8_t {
    compares = 1 << 0,     ///< The result is a bool.
    retypes = 1 << 1,      ///< The statement names the result's type.
    commutative = 1 << 2,  ///< Of arithmetic on integers.
    modular = 1 << 3,      ///< The result's low bits follow from the operands' low bits.
    elementary = 1 << 4,   ///< A library's function, whose last bits differ among devices.
    approximate = 1 << 5,  ///< It stands for its `counterpart`, with less accuracy.
  };

  Op key{};
  std::string_view name;
  std::size_t arity = 0;
  Domain domain{};
  int properties = 0;
  /// Unless this one is approximate: what fast math puts in its place.
  std::optional<Op> counterpart;
};

inline constexpr auto op_table = [] {
  using enum OpRow::Property;
  return table_of<OpRow>({
      {Op::add, "add", 2, Domain::numbers, commutative | modular},
      {Op::multiply, "multiply", 2, Domain::numbers, commutative | modular},
      {Op::subtract, "subtract", 2, Domain::numbers, modular},
      {Op::negate, "negate", 1, Domain::numbers, modular},
      {Op::divide, "divide", 2, Domain::numbers, 0, Op::fast_divide},
      {Op::remainder, "remainder", 2, Domain::numbers},
      {Op::abs, "abs", 1, Domain::numbers},
      {Op::min, "min", 2, Domain::numbers, commutative},
      {Op::max, "max", 2, Domain::numbers, commutative},
      {Op::bit_and, "bit_and", 2, Domain::bits, commutative | modular},
      {Op::bit_or, "bit_or", 2, Domain::bits, commutative | modular},
      {Op::bit_xor, "bit_xor", 2, Domain::bits, commutative | modular},
      {Op::bit_not, "bit_not", 1, Domain::bits, modular},
      {Op::shift_left, "shift_left", 2, Domain::integers},
      {Op::shift_right, "shift_right", 2, Domain::integers},
      {Op::multiply_high, "multiply_high", 2, Domain::integers},
      {Op::popcount, "popcount", 1, Domain::integers},
      {Op::count_leading_zeros, "count_leading_zeros", 1, Domain::integers},
      {Op::equal, "equal", 2, Domain::all, compares},
      {Op::not_equal, "not_equal", 2, Domain::all, compares},
      {Op::less, "less", 2, Domain::numbers, compares},
      {Op::less_equal, "less_equal", 2, Domain::numbers, compares},
      {Op::select, "select", 3, Domain::all, modular},
      {Op::convert, "convert", 1, Domain::all, retypes},
      {Op::bit_cast, "bit_cast", 1, Domain::all, retypes},
      {Op::pack_half, "pack_half", 1, Domain::reals, retypes},
      {Op::unpack_half, "unpack_half", 1, Domain::integers, retypes},
      {Op::fma, "fma", 3, Domain::reals},
      {Op::floor, "floor", 1, Domain::reals},
      {Op::ceil, "ceil", 1, Domain::reals},
      {Op::trunc, "trunc", 1, Domain::reals},
      {Op::round_even, "round_even", 1, Domain::reals},
      {Op::sqrt, "sqrt", 1, Domain::reals, 0, Op::fast_sqrt},
      {Op::rsqrt, "rsqrt", 1, Domain::reals, 0, Op::fast_rsqrt},
      {Op::exp, "exp", 1, Domain::reals, elementary, Op::fast_exp},
      {Op::log, "log", 1, Domain::reals, elementary, Op::fast_log},
      {Op::sin, "sin", 1, Domain::reals, elementary, Op::fast_sin},
      {Op::cos, "cos", 1, Domain::reals, elementary, Op::fast_cos},
      {Op::exp2, "exp2", 1, Domain::reals, elementary},
      {Op::log2, "log2", 1, Domain::reals, elementary},
      {Op::tan, "tan", 1, Domain::reals, elementary},
      {Op::asin, "asin", 1, Domain::reals, elementary},
      {Op::acos, "acos", 1, Domain::reals, elementary},
      {Op::atan, "atan", 1, Domain::reals, elementary},
      {Op::tanh, "tanh", 1, Domain::reals, elementary},
      {Op::expm1, "expm1", 1, Domain::reals, elementary},
      {Op::log1p, "log1p", 1, Domain::reals, elementary},
      {Op::log10, "log10", 1, Domain::reals, elementary},
      {Op::sinh, "sinh", 1, Domain::reals, elementary},
      {Op::cosh, "cosh", 1, Domain::reals, elementary},
      {Op::cbrt, "cbrt", 1, Domain::reals, elementary},
      {Op::erf, "erf", 1, Domain::reals, elementary},
      {Op::erfc, "erfc", 1, Domain::reals, elementary},
      {Op::lgamma, "lgamma", 1, Domain::reals, elementary},
      {Op::hypot, "hypot", 2, Domain::reals, elementary},
      {Op::atan2, "atan2", 2, Domain::reals, elementary},
      {Op::pow, "pow", 2, Domain::reals, elementary},
      {Op::fast_divide, "fast_divide", 2, Domain::reals, approximate, Op::divide},
      {Op::fast_sqrt, "fast_sqrt", 1, Domain::reals, approximate, Op::sqrt},
      {Op::fast_rsqrt, "fast_rsqrt", 1, Domain::reals, approximate, Op::rsqrt},
      {Op::fast_exp, "fast_exp", 1, Domain::reals, approximate, Op::exp},
      {Op::fast_log, "fast_log", 1, Domain::reals, approximate, Op::log},
      {Op::fast_sin, "fast_sin", 1, Domain::reals, approximate, Op::sin},
      {Op::fast_cos, "fast_cos", 1, Domain::reals, approximate, Op::cos},
      {Op::rsqrt_estimate, "rsqrt_estimate", 1, Domain::reals, approximate, Op::rsqrt},
  });
}();

constexpr std::string_view name_of(Op op) { return op_table[op].name; }
constexpr bool has(Op op, OpRow::Property property) {
  return (op_table[op].properties & property) != 0;
}
constexpr bool is_comparison(Op op) { return has(op, OpRow::compares); }

/// These two return `op` itself if it has no such form.
constexpr Op accurate_form(Op op) {
  return has(op, OpRow::approximate) ? *op_table[op].counterpart : op;
}
constexpr Op fast_form(Op op) {
  return has(op, OpRow::approximate) ? op : op_table[op].counterpart.value_or(op);
}

struct AtomicRow {
  AtomicOp key{};
  std::string_view name;
  /// The operands after the address.
  std::size_t values = 0;
  Domain domain{};
  /// What combines the old element with the value.
  std::optional<Op> combine;
};

inline constexpr auto atomic_table = table_of<AtomicRow>({
    {AtomicOp::load, "load", 0, Domain::numbers},
    {AtomicOp::store, "store", 1, Domain::numbers},
    {AtomicOp::exchange, "exchange", 1, Domain::numbers},
    {AtomicOp::compare_exchange, "compare_exchange", 2, Domain::numbers},
    {AtomicOp::add, "add", 1, Domain::numbers, Op::add},
    {AtomicOp::min, "min", 1, Domain::integers, Op::min},
    {AtomicOp::max, "max", 1, Domain::integers, Op::max},
    {AtomicOp::bit_and, "bit_and", 1, Domain::integers, Op::bit_and},
    {AtomicOp::bit_or, "bit_or", 1, Domain::integers, Op::bit_or},
    {AtomicOp::bit_xor, "bit_xor", 1, Domain::integers, Op::bit_xor},
});

enum class Kind : std::uint8_t {
  compute,  ///< result = op(operands)
  declare,  ///< variable `target` begins as operand 0
  read,     ///< result = variable `target`
  write,    ///< variable `target` = operand 0
  /// The results are consecutive scalars of memory `target`, from the statement's address on. With
  /// several results the first is aligned to them all.
  load,
  store,   ///< As load, with the values after the address.
  atomic,  ///< As store; the result is the old value.
  fence,
  barrier,
  // These three may have one more operand, a u64 with a bit for each lane that takes part.
  subgroup_barrier,
  shuffle,  ///< result = operand 0 of the subgroup's lane operand 1
  ballot,   ///< result = a bit for each lane in which operand 0 holds
  /// results = A * B + C, for matrices that the subgroup holds together: counting row by row, lane
  /// k has elements k, k + width and so on. The operands are the lane's parts of A, B and C.
  tile_product,
  branch,        ///< if (operand 0) region 0 else region 1
  loop,          ///< region 0, until it is left
  counted_loop,  ///< for (result = operand 0; result short of operand 1; result += operand 2)
  // These two mean the loop that lies `target` loops outside the innermost.
  break_loop,
  continue_loop,
  exit_kernel,
};

struct KindRow {
  enum Property : std::uint8_t {
    local = 1 << 0,         ///< It touches only the item's own values and variables.
    accesses = 1 << 1,      ///< It has an address.
    communicates = 1 << 2,  ///< It orders the accesses of several items.
    collective = 1 << 3,    ///< All items of the group must reach it, or those of its mask.
    in_subgroup = 1 << 4,
    loops = 1 << 5,
    jumps = 1 << 6,
  };

  Kind key{};
  std::string_view name;
  int properties = 0;
  /// These are absent where the count varies. A mask is not counted.
  std::optional<std::size_t> operands, results;
  std::size_t regions = 0;
};

inline constexpr auto kind_table = [] {
  using enum KindRow::Property;
  return table_of<KindRow>({
      {Kind::compute, "compute", local, {}, 1},
      {Kind::declare, "var", local, 1, 0},
      {Kind::read, "read", local, 0, 1},
      {Kind::write, "write", local, 1, 0},
      {Kind::load, "load", accesses, {}, {}},
      {Kind::store, "store", accesses, {}, 0},
      {Kind::atomic, "atomic", accesses | communicates, {}, 1},
      {Kind::fence, "fence", communicates, 0, 0},
      {Kind::barrier, "barrier", communicates | collective, 0, 0},
      {Kind::subgroup_barrier, "subgroup_barrier", communicates | collective | in_subgroup, 0, 0},
      {Kind::shuffle, "shuffle", collective | in_subgroup, 2, 1},
      {Kind::ballot, "ballot", collective | in_subgroup, 1, 1},
      {Kind::tile_product, "tile_product", collective | in_subgroup, {}, {}},
      {Kind::branch, "if", 0, 1, 0, 2},
      {Kind::loop, "loop", loops, 0, 0, 1},
      {Kind::counted_loop, "for", loops, 3, 1, 1},
      {Kind::break_loop, "break", jumps, 0, 0},
      {Kind::continue_loop, "continue", jumps, 0, 0},
      {Kind::exit_kernel, "return", jumps, 0, 0},
  });
}();

constexpr bool has(Kind kind, KindRow::Property property) {
  return (kind_table[kind].properties & property) != 0;
}

}  // namespace crosslane::ir
