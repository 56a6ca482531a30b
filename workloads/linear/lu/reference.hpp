#pragma once

#include "workloads/framework/host_array.hpp"
#include "workloads/framework/vocabulary.hpp"
#include "workloads/linear/data.hpp"

namespace crosslane::workloads::lu {

/// The power of two that brings `largest` near 1.
template <class T>
T weight_for(T largest) {
  constexpr T least = std::numeric_limits<T>::min();
  return std::ldexp(T{1}, -std::ilogb(std::clamp(largest, least, 1 / least)));
}

/// Brings the largest entry of each row near 1, exactly.
template <class T>
void equilibrate(std::span<T> a, std::span<T> b) {
  for (std::size_t row = 0; row < b.size(); ++row) {
    const std::span<T> entries = a.subspan(row * b.size(), b.size());
    T largest = 0;
    for (const T entry : entries) largest = std::max(largest, std::abs(entry));
    const T weight = weight_for(largest);
    for (T& entry : entries) entry *= weight;
    b[row] *= weight;
  }
}

template <class T>
void solve_serially(const Data<T>& data, Progress& progress) {
  const std::size_t order = data.b.size();
  HostArray<T> a(data.a);
  const auto row_of = [&](std::size_t row) { return &a[row * order]; };
  const std::span<T> x = data.x;
  std::ranges::copy(data.b, x.begin());
  equilibrate<T>(a, x);
  for (std::size_t k = 0; k < order; ++k) {
    std::size_t best = k;
    for (std::size_t row = k + 1; row < order; ++row) {
      if (std::abs(row_of(row)[k]) > std::abs(row_of(best)[k])) best = row;
    }
    T* const pivots = row_of(k);
    if (best != k) std::swap_ranges(pivots + k, pivots + order, row_of(best) + k);
    std::swap(x[k], x[best]);
    for (std::size_t row = k + 1; row < order; ++row) {
      T* const entries = row_of(row);
      const T factor = entries[k] / pivots[k];
      for (std::size_t j = k + 1; j < order; ++j) entries[j] -= factor * pivots[j];
      x[row] -= factor * x[k];
    }
    progress.report(1 - std::pow(1 - (k + 1.0) / order, 3), 1);
  }
  for (std::size_t row = order; row-- > 0;) {
    for (std::size_t j = row + 1; j < order; ++j) x[row] -= row_of(row)[j] * x[j];
    x[row] /= row_of(row)[row];
  }
}

/// How well an x meets the equations, computed in higher precision.
template <class T>
struct Residual {
  /// b - A x.
  std::vector<T> components;
  /// Its length over that of b, or over 1 where b is zero.
  double against_b = 0;
  /// The worst component over the magnitudes of its equation's terms, which no scaling changes.
  Verdict against_terms;
  /// The backward error of x, which unlike its distance from the solution does not depend on the
  /// condition of A.
  Verdict backward;
};

template <class T>
Residual<T> residual_of(const Data<T>& data) {
  const std::size_t order = data.b.size();
  // For each row: b - A x, the magnitudes of its entries, and those of its terms with b.
  std::vector<std::array<Wider<T>, 3>> sums(order);
  for_each_piece(order, 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      Wider<T> rest = data.b[row], weight = 0, magnitude = std::abs(rest);
      for (std::size_t column = 0; column < order; ++column) {
        const Wider<T> entry = data.a[row * order + column];
        rest -= entry * data.x[column];
        weight += std::abs(entry);
        magnitude += std::abs(entry * data.x[column]);
      }
      sums[row] = {rest, weight, magnitude};
    }
  });
  // The factors and the two substitutions each round an entry up to n times, relative to |L| |U|.
  // Scaled pivoting keeps each row of that near the size of A's, for all but contrived matrices.
  const Verdict none{.bound = (3.0 * order + 8) * unit_roundoff<T>};
  Residual<T> residual{.against_terms = none, .backward = none};
  Wider<T> largest = 0, length = 0, of_b = 0;
  for (const T component : data.x) largest = std::max<Wider<T>>(largest, std::abs(component));
  for (std::size_t row = 0; row < order; ++row) {
    const auto [rest, weight, magnitude] = sums[row];
    residual.components.push_back(static_cast<T>(rest));
    of_b = std::hypot(of_b, Wider<T>{data.b[row]});
    if (rest == 0) continue;
    length = std::hypot(length, rest);
    residual.against_terms.include(std::abs(rest) / magnitude);
    residual.backward.include(std::abs(rest) / (weight * largest + std::abs(data.b[row])));
  }
  residual.against_b = length / (of_b == 0 ? 1 : of_b);
  return residual;
}

}  // namespace crosslane::workloads::lu
