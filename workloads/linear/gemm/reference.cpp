#include "workloads/linear/gemm/reference.hpp"

#include <algorithm>

#include <crosslane/compare/random.hpp>

namespace crosslane::workloads::gemm {
namespace {

/// Of the factor as it enters the product.
template <class T>
T entry_of(const Factor<T>& factor, std::int64_t row, std::int64_t column) {
  if (factor.transposed) std::swap(row, column);
  return factor.values[row * factor.columns + column];
}

template <class T>
double element_error(const Data<T>& data, std::int64_t index) {
  const std::int64_t row = index / data.columns();
  const std::int64_t column = index % data.columns();
  Wider<T> sum = 0;
  Wider<T> magnitude = 0;
  for (std::int64_t k = 0; k < data.terms(); ++k) {
    const Wider<T> term = Wider<T>{entry_of(data.a, row, k)} * entry_of(data.b, k, column);
    sum += term;
    magnitude += std::abs(term);
  }
  const Wider<T> kept = data.c.empty() ? 0 : Wider<T>{data.beta} * data.c[index];
  return relative_error(data.result[index], data.alpha * sum + kept,
                        std::abs(data.alpha) * magnitude + std::abs(kept));
}

}  // namespace

template <class T>
void multiply_serially(const Data<T>& data, Progress& progress) {
  const std::int64_t columns = data.columns();
  const std::int64_t terms = data.terms();
  for (std::int64_t row = 0; row < data.rows(); ++row) {
    const std::span<T> sums = data.result.subspan(row * columns, columns);
    std::ranges::fill(sums, 0);
    // Either way, the inner loop runs along a stored row of B.
    for (std::int64_t line = 0; line < data.b.rows; ++line) {
      const std::span<const T> b = data.b.values.subspan(line * data.b.columns, data.b.columns);
      if (data.b.transposed) {
        T sum = 0;
        for (std::int64_t k = 0; k < terms; ++k) sum += entry_of(data.a, row, k) * b[k];
        sums[line] = sum;
      } else {
        const T factor = entry_of(data.a, row, line);
        for (std::int64_t j = 0; j < columns; ++j) sums[j] += factor * b[j];
      }
    }
    for (std::int64_t j = 0; j < columns; ++j) {
      sums[j] *= data.alpha;
      if (!data.c.empty()) sums[j] += data.beta * data.c[row * columns + j];
    }
    progress.report(row + 1, data.rows());
  }
}

// A running sum of k terms rounds k times. With random signs its partial sums grow only as the root
// of their count, and the roundings add up to about u / 2 of the magnitudes, whatever k is.
template <class T>
Verdict check_product(const Data<T>& data, bool random_signs, std::uint64_t seed) {
  const std::size_t count = data.result.size();
  const std::size_t affordable = (std::size_t{1} << 25) / (data.terms() + 1);
  const std::vector<std::size_t> sample = Random(seed, count).sample(count, affordable + 1);
  const double roundings = random_signs ? 32 : std::max(32.0, data.terms() + 3.0);
  Verdict verdict = worst_error(sample.size(), 256, roundings * unit_roundoff<T>,
                                [&](std::size_t k) { return element_error(data, sample[k]); });
  verdict.sampled = sample.size() < count;
  return verdict;
}

template void multiply_serially(const Data<float>&, Progress&);
template void multiply_serially(const Data<double>&, Progress&);
template Verdict check_product(const Data<float>&, bool, std::uint64_t);
template Verdict check_product(const Data<double>&, bool, std::uint64_t);

}  // namespace crosslane::workloads::gemm
