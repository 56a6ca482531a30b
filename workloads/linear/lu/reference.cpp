#include "workloads/linear/lu/reference.hpp"

#include <algorithm>
#include <vector>

#include <crosslane/compare/parallel.hpp>
#include "workloads/framework/host_array.hpp"

namespace crosslane::workloads::lu {
namespace {

template <class T>
double backward_bound(std::size_t order) {
  return (3.0 * order + 8) * unit_roundoff<T>;
}

template <class T>
struct RowBalance {
  Wider<T> residual = 0;
  /// The sum of the entries' magnitudes.
  Wider<T> weight = 0;
  /// The sum of the terms' magnitudes, with that of b.
  Wider<T> magnitude = 0;
};

template <class T>
std::vector<RowBalance<T>> balances_of(const Data<T>& data) {
  const std::size_t order = data.b.size();
  std::vector<RowBalance<T>> balances(order);
  for_each_piece(order, 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      RowBalance<T> balance{.residual = data.b[row], .magnitude = std::abs(data.b[row])};
      for (std::size_t column = 0; column < order; ++column) {
        const Wider<T> entry = data.a[row * order + column];
        balance.residual -= entry * data.x[column];
        balance.weight += std::abs(entry);
        balance.magnitude += std::abs(entry * data.x[column]);
      }
      balances[row] = balance;
    }
  });
  return balances;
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

}  // namespace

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

// The factors and the two substitutions each round an entry up to n times, relative to |L| |U|.
// Scaled pivoting keeps each row of that near the size of A's, for all but contrived matrices.
template <class T>
Verdict check_solution(const Data<T>& data) {
  const std::vector<RowBalance<T>> balances = balances_of(data);
  Wider<T> largest = 0;
  for (const T component : data.x) largest = std::max<Wider<T>>(largest, std::abs(component));
  Verdict verdict{.bound = backward_bound<T>(balances.size())};
  for (std::size_t row = 0; row < balances.size(); ++row) {
    if (balances[row].residual == 0) continue;
    verdict.include(std::abs(balances[row].residual) /
                    (balances[row].weight * largest + std::abs(data.b[row])));
  }
  return verdict;
}

template <class T>
Residual<T> residual_of(const Data<T>& data) {
  Residual<T> residual{.against_terms = {.bound = backward_bound<T>(data.b.size())}};
  Wider<T> length = 0;
  Wider<T> of_b = 0;
  for (const RowBalance<T>& balance : balances_of(data)) {
    residual.components.push_back(static_cast<T>(balance.residual));
    if (balance.residual == 0) continue;
    length = std::hypot(length, balance.residual);
    residual.against_terms.include(std::abs(balance.residual) / balance.magnitude);
  }
  for (const Wider<T> component : data.b) of_b = std::hypot(of_b, component);
  residual.against_b = length / (of_b == 0 ? 1 : of_b);
  return residual;
}

template void solve_serially(const Data<float>&, Progress&);
template void solve_serially(const Data<double>&, Progress&);
template Verdict check_solution(const Data<float>&);
template Verdict check_solution(const Data<double>&);
template Residual<float> residual_of(const Data<float>&);
template Residual<double> residual_of(const Data<double>&);

}  // namespace crosslane::workloads::lu
