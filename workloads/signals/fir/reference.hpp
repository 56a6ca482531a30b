#pragma once

#include <algorithm>
#include <array>

#include "workloads/framework/vocabulary.hpp"

namespace crosslane::workloads::fir {

template <class T>
struct Data {
  std::size_t frames = 0;
  std::span<const T> taps;
  /// Channel after channel, like `y`.
  std::span<const T> x;
  std::span<T> y;
};

inline constexpr std::size_t stretch = 512;

/// Adds the products of the taps from `first` to `last` to the outputs from `start` on. Sums of
/// sums keep a long filter within the bound.
template <class T>
void add_taps(std::span<T> sums, std::span<const T> x, std::size_t start, std::span<const T> taps,
              std::size_t first, std::size_t last) {
  std::array<T, stretch> own{};
  std::size_t part = 1;
  while (16 * part < last - first) part *= 16;
  for (std::size_t k = first; k < last; k += part) {
    if (part > 1) {
      add_taps(std::span(own).first(sums.size()), x, start, taps, k, std::min(k + part, last));
      continue;
    }
    const T tap = taps[k];
    for (std::size_t i = k > start ? k - start : 0; i < sums.size(); ++i) {
      own[i] += tap * x[start + i - k];
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += own[i];
}

template <class T>
void filter_serially(const Data<T>& data, Progress& progress) {
  const std::size_t stretches_between_reports = 1 + 4096 / data.taps.size();
  for (std::size_t at = 0, turn = 0; at < data.x.size(); ++turn) {
    const std::size_t start = at % data.frames;
    const std::span<T> y = data.y.subspan(at, std::min(stretch, data.frames - start));
    std::ranges::fill(y, T{0});
    add_taps(y, data.x.subspan(at - start), start, data.taps, 0, data.taps.size());
    at += y.size();
    if (turn % stretches_between_reports == 0) progress.report(at, data.x.size());
  }
}

/// Holds `y`, or a sample of it, against sums in higher precision.
template <class T>
Verdict check_filtered(const Data<T>& data) {
  const std::size_t taps = data.taps.size();
  const std::vector<std::size_t> sample =
      Random(1, 0).sample(data.y.size(), 16 + (std::size_t{1} << 28) / (taps + 32));
  const double bound = (std::min<std::size_t>(taps, 31) + taps / 256.0 + 1) * unit_roundoff<T>;
  Verdict verdict = worst_error(sample.size(), 1 + (1 << 18) / taps, bound, [&](std::size_t s) {
    const std::size_t i = sample[s];
    const std::size_t terms = std::min(taps, i % data.frames + 1);
    Wider<T> sum = 0;
    Wider<T> magnitude = 0;
    for (std::size_t k = 0; k < terms; ++k) {
      const Wider<T> term = Wider<T>{data.taps[k]} * data.x[i - k];
      sum += term;
      magnitude += std::abs(term);
    }
    return relative_error(data.y[i], sum, magnitude);
  });
  verdict.sampled = sample.size() < data.y.size();
  return verdict;
}

}  // namespace crosslane::workloads::fir
