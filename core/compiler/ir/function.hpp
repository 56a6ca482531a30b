#pragma once

// The IR: a tree of structured regions over immutable scalar values, explicit variables, and
// memories that are addressed by index. docs/internals/ir.md gives the overview.

#include "core/compiler/ir/signature.hpp"

#include <span>

namespace crosslane::ir {

/// An index into `Function::values`.
using Id = std::uint32_t;

enum class Origin : std::uint8_t {
  // Leaves need no statement and are valid everywhere.
  constant,
  scalar_argument,
  item,        ///< i64; item kernels only
  local_id,    ///< i32, the linear place in the group; group kernels only
  group_id,    ///< i64, counted from the first group of this dispatch; group kernels only
  group_size,  ///< i32; only where the launch gives it
  // The rest are results of statements.
  computed,
  statement,
};

struct ValueInfo {
  Type type = Type::boolean;
  Origin origin = Origin::statement;
  /// The normalised bits of a constant, the slot of an argument, or a dimension.
  std::uint64_t payload = 0;
  /// For a computed value, a copy of its statement's operation, for passes that look upward.
  Op op = Op::add;
  std::array<Id, 3> operands{};
  Facts facts;

  [[nodiscard]] bool is_leaf() const {
    return origin != Origin::computed && origin != Origin::statement;
  }
};

struct Statement;
using Region = std::vector<Statement>;

struct Statement {
  Kind kind = Kind::compute;
  std::vector<Id> operands;
  std::vector<Id> results;
  /// A variable, a memory or a loop; see `Kind`.
  std::uint32_t target = 0;
  /// Added to an access's place, in scalars of the accessed type.
  std::int64_t offset = 0;
  /// An access has an index for each of its memory's axes or, with 0 here, a single *linear* index
  /// that counts scalars of the accessed type. From `linearize_accesses` on all are linear.
  std::uint8_t axes = 0;
  /// If there are any, an i32 after the indices picks the memory: 0 is `target`, and these follow.
  std::vector<std::uint32_t> alternatives;
  /// The access is neither dropped, nor joined with or moved past another.
  bool is_volatile = false;
  Op op = Op::add;
  AtomicOp atomic = AtomicOp::load;
  Order order = Order::relaxed;
  Scope scope = Scope::device;
  /// Of a tile product: the rows of A, the columns of B, and the length that they share.
  std::array<std::uint16_t, 3> tile{};
  /// A hint for a counted loop; 0 leaves it to the device's compiler.
  int unroll = 0;
  std::vector<Region> regions;
  Location where;

  [[nodiscard]] bool is_loop() const { return has(kind, KindRow::loops); }
  [[nodiscard]] bool is_jump() const { return has(kind, KindRow::jumps); }
  [[nodiscard]] bool is_access() const { return has(kind, KindRow::accesses); }
  [[nodiscard]] bool is_collective() const { return has(kind, KindRow::collective); }
  [[nodiscard]] bool has_mask() const {
    return has(kind, KindRow::in_subgroup) &&
           operands.size() > kind_table[kind].operands.value_or(operands.size());
  }

  /// An access's operands are its address, which is the indices and any choice, and then its
  /// values.
  [[nodiscard]] std::size_t index_count() const { return std::max<std::size_t>(axes, 1); }
  [[nodiscard]] std::size_t address_length() const {
    return index_count() + (alternatives.empty() ? 0 : 1);
  }
  [[nodiscard]] std::span<const Id> address() const {
    return std::span(operands).first(address_length());
  }
  [[nodiscard]] std::span<const Id> stored() const {
    return std::span(operands).subspan(address_length());
  }

  /// A copy without results and regions.
  [[nodiscard]] Statement header() const;
  bool operator==(const Statement&) const = default;
};

struct Function : Signature {
  std::vector<ValueInfo> values;
  std::vector<Type> variables;
  Region body;

  [[nodiscard]] Type type(Id value) const { return values[value].type; }
  [[nodiscard]] const Facts& facts(Id value) const { return values[value].facts; }

  /// The number, if `value` is an integer or bool constant.
  [[nodiscard]] std::optional<Int128> integer_constant(Id value) const;

  /// The type of the elements that a load, a store or an atomic operation touches.
  [[nodiscard]] Type accessed_type(const Statement& access) const;

  /// Whether a counted loop's step is a negative constant.
  [[nodiscard]] bool counts_down(const Statement& loop) const;
};

/// An integer as `base + offset`; without a base it is the constant `offset`.
struct Sum {
  std::optional<Id> base;
  Int128 offset = 0;
};
Sum split_constant(const Function& function, Id value);

/// Calls `visit` for each statement of `region` and of the regions within, parents first.
template <class Visit>
void for_each_statement(std::span<const Statement> region, Visit&& visit) {
  for (const Statement& statement : region) {
    visit(statement);
    for (const Region& inner : statement.regions) for_each_statement(inner, visit);
  }
}

template <class Predicate>
bool any_statement(const Region& region, Predicate&& predicate);

/// Whether `predicate` holds for `statement` or for one within it.
template <class Predicate>
bool holds_within(const Statement& statement, Predicate&& predicate) {
  bool found = predicate(statement);
  for (const Region& inner : statement.regions) found = found || any_statement(inner, predicate);
  return found;
}

template <class Predicate>
bool any_statement(const Region& region, Predicate&& predicate) {
  bool found = false;
  for (const Statement& statement : region) found = found || holds_within(statement, predicate);
  return found;
}

/// Whether `statement` is, or holds, a break or continue of a loop around it.
bool jumps_out(const Statement& statement);

/// Whether `statement` is, or holds, a statement of this kind.
bool contains(const Statement& statement, Kind kind);
inline bool has_barrier(const Statement& statement) { return contains(statement, Kind::barrier); }

/// Which values the function's statements take as operands, by Id.
std::vector<bool> used_values(const Function& function);

}  // namespace crosslane::ir
