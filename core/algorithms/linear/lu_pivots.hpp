#pragma once

// Tells, on the host, a small pivot from one that is only rounding error.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

namespace crosslane::linear {

/// A change E of the matrix changes pivot j by y'Ez, where y is row j of inverse(L), and z is
/// column j of inverse(U) times the pivot. The roundings of the terms of L U are summed as
/// independent errors. No scaling of rows or columns changes the answer.
template <class T>
bool is_rounding_error(const std::vector<T>& factors, std::size_t order, std::size_t j) {
  using Wide = long double;  // For its range: scales are squared.
  std::vector<Wide> y(j + 1);
  std::vector<Wide> z(j + 1);
  std::vector<Wide> lower_squares(j + 1);
  y[j] = z[j] = 1;
  Wide variance = 0;
  for (std::size_t k = j + 1; k-- > 0;) {
    const T* const row = &factors[k * order];
    for (std::size_t column = 0; column < k; ++column) {
      const Wide term = y[k] * row[column];
      y[column] -= term;
      lower_squares[column] += term * term;
    }
    Wide sum = 0;
    Wide upper_squares = 0;
    for (std::size_t column = k + 1; column <= j; ++column) {
      const Wide term = z[column] * row[column];
      sum += term;
      upper_squares += term * term;
    }
    if (k < j) z[k] = -sum / row[k];
    // Term k of a product is part of k + 1 sums that are rounded.
    variance +=
        static_cast<Wide>(k + 1) * (lower_squares[k] + y[k] * y[k]) * (upper_squares + sum * sum);
  }
  return std::abs(factors[j * order + j]) <=
         2 * std::numeric_limits<T>::epsilon() * std::sqrt(variance);
}

/// `shares` has each pivot's size relative to its column. Unless all are ample, the smallest are
/// examined in the factors that `read_factors()` gives.
template <class T, class ReadFactors>
std::optional<std::size_t> first_lost_pivot(const std::vector<T>& shares,
                                            ReadFactors read_factors) {
  const T ample = std::sqrt(std::numeric_limits<T>::epsilon());
  if (std::ranges::none_of(shares, [=](T share) { return share < ample; })) return std::nullopt;
  const std::size_t order = shares.size();
  std::vector<std::size_t> columns(order);
  std::iota(columns.begin(), columns.end(), std::size_t{0});
  std::erase_if(columns, [&](std::size_t j) { return !(shares[j] >= 0); });
  std::ranges::stable_sort(columns, {}, [&](std::size_t j) { return shares[j]; });

  const std::vector<T> factors = read_factors();
  // An examination visits up to all entries, so a large matrix gets only some.
  std::size_t examinations = std::max<std::size_t>(32, (std::size_t{1} << 27) / order / order);
  std::optional<std::size_t> first;
  for (const std::size_t j : columns) {
    if (first && j > *first) continue;
    if (shares[j] == 0 || is_rounding_error(factors, order, j)) first = j;
    if (--examinations == 0) break;
  }
  return first;
}

}  // namespace crosslane::linear
