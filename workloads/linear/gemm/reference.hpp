#pragma once

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>
#include "workloads/linear/gemm/data.hpp"

namespace crosslane::workloads::gemm {

template <class T>
void multiply_serially(const Data<T>& data, Progress& progress);

/// Holds the result, or a sample that `seed` picks, against products in higher precision. The bound
/// is tighter where the terms are known to have `random_signs`.
template <class T>
[[nodiscard]] Verdict check_product(const Data<T>& data, bool random_signs, std::uint64_t seed);

}  // namespace crosslane::workloads::gemm
