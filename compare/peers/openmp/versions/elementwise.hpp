#pragma once

#include "compare/peers/data.hpp"

namespace crosslane::peers::openmp {
namespace {

template <class T, class Formula>
void fill_parallel(std::span<T> values, int threads, Formula formula) {
  T* out = values.data();
#pragma omp parallel for simd schedule(static) num_threads(threads)
  for (std::size_t i = 0; i < values.size(); ++i) out[i] = formula(i);
}

template <class T>
void elementwise(const Arrays<T>& data, int threads) {
  const T* a = data.a.data();
  const T* b = data.b.data();
  const T constant = data.constant;
  const auto fill = [&](auto formula) { fill_parallel(data.out, threads, formula); };
  switch (data.operation) {
    case Operation::copy: return fill([=](std::size_t i) { return a[i]; });
    case Operation::scale: return fill([=](std::size_t i) { return constant * a[i]; });
    case Operation::add: return fill([=](std::size_t i) { return a[i] + b[i]; });
    case Operation::add_constant: return fill([=](std::size_t i) { return a[i] + constant; });
    default: return fill([=](std::size_t i) { return a[i] + constant * b[i]; });
  }
}

}  // namespace
}  // namespace crosslane::peers::openmp
