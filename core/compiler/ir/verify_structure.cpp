#include "core/compiler/ir/verify.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace crosslane::ir {
namespace {

/// Stops at the first flaw, which it throws.
class StructureVerifier {
 public:
  explicit StructureVerifier(const Function& function) : function_(function) {}

  void run() {
    visible_.resize(function_.values.size());
    declared_.resize(function_.variables.size());
    verify_signature();
    verify(function_.body);
  }

  /// All that does not depend on where the statement stands.
  void verify_types(const Statement& statement) {
    statement_ = &statement;
    verify_counts(statement);
    require(!statement.is_collective() || function_.group, "{} needs a group",
            kind_table[statement.kind].name);
    verify_kind(statement);
  }

 private:
  using Values = std::span<const Id>;

  template <class... Parts>
  void require(bool holds, fmt::format_string<const Parts&...> cause, const Parts&... parts) const {
    if (!holds) throw Flaw{statement_, fmt::format(cause, parts...)};
  }

  void require_type(Values values, Type type, std::string_view what) const {
    for (const Id value : values) {
      if (function_.type(value) == type) continue;
      require(false, "{} must be {}, not {}", what, name_of(type), name_of(function_.type(value)));
    }
  }

  void require_count(Values values, std::size_t count, std::string_view what) const {
    require(values.size() == count, "the number of {} must be {}, not {}", what, count,
            values.size());
  }

  void verify_amount(const Amount& amount) const {
    const std::vector<ScalarArgument>& scalars = function_.scalars;
    require(
        !amount.slot || (*amount.slot < scalars.size() && scalars[*amount.slot].type == Type::i64),
        "an extent or a stride must be an i64 argument or a number");
  }

  void verify_signature() const {
    const auto width = static_cast<unsigned>(function_.subgroup_width);
    require(width == 0 || (function_.group && std::has_single_bit(width) && width <= 64),
            "a subgroup width needs a group, and must be a power of two up to 64");
    for (const Memory& memory : function_.memories) {
      require(memory.space != Space::shared || function_.group, "shared memory needs a group");
      require(!memory.sized_at_launch || memory.space == Space::shared,
              "only shared memory is sized at the launch");
      require(!memory.may_alias || memory.space == Space::global, "only buffers may alias");
      require(memory.axes.size() <= most_axes, "a memory has at most {} axes", most_axes);
      require(memory.axes.empty() || memory.element_bytes > 0, "axes need the size of an element");
      for (const Axis& axis : memory.axes) {
        verify_amount(axis.extent);
        verify_amount(axis.stride);
      }
    }
    for (const PassTunable& tunable : function_.tunables) {
      require(std::ranges::count(tunable.candidates, tunable.value) == 1,
              "a tunable's value must be among its candidates, once");
    }
    for (const SizeVariant& variant : function_.variants) {
      require(variant.slot < function_.scalars.size() &&
                  is_integer(function_.scalars[variant.slot].type),
              "a variant must depend on an integer argument");
    }
  }

  void verify_operand(Id value) const {
    require(value < function_.values.size(), "no such value");
    const std::optional<GroupShape>& group = function_.group;
    switch (function_.values[value].origin) {
      case Origin::local_id:
      case Origin::group_id: return require(group.has_value(), "an item kernel has no groups");
      case Origin::group_size:
        return require(group && group->sized_at_launch, "the launch gives no group size");
      default:
        return require(function_.values[value].is_leaf() || visible_[value],
                       "a value is used outside its region");
    }
  }

