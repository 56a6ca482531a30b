#include "backends/common/simd/pieces.hpp"

namespace crosslane::simd {
namespace {

constexpr std::size_t most_in_one_function = 4000;
constexpr std::size_t piece_length = 200;

std::size_t length_of(std::span<const ir::Statement> statements) {
  std::size_t length = 0;
  ir::for_each_statement(statements, [&](const ir::Statement&) { ++length; });
  return length;
}

std::map<Name, int> uses_in(std::span<const ir::Statement> statements) {
  std::map<Name, int> uses;
  ir::for_each_statement(statements, [&](const ir::Statement& statement) {
    for (const ir::Id operand : statement.operands) ++uses[{false, operand}];
    if (statement.kind == ir::Kind::read || statement.kind == ir::Kind::write)
      ++uses[{true, statement.target}];
  });
  return uses;
}

}  // namespace

PieceCutter::PieceCutter(const ir::Function& function) {
  if (is_too_long(function.body)) uses_ = uses_in(function.body);
}

bool PieceCutter::is_too_long(std::span<const ir::Statement> statements) {
  return length_of(statements) > most_in_one_function;
}

Piece PieceCutter::first_piece(std::span<const ir::Statement> statements) const {
  std::size_t count = 0;
  for (std::size_t length = 0; count < statements.size() && length < piece_length; ++count) {
    const ir::Statement& next = statements[count];
    const std::size_t added = length_of({&next, 1});
    if (added > most_in_one_function || ir::jumps_out(next) ||
        ir::contains(next, ir::Kind::exit_kernel))
      break;
    length += added;
  }
  Piece piece{statements.first(count)};
  std::map<Name, int> inside = uses_in(piece.statements);
  const auto export_if_needed = [&](const Name& name) {
    const auto all = uses_.find(name);
    if (all != uses_.end() && all->second > inside[name]) piece.exported.push_back(name);
  };
  for (const ir::Statement& statement : piece.statements) {
    if (statement.kind == ir::Kind::declare) export_if_needed({true, statement.target});
    for (const ir::Id result : statement.results) export_if_needed({false, result});
  }
  return piece;
}

}  // namespace crosslane::simd
