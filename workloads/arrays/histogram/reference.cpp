#include "workloads/arrays/histogram/reference.hpp"

#include <algorithm>

namespace crosslane::workloads::histogram {
namespace {

/// The bin of a value within the range. The edges decide; `scale` only says where to start.
template <class T>
std::size_t find_bin(std::span<const T> edges, T scale, T value) {
  const std::size_t last = edges.size() - 2;
  const T guess = (value - edges[0]) * scale;
  std::size_t bin = guess < last ? static_cast<std::int64_t>(guess) : last;
  while (value < edges[bin]) --bin;
  while (bin < last && value >= edges[bin + 1]) ++bin;
  return bin;
}

}  // namespace

template <class T>
void count_serially(const Data<T>& data, Progress& progress) {
  constexpr std::size_t piece = 1 << 18;
  std::ranges::fill(data.counts, 0);
  const T scale = data.scale();
  const T low = data.edges.front();
  const T high = data.edges.back();
  for (std::size_t done = 0; done < data.values.size(); done += piece) {
    for (const T value : data.values.subspan(done, std::min(piece, data.values.size() - done))) {
      if (value >= low && value <= high) ++data.counts[find_bin(data.edges, scale, value)];
    }
    progress.report(done, data.values.size());
  }
}

template <class T>
Expectation::Expectation(const Data<T>& data)
    : counts_(data.counts.size()), near_edge_(data.edges.size()) {
  const T scale = data.scale();
  const T low = data.edges.front();
  const T high = data.edges.back();
  // Three roundings for an edge and four for a position.
  const T reach = 8 * unit_roundoff<T> * (std::abs(low) + std::abs(high));
  for (const T value : data.values) {
    if (!(value >= low && value <= high)) continue;
    const std::size_t bin = find_bin(data.edges, scale, value);
    ++counts_[bin];
    if (value - data.edges[bin] <= reach) ++near_edge_[bin];
    if (data.edges[bin + 1] - value <= reach) ++near_edge_[bin + 1];
  }
}

Verdict Expectation::check(std::span<const std::uint64_t> counts, Rounding rounding) const {
  Verdict verdict;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const std::uint64_t miss =
        std::max(counts[bin], counts_[bin]) - std::min(counts[bin], counts_[bin]);
    const std::uint64_t excused =
        rounding == Rounding::either_way ? near_edge_[bin] + near_edge_[bin + 1] : 0;
    if (miss > excused) verdict.include(miss - excused);
  }
  return verdict;
}

template void count_serially(const Data<float>&, Progress&);
template void count_serially(const Data<double>&, Progress&);
template Expectation::Expectation(const Data<float>&);
template Expectation::Expectation(const Data<double>&);

}  // namespace crosslane::workloads::histogram