  void verify_computation(const Statement& statement) const {
    const OpRow& row = op_table[statement.op];
    Values operands = statement.operands;
    require_count(operands, row.arity, "operands");
    if (statement.op == Op::select) {
      require_type(operands.first(1), Type::boolean, "the condition");
      operands = operands.subspan(1);
    }
    const Type type = function_.type(operands[0]);
    require_type(operands, type, "every operand");
    require(is_in(row.domain, type), "{} is not defined for {}", row.name, name_of(type));
    if (!has(statement.op, OpRow::retypes))
      require_type(statement.results, is_comparison(statement.op) ? Type::boolean : type,
                   "the result");
    require(statement.op != Op::bit_cast ||
                size_of(type) == size_of(function_.type(statement.results[0])),
            "a bit_cast must keep the size");
    if (statement.op != Op::pack_half && statement.op != Op::unpack_half) return;
    const bool packs = statement.op == Op::pack_half;
    require_type(operands, packs ? Type::f32 : Type::u16, "the operand");
    require_type(statement.results, packs ? Type::u16 : Type::f32, "the result");
  }

  void verify_memory(const Statement& access, std::uint32_t number) const {
    require(number < function_.memories.size(), "no such memory");
    const Memory& memory = function_.memories[number];
    require(memory.access != Access::read || access.kind == Kind::load, "the memory is read-only");
    require(memory.access != Access::write || access.kind == Kind::store,
            "the memory is write-only");
    require(memory.space != Space::per_item || access.kind != Kind::atomic,
            "a private array has no atomic operations");
    if (access.axes == 0) return;
    require_count(access.address().first(access.axes), memory.axes.size(), "indices");
    require(memory.element_bytes % size_of(function_.accessed_type(access)) == 0,
            "the memory's elements are not made of {}", name_of(function_.accessed_type(access)));
  }

  void verify_access(const Statement& access) const {
    require(access.operands.size() >= access.address_length(), "the address is incomplete");
    if (access.kind == Kind::load) require_count(access.stored(), 0, "values");
    if (access.kind == Kind::atomic)
      require_count(access.stored(), atomic_table[access.atomic].values, "values");
    const std::size_t count =
        access.kind == Kind::store ? access.stored().size() : access.results.size();
    require(std::has_single_bit(count), "an access moves 1, 2, 4, 8 or 16 scalars");
    const Type type = function_.accessed_type(access);
    require(count * size_of(type) <= widest_access, "an access moves at most {} bytes",
            widest_access);
    require(type != Type::boolean, "memory holds no bool");
    require(access.kind != Kind::atomic || is_in(atomic_table[access.atomic].domain, type),
            "atomic {} is not defined for {}", atomic_table[access.atomic].name, name_of(type));
    require_type(access.stored(), type, "every value");
    require_type(access.results, type, "every result");
    for (const Id index : access.address().first(access.index_count())) {
      require(function_.type(index) == Type::i32 || function_.type(index) == Type::i64,
              "an index must be i32 or i64");
    }
    require_type(access.address().subspan(access.index_count()), Type::i32, "the choice");
    verify_memory(access, access.target);
    for (const std::uint32_t other : access.alternatives) verify_memory(access, other);
  }

  void verify_variable(const Statement& statement) const {
    require(statement.target < function_.variables.size(), "no such variable");
    const Type type = function_.variables[statement.target];
    require_type(statement.operands, type, "the variable's value");
    require_type(statement.results, type, "the variable's value");
  }

  void verify_tile_product(const Statement& product) const {
    const std::size_t width = function_.subgroup_width;
    require(width > 0, "a tile product needs a subgroup width");
    const auto part = [&](std::size_t rows, std::size_t columns) {
      require(rows * columns > 0 && rows * columns % width == 0,
              "a tile must divide among the lanes");
      return rows * columns / width;
    };
    const auto [m, n, k] = product.tile;
    const Values operands = product.operands;
    const std::size_t factors = part(m, k) + part(k, n);
    require_count(operands, factors + part(m, n), "operands");
    require_count(product.results, part(m, n), "results");
    require_type(operands.first(factors), function_.type(operands[0]), "every factor");
    require_type(operands.subspan(factors), function_.type(operands.back()), "every addend");
    require_type(product.results, function_.type(operands.back()), "every result");
    require(is_in(Domain::numbers, function_.type(operands[0])) &&
                is_in(Domain::numbers, function_.type(operands.back())),
            "a tile holds numbers");
  }

