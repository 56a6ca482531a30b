#include "core/algorithms/linear/gemm_kernels.hpp"

#include <crosslane/algorithms/gemm.hpp>

#include <fmt/core.h>

namespace crosslane {
namespace {

void check_gemm_shapes(Extent a, Extent b, Extent c, Transposed transposed) {
  if (transposed.a) std::swap(a.x, a.y);
  if (transposed.b) std::swap(b.x, b.y);
  if (a.x == b.y && c.y == a.y && c.x == b.x) return;
  throw UsageError(
      fmt::format("gemm: in rows x columns and after transposing, a is {}x{}, b is {}x{} and c is "
                  "{}x{}, which do not fit",
                  a.y, a.x, b.y, b.x, c.y, c.x));
}

}  // namespace

template <class T, class>
void gemm(const Queue& queue, std::type_identity_t<T> alpha, const View<T, 2>& a,
          const View<T, 2>& b, std::type_identity_t<T> beta, const View<T, 2>& c,
          Transposed transposed, Location where) {
  const builder::CalledFrom call(where);
  static const auto& kernel = detail::lasting_kernel("gemm", linear::multiply_tiles<T>);
  check_gemm_shapes(a.extent(), b.extent(), c.extent(), transposed);
  queue.launch(kernel, c.extent(), c, a, b, alpha, beta, transposed.a, transposed.b,
               linear::is_small_product(c.extent()));
}

template void gemm(const Queue&, float, const View<float, 2>&, const View<float, 2>&, float,
                   const View<float, 2>&, Transposed, Location);
template void gemm(const Queue&, double, const View<double, 2>&, const View<double, 2>&, double,
                   const View<double, 2>&, Transposed, Location);

}  // namespace crosslane
