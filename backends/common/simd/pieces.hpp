#pragma once

#include "backends/common/simd/segments.hpp"

#include <map>

namespace crosslane::simd {

/// Statements that become a function of their own, and what they define for later ones.
struct Piece {
  std::span<const ir::Statement> statements;
  std::vector<Name> exported;
};

/// A C++ compiler's time grows with the square of a function's length, so what a host loop has
/// unrolled a thousand times is cut up.
class PieceCutter {
 public:
  explicit PieceCutter(const ir::Function& function);

  /// False for kernels of ordinary size, which keep their values in registers throughout.
  [[nodiscard]] static bool is_too_long(std::span<const ir::Statement> statements);

  /// From the start of `statements`. It is empty if the first may jump, or is too long itself.
  [[nodiscard]] Piece first_piece(std::span<const ir::Statement> statements) const;

 private:
  std::map<Name, int> uses_;
};

}  // namespace crosslane::simd
