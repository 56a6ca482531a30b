#pragma once

#include <crosslane/algorithms/detail/gemm_kernels.hpp>
#include <crosslane/queue.hpp>

namespace crosslane {

/// Which factors of `gemm` enter the product transposed.
struct Transposed {
  bool a = false;
  bool b = false;
};

namespace detail {

inline void check_gemm_shapes(Extent a, Extent b, Extent c, Transposed transposed) {
  if (transposed.a) std::swap(a.x, a.y);
  if (transposed.b) std::swap(b.x, b.y);
  if (a.x == b.y && c.y == a.y && c.x == b.x) return;
  const auto shape = [](Extent of) { return std::to_string(of.y) + "x" + std::to_string(of.x); };
  throw UsageError("gemm: in rows x columns and after transposing, a is " + shape(a) + ", b is " +
                   shape(b) + " and c is " + shape(c) + ", which do not fit");
}

}  // namespace detail

/// c = alpha * a * b + beta * c, for matrices of any shape and pitch with one row to a row of the
/// view. Where beta is 0, c is not read. It may not overlap a or b.
template <Real T>
void gemm(const Queue& queue, std::type_identity_t<T> alpha, const View<T, 2>& a,
          const View<T, 2>& b, std::type_identity_t<T> beta, const View<T, 2>& c,
          Transposed transposed = {}) {
  static const auto& kernel = detail::lasting_kernel("gemm", detail::multiply_tiles<T>);
  detail::check_gemm_shapes(a.extent(), b.extent(), c.extent(), transposed);
  queue.launch(kernel, c.extent(), c, a, b, alpha, beta, transposed.a, transposed.b,
               detail::is_small_product(c.extent()));
}

}  // namespace crosslane
