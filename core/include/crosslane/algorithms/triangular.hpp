#pragma once

#include <crosslane/algorithms/detail/block_substitution.hpp>
#include <crosslane/algorithms/gemv.hpp>

namespace crosslane {

/// The half of a square matrix that counts, with its diagonal.
enum class Triangle : std::uint8_t { lower, upper };

/// A `unit` diagonal counts as ones, whatever is stored there.
enum class Diagonal : std::uint8_t { stored, unit };

/// Replaces x by the solution y of t * y = x, where t is a triangle of the square matrix `a`. The
/// rest of `a` may hold anything. A zero on the diagonal gives infinities or NaN.
template <Real T>
void solve_triangular(const Queue& queue, const View<T, 2>& a, const View<T>& x, Triangle triangle,
                      Diagonal diagonal = Diagonal::stored) {
  static const auto& kernel = detail::lasting_kernel(
      "triangular", [](InOut<T> part, In<T, 2> block, Fixed<Triangle> half, Fixed<Diagonal> kind) {
        detail::BlockSubstitution<T>(block, *half == Triangle::upper, *kind == Diagonal::stored)
            .solve(part);
      });
  const std::int64_t order = x.size();
  if (a.width() != order || a.height() != order) {
    throw UsageError("solve_triangular: the matrix has " + std::to_string(a.height()) +
                     " rows and " + std::to_string(a.width()) + " columns, but x has " +
                     std::to_string(order) + " elements");
  }
  constexpr std::int64_t block = detail::triangle_block;
  const bool forward = triangle == Triangle::lower;
  const std::int64_t blocks = (order + block - 1) / block;
  for (std::int64_t done = 0; done < blocks; ++done) {
    const std::int64_t first = (forward ? done : blocks - 1 - done) * block;
    const std::int64_t count = std::min(block, order - first);
    const View<T> part = x.slice(first, count);
    if (done > 0) {
      const std::int64_t first_known = forward ? 0 : first + count;
      const std::int64_t known = forward ? first : order - first_known;
      gemv(queue, -1, a.block(first_known, first, {known, count}), x.slice(first_known, known), 1,
           part);
    }
    queue.launch(kernel, Groups{1}, part, a.block(first, first, {count, count}), triangle,
                 diagonal);
  }
}

}  // namespace crosslane