  void verify_kind(const Statement& statement) const {
    const Values operands = statement.operands;
    switch (statement.kind) {
      case Kind::compute: return verify_computation(statement);
      case Kind::declare:
      case Kind::read:
      case Kind::write: return verify_variable(statement);
      case Kind::load:
      case Kind::store:
      case Kind::atomic: return verify_access(statement);
      case Kind::shuffle:
        require_type(operands.subspan(1, 1), Type::i32, "the lane");
        return require_type(statement.results, function_.type(operands[0]), "the result");
      case Kind::ballot:
        require_type(operands.first(1), Type::boolean, "the vote");
        return require_type(statement.results, Type::u64, "the result");
      case Kind::tile_product: return verify_tile_product(statement);
      case Kind::branch: return require_type(operands, Type::boolean, "the condition");
      case Kind::counted_loop:
        require(is_integer(function_.type(statement.results[0])), "a loop counts in integers");
        return require_type(operands, function_.type(statement.results[0]), "every bound");
      default: return;
    }
  }

  void verify_counts(const Statement& statement) const {
    const KindRow& row = kind_table[statement.kind];
    Values operands = statement.operands;
    if (statement.has_mask()) {
      require_type(operands.last(1), Type::u64, "the mask");
      operands = operands.first(operands.size() - 1);
    }
    if (row.operands) require_count(operands, *row.operands, "operands");
    if (row.results) require_count(statement.results, *row.results, "results");
    require(statement.regions.size() == row.regions, "the number of regions is wrong");
  }

  void verify_scope(const Statement& statement) {
    switch (statement.kind) {
      case Kind::declare:
      case Kind::read:
      case Kind::write:
        require(declared_[statement.target] != (statement.kind == Kind::declare),
                "a variable is used outside its region");
        declared_[statement.target] = true;
        return;
      case Kind::break_loop:
      case Kind::continue_loop:
        return require(statement.target < loops_, "the jump has no such loop around it");
      default: return;
    }
  }

  void verify(const Statement& statement) {
    statement_ = &statement;
    for (const Id operand : statement.operands) verify_operand(operand);
    verify_types(statement);
    verify_scope(statement);
    for (const Id result : statement.results) visible_[result] = true;
    loops_ += statement.is_loop() ? 1 : 0;
    for (const Region& region : statement.regions) verify(region);
    loops_ -= statement.is_loop() ? 1 : 0;
    if (statement.kind == Kind::counted_loop) visible_[statement.results[0]] = false;
  }

  void verify(const Region& region) {
    for (const Statement& statement : region) verify(statement);
    for (const Statement& statement : region) {
      for (const Id result : statement.results) visible_[result] = false;
      if (statement.kind == Kind::declare) declared_[statement.target] = false;
    }
  }

  const Function& function_;
  const Statement* statement_ = nullptr;
  std::vector<bool> visible_;
  std::vector<bool> declared_;
  std::uint32_t loops_ = 0;
};

}  // namespace

std::optional<Flaw> find_flaw(const Function& function) {
  try {
    StructureVerifier(function).run();
    return std::nullopt;
  } catch (const Flaw& flaw) {
    return flaw;
  }
}

std::optional<Flaw> find_flaw(const Function& function, const Statement& statement) {
  try {
    StructureVerifier(function).verify_types(statement);
    return std::nullopt;
  } catch (const Flaw& flaw) {
    return flaw;
  }
}

void verify_structure(const Function& function) {
  if (const std::optional<Flaw> flaw = find_flaw(function)) {
    const Location where = flaw->statement != nullptr ? flaw->statement->where : function.where;
    throw InternalError(fmt::format("{}: malformed IR: {}", to_string(where), flaw->cause));
  }
}

}  // namespace crosslane::ir
