#pragma once

// How an item kernel goes through memory, which decides the rewrites that it gets.

#include "core/compiler/ir/polynomial.hpp"
#include "core/compiler/passes/items/dependence.hpp"

namespace crosslane::passes {

/// Stands for the tile while that is still to be chosen.
inline constexpr TileSize any_tile{1024, 1024, 1024};

/// An access to global memory.
struct Pattern {
  ir::Kind kind = ir::Kind::load;
  std::uint32_t memory = 0;
  int bytes = 0;
  bool is_aligned = false;
  ir::Polynomial index;
  /// On which its index depends, and on which reaching it does.
  Axes axes = 0;
  Axes control = 0;
  /// What the index gains from one item to the next along each axis, and from one turn of the
  /// innermost loop to the next. Absent where that is irregular.
  std::array<std::optional<ir::Polynomial>, 3> slopes;
  std::optional<ir::Polynomial> turn;
  /// The innermost loop around it, and the number of all.
  const ir::Statement* loop = nullptr;
  int depth = 0;

  /// Absent also where the gain is an argument, as a pitch is.
  [[nodiscard]] std::optional<int> stride(std::size_t axis) const;
  [[nodiscard]] std::optional<int> turn_stride() const;
  /// Whether each item goes along memory of its own, far from its neighbours'.
  [[nodiscard]] bool walks_own_row() const;
  /// Whether the next item along `axis` reads what this one reads in another turn.
  [[nodiscard]] bool slides_along(std::size_t axis) const;
};

struct Survey {
  /// `surveyed` has linear accesses, and must outlive this.
  explicit Survey(const ir::Function& surveyed);

  [[nodiscard]] bool any(const std::function<bool(const Pattern&)>& predicate) const;
  /// The low bits that are zero in an index, but for its constant, a counter and the item's place
  /// along `axis`.
  [[nodiscard]] int zero_bits(const Pattern& access, std::size_t axis = 0) const;

  const ir::Function& function;
  Dependence dependence;
  std::vector<Pattern> accesses;
  /// Those in the deepest loops that have any.
  std::vector<Pattern> hot;
  bool has_loop = false;
  bool reads_y = false;
  bool reads_z = false;
  /// Items can share a thread only without these: a return, an array of their own, or an atomic
  /// that does more than accumulate.
  bool may_run_as_one = false;
};

/// Roughly the instructions of one run through the statements, with those on indices left out.
int work_of(const ir::Function& function, std::span<const ir::Statement> statements);

/// Whether `unroll_turns` takes this statement.
bool may_unroll(const ir::Function& function, const ir::Statement& loop);

/// Of a counted loop's body: the loads of what nothing writes, and the integers, that depend on no
/// earlier turn and on no branch.
std::vector<const ir::Statement*> ahead_of_their_turn(const ir::Function& function,
                                                      const ir::Statement& loop);

/// How many consecutive items a thread should take for its accesses to grow to 16 bytes.
int widening_factor(const Survey& survey);

}  // namespace crosslane::passes
