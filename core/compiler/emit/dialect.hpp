#pragma once

// A C-family language, as tables. Patterns are fmt strings: {0}, {1} and {2} are the operands,
// {T} is the result's type, {U} the unsigned type in which it wraps, {N} its number of bits, and
// {f} is "f" for float.

#include "core/compiler/ir/type.hpp"

#include <string>
#include <vector>

namespace crosslane::emit {

/// A set of types.
using Types = std::uint16_t;

template <class... Rest>
constexpr Types types(Rest... members) {
  return static_cast<Types>(((1U << static_cast<unsigned>(members)) | ...));
}

inline constexpr Types all_types = 0xffff;
inline constexpr Types float_types = types(ir::Type::f32, ir::Type::f64);
inline constexpr Types long_types = types(ir::Type::i64, ir::Type::u64);

/// How an operation is written for some result types. The first entry that matches counts.
template <class Operation>
struct Spelling {
  Operation op;
  Types result;
  std::string_view pattern;
};

/// The pattern for `op` and `result`; empty if there is none.
template <class Operation>
std::string_view find_spelling(const std::vector<Spelling<Operation>>& table, Operation op,
                               ir::Type result) {
  for (const Spelling<Operation>& entry : table) {
    if (entry.op == op && (entry.result & types(result)) != 0) return entry.pattern;
  }
  return {};
}

using TypeNames = std::array<std::string_view, ir::type_count>;

/// Enough to print scalar expressions.
struct ExpressionDialect {
  TypeNames type_names;
  /// Ends a 64-bit integer literal.
  std::string_view long_suffix;
  /// Calls the function {0} of the C math library, such as "sqrt".
  std::string_view math_function;
  /// Beyond C's own operators and functions, which these override. A bit cast's operand is an
  /// integer or a float, whichever its result is not.
  std::vector<Spelling<ir::Op>> operations;
  /// {0} is a pointer to the element or, in a language without pointers, the element. All are
  /// relaxed.
  std::vector<Spelling<ir::AtomicOp>> atomics;
  std::string_view local_id;
  /// {0} is the dimension's number and {1} its letter.
  std::string_view group_id;
  /// Ends a `double` literal.
  std::string_view double_suffix;
  /// Whether the compiler computes with a `float` literal as if it were a `double`.
  bool reads_floats_as_doubles = false;
};

/// Enough to print a kernel whose items are threads.
struct ThreadDialect {
  ExpressionDialect expressions;
  std::string preamble;
  /// Added where the kernel has doubles, 64-bit atomics, and `pack_half` or `unpack_half`.
  std::string double_preamble;
  std::string_view long_atomics_preamble;
  std::string_view half_preamble;
  /// Comes before the kernel's name; {0} is the number of items in a group.
  std::string_view kernel_head;
  /// Takes its place, if given, where registers are worth more than many resident groups.
  std::string_view arithmetic_kernel_head;
  std::string_view restrict_keyword;
  /// By `ir::Space`: what qualifies a pointer into the space, and what declares an array in it.
  std::array<std::string_view, 4> pointer_qualifiers;
  std::array<std::string_view, 4> array_qualifiers;
  /// Whether a buffer arrives as its allocation and a byte offset, rather than as one pointer.
  bool buffers_have_offsets = false;
  /// A count follows these to name a vector type; {0} is that type and {1} the components.
  TypeNames vector_stems;
  std::string_view vector_literal;
  std::string_view barrier;
  /// By `Scope`.
  std::array<std::string_view, 2> fences;
  /// Needed only with native subgroups.
  std::string_view shuffle;
  std::string_view ballot;
  /// Begin the definition of a value: of any other type, and of a floating-point one.
  std::array<std::string_view, 2> value_qualifiers{"const ", "const "};
  /// The types in memory, for those that are held in a wider one.
  TypeNames stored_types{};
  /// Before a loop that is not to be unrolled, and one that is to be {0} times.
  std::array<std::string_view, 2> unroll_hints{"#pragma unroll 1", "#pragma unroll {0}"};
  /// If given, it stands before each loop that has no counter.
  std::string_view open_loop_hint;
  /// If given, it stands where all items meet again after a branch or a loop that parts them, in
  /// kernels with barriers.
  std::string_view rejoin_marker;
  /// By type, if given: a function that returns its argument, in a way that hides that the items of
  /// a subgroup have the same one. Such values pass it before items choose among them and others.
  TypeNames own_copy{};
  /// A kernel with more shared memory than this cuts all its arrays from one that the launch gives.
  std::int64_t most_declared_shared_bytes = INT64_MAX;
  /// Declares that one as `launch_shared`; {0} is its bytes.
  std::string_view launch_shared_array;
};

}  // namespace crosslane::emit
