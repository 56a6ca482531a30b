#pragma once

#include <map>
#include <set>

#include "workloads/images/convolve/mask.hpp"
#include "workloads/images/reference.hpp"

namespace crosslane::workloads::convolve {

__extension__ using Int128 = __int128;

using images::source_pixel;

template <class Sum>
Sum nearest_level(Sum sum, Sum divisor) {
  if constexpr (std::is_floating_point_v<Sum>) {
    return std::floor(sum / divisor + Sum{0.5});
  } else {
    return (2 * sum + divisor) / (2 * divisor);
  }
}

/// Row `y` of one pass, where `row_at(y)` points to a row of its input.
template <class Sum, class Sample, class RowAt>
void filter_row(const Filter<Sample>& filter, RowAt row_at, std::int64_t y, Sample* result) {
  const Mask& mask = filter.mask;
  const std::int64_t count = filter.row_samples();
  std::vector<Sum> sums(count);
  std::vector<Sample> extended;
  for (int j = 0; j < mask.height; ++j) {
    const std::int64_t from = source_pixel(y + j - mask.height / 2, filter.height, filter.border);
    if (from < 0) continue;
    images::extend_row(filter, row_at(from), mask.width, filter.border, extended);
    for (int i = 0; i < mask.width; ++i) {
      const auto weight = static_cast<Sum>(mask.weights[j * mask.width + i]);
      const Sample* const samples = &extended[i * filter.channels];
      for (std::int64_t k = 0; k < count; ++k) sums[k] += weight * samples[k];
    }
  }
  const auto divisor = static_cast<Sum>(mask.divisor);
  for (std::int64_t k = 0; k < count; ++k) {
    result[k] =
        static_cast<Sample>(std::clamp<Sum>(nearest_level(sums[k], divisor), 0, filter.max_value));
  }
  if (filter.has_alpha()) images::copy_alpha(filter, row_at(y), result);
}

/// The same, in the narrowest integers that cannot overflow, or else in Inexact.
template <class Inexact, class Sample, class RowAt>
void filter_any_row(const Filter<Sample>& filter, RowAt row_at, std::int64_t y, Sample* result) {
  const double largest = 2 * (filter.mask.magnitude() * filter.max_value + filter.mask.divisor);
  if (!filter.mask.is_exact_for(filter.max_value)) {
    filter_row<Inexact>(filter, row_at, y, result);
  } else if (largest < 0x1p31) {
    filter_row<std::int32_t>(filter, row_at, y, result);
  } else {
    filter_row<Int128>(filter, row_at, y, result);
  }
}

/// For each pass, the rows of its result on which the `wanted` rows of the last one depend.
template <class Sample>
std::vector<std::vector<std::size_t>> rows_by_pass(const Filter<Sample>& filter,
                                                   const std::vector<std::size_t>& wanted) {
  std::vector<std::vector<std::size_t>> rows(filter.passes, wanted);
  for (int pass = filter.passes - 1; pass > 0; --pass) {
    std::set<std::size_t> needed;
    for (const std::int64_t y : rows[pass]) {
      for (int j = 0; j < filter.mask.height; ++j) {
        const auto from =
            source_pixel(y + j - filter.mask.height / 2, filter.height, filter.border);
        if (from >= 0) needed.insert(from);
      }
    }
    rows[pass - 1].assign(needed.begin(), needed.end());
  }
  return rows;
}

template <class Sample>
using SomeRows = std::map<std::size_t, std::vector<Sample>>;

template <class Sample>
SomeRows<Sample> right_rows(const Filter<Sample>& filter, const std::vector<std::size_t>& wanted) {
  SomeRows<Sample> earlier;
  const auto row_at = [&](std::int64_t y) {
    return earlier.empty() ? &filter.image[y * filter.row_samples()] : earlier.at(y).data();
  };
  for (const std::vector<std::size_t>& rows : rows_by_pass(filter, wanted)) {
    SomeRows<Sample> later;
    for (const std::size_t y : rows) later[y].resize(filter.row_samples());
    for_each_piece(rows.size(), 1, [&](std::size_t k, std::size_t /*end*/) {
      filter_any_row<long double>(filter, row_at, rows[k], later.at(rows[k]).data());
    });
    earlier = std::move(later);
  }
  return earlier;
}

/// An inexact pass may round the other way, and it amplifies the errors of those before it.
template <class Sample>
double levels_allowed(const Filter<Sample>& filter, Rounding rounding) {
  const Mask& mask = filter.mask;
  if (rounding == Rounding::defined && mask.is_exact_for(filter.max_value)) return 0;
  double levels = 0;
  for (int pass = 0; pass < filter.passes; ++pass) {
    const double inherited = levels * mask.magnitude() / mask.divisor;
    levels = std::floor(inherited + mask.float_error(filter.max_value)) + 1;
  }
  return levels;
}

template <class Sample>
void filter_serially(const Filter<Sample>& filter, Progress& progress) {
  const std::int64_t row_samples = filter.row_samples();
  std::vector<Sample> earlier;
  for (int pass = 0; pass < filter.passes; ++pass) {
    if (pass > 0) earlier.assign(filter.filtered.begin(), filter.filtered.end());
    const Sample* const input = pass == 0 ? filter.image.data() : earlier.data();
    const auto row_at = [&](std::int64_t y) { return input + y * row_samples; };
    for (std::int64_t y = 0; y < filter.height; ++y) {
      filter_any_row<double>(filter, row_at, y, &filter.filtered[y * row_samples]);
      progress.report(pass * filter.height + y + 1, filter.passes * filter.height);
    }
  }
}

/// Holds the filtered rows, or a sample of them that `seed` picks, against exact arithmetic.
template <class Sample>
Verdict check_filtered(const Filter<Sample>& filter, Rounding rounding, std::uint64_t seed) {
  // A row of the last pass needs ever more rows of those before it.
  const double row_work = 1.0 * filter.row_samples() * filter.mask.weights.size() * filter.passes;
  const double spread = 1 + (filter.passes - 1) * (filter.mask.height - 1) / 2.0;
  constexpr double affordable = 2e9;
  const std::size_t height = filter.height;
  const std::size_t rows = row_work * filter.height <= affordable
                               ? height
                               : 2 + static_cast<std::size_t>(affordable / (row_work * spread));
  const std::vector<std::size_t> wanted = Random(seed, 2).sample(height, rows);

  Verdict verdict{.bound = levels_allowed(filter, rounding), .sampled = wanted.size() < height};
  for (const auto& [y, right] : right_rows(filter, wanted)) {
    const Sample* const got = &filter.filtered[y * right.size()];
    int worst = 0;
    for (std::size_t k = 0; k < right.size(); ++k) {
      worst = std::max(worst, std::abs(got[k] - right[k]));
    }
    verdict.include(worst);
  }
  return verdict;
}

}  // namespace crosslane::workloads::convolve
