#pragma once

// What the peers of gemm, gauss-seidel and lu share.

#include "compare/peers/data.hpp"
#include "workloads/linear/data.hpp"

namespace crosslane::peers {

template <class T>
using Product = workloads::gemm::Data<T>;
template <class T>
using Sweep = workloads::gauss_seidel::Data<T>;
template <class T>
using DenseSystem = workloads::lu::Data<T>;

inline constexpr Caveat racy_sweep{
    .note = "a race, not Gauss-Seidel: each row reads whatever is there, so it gets no rank",
    .races = true};

/// The routine for T, of two that differ in nothing else.
template <class T, class Single, class Double>
auto routine(Single for_float, Double for_double) {
  if constexpr (std::is_same_v<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

/// Calls `use` with the data if it is a `Kind` in either precision, and says whether it was.
template <template <class> class Kind, class Use>
bool use_if(const std::any& data, Use use) {
  if (data.type() != typeid(Kind<float>) && data.type() != typeid(Kind<double>)) return false;
  visit_data<Kind<float>, Kind<double>>(data, use);
  return true;
}

/// For libraries, whose triangular routines are dense and go row after row.
template <class T>
void require_triangles(const Sweep<T>& sweep) {
  require(sweep.step.is_dense(), "the library has no sparse triangular solve");
  require(sweep.in_order, "the library cannot go colour by colour");
}

}  // namespace crosslane::peers
