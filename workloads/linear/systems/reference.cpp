#include "workloads/linear/systems/reference.hpp"

#include <algorithm>

#include <crosslane/compare/random.hpp>

namespace crosslane::workloads::linear_systems {
namespace {

/// One row's entries, and the components of x that they meet.
template <class T>
class RowTerms {
 public:
  RowTerms(const Data<T>& data, std::span<const T> x, std::size_t row) : x_(x) {
    const std::size_t first = data.is_dense() ? row * x_.size() : data.row_starts[row];
    const std::size_t count = data.is_dense() ? x_.size() : data.row_starts[row + 1] - first;
    values_ = data.values.subspan(first, count);
    if (!data.is_dense()) columns_ = data.columns.subspan(first, count);
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }

  [[nodiscard]] T value(std::size_t k) const { return values_[k]; }
  [[nodiscard]] std::size_t column(std::size_t k) const {
    return columns_.empty() ? k : columns_[k];
  }

  // Pairwise, because one running sum would miss the error bound.
  [[nodiscard]] T sum(std::size_t begin, std::size_t end) const {
    if (end - begin > 16) return sum(begin, (begin + end) / 2) + sum((begin + end) / 2, end);
    T total = 0;
    for (std::size_t k = begin; k < end; ++k) total += values_[k] * x_[column(k)];
    return total;
  }

 private:
  std::span<const T> x_, values_;
  std::span<const std::uint32_t> columns_;
};

template <class T>
double component_error(const Data<T>& data, Places places, std::size_t row) {
  const RowTerms<T> terms(data, data.x, row);
  Wider<T> residual = data.b[row];
  Wider<T> magnitude = std::abs(residual);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const std::size_t column = terms.column(k);
    const Wider<T> value = terms.value(k);
    const bool is_new = !places.empty() && places[column] < places[row];
    residual -= value * (is_new ? data.next[column] : data.x[column]);
    magnitude += std::abs(value * data.x[column]);
    if (is_new) magnitude += std::abs(value * data.next[column]);
  }
  return relative_error(data.next[row], data.x[row] + residual / data.diagonal[row],
                        std::abs(data.x[row]) + magnitude / std::abs(data.diagonal[row]));
}

/// That of the row's product, and 8 roundings for the difference, the quotient and the last sum.
/// A sweep has a second product with as many, and if dense a running sum over a block of 256.
template <class T>
double step_bound(const Data<T>& data, bool is_sweep) {
  const double order = data.x.size();
  const int products = is_sweep ? 2 : 1;
  if (data.is_dense()) {
    const double block = is_sweep ? std::min(order, 256.0) : 0;
    return products * sum_bound<T>(order) +
           (products * (8 + order / 16384) + block) * unit_roundoff<T>;
  }
  std::size_t longest = 0;
  for (std::size_t row = 0; row < data.x.size(); ++row) {
    longest = std::max(longest, RowTerms<T>(data, data.x, row).size());
  }
  return products * (8.0 + longest) * unit_roundoff<T>;
}

}  // namespace

template <class T>
void step_serially(const Data<T>& data, Places places, Progress& progress) {
  const std::size_t order = data.x.size();
  std::vector<std::uint32_t> sequence(places.size());
  for (std::size_t row = 0; row < places.size(); ++row) sequence[places[row]] = row;
  if (!places.empty()) std::ranges::copy(data.x, data.next.begin());
  for (std::size_t place = 0; place < order; ++place) {
    const std::size_t row = places.empty() ? place : sequence[place];
    const RowTerms<T> terms(data, places.empty() ? data.x : data.next, row);
    data.next[row] = data.x[row] + (data.b[row] - terms.sum(0, terms.size())) / data.diagonal[row];
    if (place % 256 == 255) progress.report(place, order);
  }
}

template <class T>
Verdict check_step(const Data<T>& data, Places places, std::uint64_t seed) {
  const std::size_t order = data.x.size();
  const std::size_t affordable = (std::size_t{1} << 26) / (data.values.size() / order);
  const std::vector<std::size_t> rows = Random(seed, order).sample(order, affordable + 1);
  Verdict verdict =
      worst_error(rows.size(), 64, step_bound(data, !places.empty()),
                  [&](std::size_t k) { return component_error(data, places, rows[k]); });
  verdict.sampled = rows.size() < order;
  return verdict;
}

template void step_serially(const Data<float>&, Places, Progress&);
template void step_serially(const Data<double>&, Places, Progress&);
template Verdict check_step(const Data<float>&, Places, std::uint64_t);
template Verdict check_step(const Data<double>&, Places, std::uint64_t);

}  // namespace crosslane::workloads::linear_systems
