#pragma once

// The bins of integers whose range is so far from 0 that edges in f64 could misplace one.

#include "workloads/arrays/elements.hpp"
#include "workloads/arrays/histogram/edges.hpp"

namespace crosslane::workloads::histogram {

/// The range of such integers, and nothing for any other input.
inline std::optional<Interval<long double>> large_range(const Setup& setup, const io::Array& file) {
  const Elements elements = Elements::of(setup, file);
  if (elements.bits == 0 || file.size() == 0) return std::nullopt;
  const auto ends = [](const auto& values) {
    const auto [low, high] = std::ranges::minmax(values);
    return Interval<long double>{static_cast<long double>(low), static_cast<long double>(high)};
  };
  const Interval<long double> range =
      setup.has("range") ? given_range<long double>(setup) : std::visit(ends, file.values);
  // An edge that is no integer lies at least 1 / bins from one, and f64 may be off by 2^-51 of
  // this.
  const long double reach = std::max(std::abs(range.low), std::abs(range.high));
  if (reach * bins_of(setup) < 0x1p51L || reach > 0x1p66L) return std::nullopt;
  if (range.low > static_cast<long double>(elements.widest().most())) return std::nullopt;
  return range;
}

/// The least integer of each bin, and the one after the last bin.
inline std::vector<Whole> starts_of_bins(Interval<long double> range, std::size_t bins) {
  // Ends of up to 66 bits, this fraction and 2^30 bins fit in a Whole.
  constexpr int fraction = 24;
  const auto low = static_cast<Whole>(std::ceil(std::ldexp(range.low, fraction)));
  const auto high = static_cast<Whole>(std::floor(std::ldexp(range.high, fraction)));
  const Whole margin = range.low == range.high ? Whole{1} << (fraction - 1) : 0;
  const Whole width = high - low + 2 * margin;
  const auto count = static_cast<Whole>(bins);
  std::vector<Whole> starts(bins + 1);
  for (std::size_t k = 0; k < bins; ++k) {
    const Whole edge = low - margin + (static_cast<Whole>(k) * width + count - 1) / count;
    starts[k] = -(-edge >> fraction);
  }
  starts[bins] = ((high + margin) >> fraction) + 1;
  return starts;
}

}  // namespace crosslane::workloads::histogram
