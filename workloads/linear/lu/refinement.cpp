#include "workloads/linear/lu/refinement.hpp"

#include <algorithm>
#include <vector>

#include "workloads/framework/host_array.hpp"
#include "workloads/linear/lu/reference.hpp"

namespace crosslane::workloads::lu {
namespace {

/// Iterative refinement of `data.x`, with the factors of A after its columns were multiplied by
/// `scales`.
template <class T>
Residual<T> refine(const Device& device, const Lu<T>& lu, const std::vector<T>& scales,
                   const Data<T>& data) {
  constexpr int most_rounds = 5;
  Residual<T> residual = residual_of(data);
  for (int round = 0; round < most_rounds && !residual.against_terms.passed(); ++round) {
    const Buffer<T> correction = device.buffer<T>(std::ssize(data.x));
    lu.solve(device.queue(), correction, device.buffer(residual.components));
    std::vector<T> x = correction.read();
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = data.x[i] + x[i] * scales[i];
    std::ranges::copy(x, data.x.begin());
    const double before = residual.against_terms.error;
    residual = residual_of(data);
    if (residual.against_terms.error > before / 2) break;
  }
  return residual;
}

/// Factors A with the largest entry of each column brought near 1, and gives the scales.
template <class T>
std::vector<T> factor_with_even_columns(const Device& device, Lu<T>& lu, const View<T, 2>& factors,
                                        const Data<T>& data) {
  const std::size_t order = data.x.size();
  std::vector<T> scales(order);
  for (std::size_t k = 0; k < data.a.size(); ++k) {
    scales[k % order] = std::max(scales[k % order], std::abs(data.a[k]));
  }
  std::ranges::transform(scales, scales.begin(), weight_for<T>);
  HostArray<T> scaled(data.a);
  for (std::size_t k = 0; k < scaled.size(); ++k) scaled[k] *= scales[k % order];
  device.queue().write(factors, std::span<const T>(scaled));
  lu.factor(device.queue());
  device.finish();
  return scales;
}

template <class T>
Outcome outcome_of(const Data<T>& data, const Residual<T>& residual) {
  const bool holds =
      residual.against_terms.passed() || check_solution(data).error <= std::sqrt(unit_roundoff<T>);
  return {.residual = residual.against_b, .misses_equations = !holds};
}

}  // namespace

template <class T>
Outcome settle(const Device& device, Lu<T>& lu, const View<T, 2>& factors, const Data<T>& data) {
  Outcome first{lu.singular_column()};
  if (!first.singular_column) {
    const Residual<T> residual = refine(device, lu, std::vector<T>(data.x.size(), 1), data);
    first = outcome_of(data, residual);
    if (residual.against_terms.passed()) return first;
  }
  const std::vector<T> scales = factor_with_even_columns(device, lu, factors, data);
  if (lu.singular_column()) return first;
  std::vector<T> x(data.x.size());
  const Residual<T> residual = refine(device, lu, scales, {data.a, data.b, x});
  if (!first.singular_column && !residual.against_terms.passed()) return first;
  std::ranges::copy(x, data.x.begin());
  return outcome_of(data, residual);
}

template Outcome settle(const Device&, Lu<float>&, const View<float, 2>&, const Data<float>&);
template Outcome settle(const Device&, Lu<double>&, const View<double, 2>&, const Data<double>&);

}  // namespace crosslane::workloads::lu
