#include "workloads/jacobi/reference.hpp"

#include <algorithm>

#include "workloads/random.hpp"

namespace crosslane::workloads::jacobi {
namespace {

/// One row's entries, and the components of x that they meet.
template <class T>
class RowTerms {
 public:
  RowTerms(const Data<T>& data, std::size_t row) : x_(data.x) {
    const std::size_t first = data.is_dense() ? row * x_.size() : data.row_starts[row];
    const std::size_t count = data.is_dense() ? x_.size() : data.row_starts[row + 1] - first;
    values_ = data.values.subspan(first, count);
    if (!data.is_dense()) columns_ = data.columns.subspan(first, count);
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }

  template <class Number>
  [[nodiscard]] Number term(std::size_t k) const {
    return Number{values_[k]} * x_[columns_.empty() ? k : columns_[k]];
  }

  // Pairwise, because one running sum would miss the error bound.
  [[nodiscard]] T sum(std::size_t begin, std::size_t end) const {
    if (end - begin > 16) return sum(begin, (begin + end) / 2) + sum((begin + end) / 2, end);
    T total = 0;
    for (std::size_t k = begin; k < end; ++k) total += term<T>(k);
    return total;
  }

 private:
  std::span<const T> x_, values_;
  std::span<const std::uint32_t> columns_;
};

template <class T>
double component_error(const Data<T>& data, std::size_t row) {
  const RowTerms<T> terms(data, row);
  Wider<T> residual = data.b[row];
  Wider<T> magnitude = std::abs(residual);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const auto term = terms.template term<Wider<T>>(k);
    residual -= term;
    magnitude += std::abs(term);
  }
  return relative_error(data.next[row], data.x[row] + residual / data.diagonal[row],
                        std::abs(data.x[row]) + magnitude / std::abs(data.diagonal[row]));
}

/// That of the row's product, and 8 roundings for the difference, the quotient and the last sum.
template <class T>
double step_bound(const Data<T>& data) {
  const double order = data.x.size();
  if (data.is_dense()) return sum_bound<T>(order) + (8 + order / 16384) * unit_roundoff<T>;
  std::size_t longest = 0;
  for (std::size_t row = 0; row < data.x.size(); ++row) {
    longest = std::max(longest, RowTerms<T>(data, row).size());
  }
  return (8.0 + longest) * unit_roundoff<T>;
}

}  // namespace

template <class T>
void step_serially(const Data<T>& data, Progress& progress) {
  for (std::size_t row = 0; row < data.x.size(); ++row) {
    const RowTerms<T> terms(data, row);
    data.next[row] = data.x[row] + (data.b[row] - terms.sum(0, terms.size())) / data.diagonal[row];
    if (row % 256 == 255) progress.report(row, data.x.size());
  }
}

template <class T>
Verdict check_step(const Data<T>& data, std::uint64_t seed) {
  const std::size_t order = data.x.size();
  const std::size_t affordable = (std::size_t{1} << 26) / (data.values.size() / order);
  const std::vector<std::size_t> rows = Random(seed, order).sample(order, affordable + 1);
  Verdict verdict = worst_error(rows.size(), 64, step_bound(data),
                                [&](std::size_t k) { return component_error(data, rows[k]); });
  verdict.sampled = rows.size() < order;
  return verdict;
}

template void step_serially(const Data<float>&, Progress&);
template void step_serially(const Data<double>&, Progress&);
template Verdict check_step(const Data<float>&, std::uint64_t);
template Verdict check_step(const Data<double>&, std::uint64_t);

}  // namespace crosslane::workloads::jacobi
