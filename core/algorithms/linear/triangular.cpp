#include "core/algorithms/linear/block_substitution.hpp"

#include <crosslane/algorithms/triangular.hpp>

#include <fmt/core.h>

namespace crosslane {

template <class T, class>
void solve_triangular(const Queue& queue, const View<T, 2>& a, const View<T>& x, Triangle triangle,
                      Diagonal diagonal, Location where) {
  const builder::CalledFrom call(where);
  static const auto& kernel = detail::lasting_kernel(
      "triangular", [](InOut<T> part, In<T, 2> block, Fixed<Triangle> which, Fixed<Diagonal> kind) {
        linear::BlockSubstitution<T>(block, *which == Triangle::upper, *kind == Diagonal::stored)
            .solve(part);
      });
  const std::int64_t order = x.size();
  if (a.width() != order || a.height() != order) {
    throw UsageError(fmt::format(
        "solve_triangular: the matrix has {} rows and {} columns, but x has {} elements",
        a.height(), a.width(), order));
  }
  constexpr std::int64_t block = linear::triangle_block;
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

template void solve_triangular(const Queue&, const View<float, 2>&, const View<float>&, Triangle,
                               Diagonal, Location);
template void solve_triangular(const Queue&, const View<double, 2>&, const View<double>&, Triangle,
                               Diagonal, Location);

}  // namespace crosslane
