#pragma once

#include "backends/common/simd/accesses.hpp"
#include "backends/common/simd/pieces.hpp"
#include "core/compiler/emit/writer.hpp"

#include <crosslane/traits.hpp>

#include <map>

namespace crosslane::simd {

/// Prints statements for one vector of items. Where lanes part ways, a mask says which are
/// active; code runs only while at least one is, so uniform work needs no mask.
class LanePrinter {
 public:
  LanePrinter(const LaneValues& values, const Accesses& accesses, Math math, emit::Writer& out)
      : values_(values), accesses_(accesses), math_(math), out_(out), cutter_(values.function()) {}

  /// `active` is the expression of the lanes that run, or empty for all.
  void print(std::span<const ir::Statement> statements, std::string_view active);

 private:
  /// For a divergent loop, the frame of the lanes that are still in it.
  using Loop = std::optional<std::size_t>;

  [[nodiscard]] const std::string& mask() const { return frames_.back(); }
  [[nodiscard]] std::string among_active(std::string_view lanes) const;
  [[nodiscard]] bool drops_lanes(const ir::Statement& statement) const;
  void push_frame(std::string_view lanes);

  void print_statements(std::span<const ir::Statement> statements);
  void print_piece(const Piece& piece);
  void print_statement(const ir::Statement& statement);
  void print_assignment(const ir::Statement& statement);
  void print_load(const ir::Statement& load);
  void print_atomic(const ir::Statement& statement);
  void print_branch(const ir::Statement& branch);
  void print_loop_hint(const ir::Statement& loop);
  void print_uniform_loop(const ir::Statement& loop);
  void print_divergent_loop(const ir::Statement& loop);
  void print_jump(const ir::Statement& jump);
  void define(ir::Id result, std::string_view expression);

  const LaneValues& values_;
  const Accesses& accesses_;
  Math math_;
  emit::Writer& out_;
  PieceCutter cutter_;
  /// The names of the masks of the regions that have their own; empty while all lanes are active.
  std::vector<std::string> frames_;
  std::vector<Loop> loops_;
  /// The number of frames around each declaration.
  std::map<std::uint32_t, std::size_t> declared_in_;
  int masks_named_ = 0;
};

}  // namespace crosslane::simd
