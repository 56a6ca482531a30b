#pragma once

#include "workloads/linear/systems/system.hpp"

namespace crosslane::workloads::linear_systems {

/// Each row's place in a sweep: a row meets the new components of those with an earlier place, and
/// the old ones of the rest. Empty for Jacobi's method, in which all are old.
using Places = std::span<const std::uint32_t>;

/// Pairwise, because one running sum would miss the error bound.
template <class T>
T sum_terms(const Row<T>& row, const T* x, std::size_t begin, std::size_t end) {
  const std::size_t middle = (begin + end) / 2;
  if (end - begin > 16) return sum_terms(row, x, begin, middle) + sum_terms(row, x, middle, end);
  T total = 0;
  for (std::size_t k = begin; k < end; ++k) total += row.values[k] * x[row.column(k)];
  return total;
}

template <class T>
void step_serially(const System<T>& system, Array<T> x, Array<T> next, Places places,
                   Progress& progress) {
  std::vector<std::uint32_t> sequence(places.size());
  for (std::size_t row = 0; row < places.size(); ++row) sequence[places[row]] = row;
  if (!places.empty()) std::ranges::copy(x, next.begin());
  const T* const met = places.empty() ? x.data() : next.data();
  progress.each(system.order, system.values.size() / system.order, [&](std::size_t place) {
    const std::size_t i = places.empty() ? place : sequence[place];
    const Row<T> row = system.row(i);
    next[i] = x[i] + (system.b[i] - sum_terms(row, met, 0, row.values.size())) / system.diagonal[i];
  });
}

/// A row is judged by the new components that it met, so errors do not add up along a sweep.
template <class T>
double component_error(const System<T>& system, Array<T> x, Array<T> next, Places places,
                       std::size_t row) {
  Wider<T> residual = system.b[row];
  Wider<T> magnitude = std::abs(residual);
  system.for_each_entry(row, [&](std::size_t column, Wider<T> value) {
    const bool is_new = !places.empty() && places[column] < places[row];
    residual -= value * (is_new ? next[column] : x[column]);
    magnitude += std::abs(value * x[column]);
    if (is_new) magnitude += std::abs(value * next[column]);
  });
  return relative_error(next[row], x[row] + residual / system.diagonal[row],
                        std::abs(x[row]) + magnitude / std::abs(system.diagonal[row]));
}

/// That of the row's product, and 8 roundings for the difference, the quotient and the last sum.
/// A sweep has a second product with as many, and if dense a running sum over a block of 256.
template <class T>
double step_bound(const System<T>& system, bool is_sweep) {
  const double order = system.order;
  const int products = is_sweep ? 2 : 1;
  if (system.is_dense()) {
    const double block = is_sweep ? std::min(order, 256.0) : 0;
    return products * sum_bound<T>(order) +
           (products * (8 + order / 16384) + block) * unit_roundoff<T>;
  }
  std::size_t longest = 0;
  for (std::size_t row = 0; row < system.order; ++row) {
    longest = std::max(longest, system.row(row).values.size());
  }
  return products * (8.0 + longest) * unit_roundoff<T>;
}

}  // namespace crosslane::workloads::linear_systems
