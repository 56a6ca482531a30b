#pragma once

// The IR: a tree of structured regions over immutable scalar values, explicit variables, and
// memories that are addressed by index. docs/architecture.md gives the overview.

#include "core/compiler/ir/facts.hpp"
#include "core/compiler/ir/type.hpp"

#include <optional>
#include <string>
#include <vector>

namespace crosslane::ir {

/// An index into `Function::values`.
using Id = std::uint32_t;

enum class Origin : std::uint8_t {
  // Leaves need no statement and are valid everywhere.
  constant,
  scalar_argument,
  item,      ///< i64; item kernels only
  local_id,  ///< i32, the linear place in the group; group kernels only
  group_id,  ///< i64, counted from the first group of this dispatch; group kernels only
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

  [[nodiscard]] bool is_leaf() const { return origin < Origin::computed; }
};

enum class Kind : std::uint8_t {
  compute,  ///< result = op(operands)
  declare,  ///< variable `target` begins as operand 0
  read,     ///< result = variable `target`
  write,    ///< variable `target` = operand 0
  /// Results are consecutive elements of memory `target`, from operand 0 + `offset` on. An index
  /// counts elements of the accessed type. With several results the first is aligned to them all.
  load,
  store,   ///< As load, with the values after the index.
  atomic,  ///< As store; the result is the old value.
  fence,
  barrier,
  shuffle,       ///< result = operand 0 of the subgroup's lane operand 1
  ballot,        ///< result = a bit for each lane in which operand 0 holds
  branch,        ///< if (operand 0) region 0 else region 1
  loop,          ///< region 0, until it is left
  counted_loop,  ///< for (result = operand 0; result short of operand 1; result += operand 2)
  break_loop,
  continue_loop,
  exit_kernel,
};

struct Statement;
using Region = std::vector<Statement>;

struct Statement {
  Kind kind = Kind::compute;
  std::vector<Id> operands;
  std::vector<Id> results;
  std::uint32_t target = 0;
  std::int64_t offset = 0;
  Op op = Op::add;
  AtomicOp atomic = AtomicOp::load;
  Order order = Order::relaxed;
  Scope scope = Scope::device;
  /// A hint for a counted loop; 0 leaves it to the device's compiler.
  int unroll = 0;
  std::vector<Region> regions;
  Location where;

  [[nodiscard]] bool is_loop() const { return kind == Kind::loop || kind == Kind::counted_loop; }
  [[nodiscard]] bool is_jump() const { return kind >= Kind::break_loop; }
  [[nodiscard]] bool is_access() const { return kind >= Kind::load && kind <= Kind::atomic; }
  /// Every item of the group must reach it.
  [[nodiscard]] bool is_collective() const { return kind >= Kind::barrier && kind <= Kind::ballot; }
};

enum class Space : std::uint8_t { global, shared, per_item, constant };

struct Memory {
  Space space = Space::global;
  Access access = Access::read_write;
  /// Of all but global memory.
  std::int64_t bytes = 0;
  /// Of global memory: its place among the launch's buffers.
  std::uint32_t argument = 0;
  /// Of constant memory.
  std::string contents;
  /// Whether it is known to start at a multiple of `widest_access` bytes.
  bool aligned = false;
  /// The loops in which it is declared. Its contents do not last from one of their turns to the
  /// next.
  int loops_around = 0;
};

/// The most bytes that one access moves. Allocations are padded to a multiple of it.
inline constexpr int widest_access = 16;

/// What a scalar argument means, as far as a launch can promise something about it.
enum class Role : std::uint8_t { user, size, pitch };

struct ScalarArgument {
  Type type = Type::i64;
  Role role = Role::user;
  /// For a pitch, the bytes of the elements that it counts.
  int element_bytes = 0;
  Facts facts;
};

/// Every kernel's scalar arguments begin with three slots of each of these, for x, y and z.
namespace slot {
inline constexpr std::uint32_t extent = 0;
inline constexpr std::uint32_t group_count = 3;
/// A launch beyond the device's limits is dispatched in parts; this is where a part starts.
inline constexpr std::uint32_t first_group = 6;
inline constexpr std::uint32_t first_free = 9;
}  // namespace slot

struct GroupShape {
  std::array<int, 3> size{1, 1, 1};
  /// The positions of a launch's extent that a group stands for.
  std::array<std::int64_t, 3> covers{1, 1, 1};

  [[nodiscard]] int items() const { return size[0] * size[1] * size[2]; }
};

/// All of a function but its code.
struct Signature {
  std::string name;
  Location where;
  /// Absent in an item kernel.
  std::optional<GroupShape> group;
  std::vector<Memory> memories;
  std::vector<ScalarArgument> scalars;
  /// No item or group lies at or beyond this position.
  std::int64_t position_limit = std::int64_t{1} << 62;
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
void for_each_statement(const Region& region, Visit&& visit) {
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

/// The bytes that a space's memories take, each padded to `widest_access`.
std::int64_t bytes_in(const Signature& signature, Space space);

constexpr std::int64_t padded_bytes(std::int64_t bytes) {
  return (bytes + widest_access - 1) / widest_access * widest_access;
}

}  // namespace crosslane::ir
