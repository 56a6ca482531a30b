#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane {

/// Which factors of `gemm` enter the product transposed.
struct Transposed {
  bool a = false;
  bool b = false;
};

/// c = alpha * a * b + beta * c, for matrices of any shape and pitch with one row to a row of the
/// view. Where beta is 0, c is not read. It may not overlap a or b.
template <class T, class = detail::IfReal<T>>
void gemm(const Queue& queue, std::type_identity_t<T> alpha, const View<T, 2>& a,
          const View<T, 2>& b, std::type_identity_t<T> beta, const View<T, 2>& c,
          Transposed transposed = {}, Location where = Location::current());

}  // namespace crosslane
