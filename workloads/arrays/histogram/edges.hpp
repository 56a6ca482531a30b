#pragma once

// The edges that `numpy.histogram` of NumPy 2 takes for --bins and --range, to the bit. Where it
// raises an error, these throw `UsageError`.

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include "workloads/framework/vocabulary.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::histogram {

template <class T>
struct Interval {
  T low, high;
};

inline std::size_t bins_of(const Setup& setup) { return setup.integer("bins", 1, 1 << 30); }

/// The value of --range. In `long double`, ends that are integers of up to 64 bits stay unrounded.
template <class T>
Interval<T> given_range(const Setup& setup) {
  const std::string text = setup.source("range");
  const auto end_at = [&](const std::string& part) -> T {
    const double rounded = io::parse_number(io::trim(part)).value_or(NAN);
    if (!std::isfinite(rounded)) {
      throw UsageError(fmt::format("--range takes two finite numbers such as 0:1, not '{}'", text));
    }
    return sizeof(T) > sizeof(double) ? io::parse_whole(io::trim(part)).value_or(rounded) : rounded;
  };
  const std::size_t colon = text.find(':');
  const Interval<T> range{end_at(text.substr(0, colon)),
                          end_at(colon == std::string::npos ? "" : text.substr(colon + 1))};
  if (range.low <= range.high) return range;
  throw UsageError(fmt::format("--range {} ends below its start", text));
}

template <class T>
Interval<T> range_of(std::span<const T> values, const std::string& source) {
  if (values.empty()) return {0, 1};
  Interval<T> range{values[0], values[0]};
  for (const T& value : values) {
    if (!std::isfinite(value)) {
      throw UsageError(fmt::format(
          "{}: value {} is {}, so the data has no finite range; give --range LO:HI", source,
          &value - values.data() + 1, std::isnan(value) ? std::abs(value) : value));
    }
    range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

/// The arithmetic is done in the type of the range, and its results are rounded to T.
template <class T, class Working>
Array<T> divide(Setup& setup, Interval<Working> range) {
  const std::size_t bins = bins_of(setup);
  if (range.low == range.high) range = {range.low - Working{0.5}, range.high + Working{0.5}};
  const Working step = (range.high - range.low) / static_cast<Working>(bins);
  const Array edges = setup.scratch<T>(bins + 1);
  for (std::size_t k = 0; k < bins; ++k) {
    // The compiler must not fuse the product with the sum.
    const volatile Working offset = static_cast<Working>(k) * step;
    edges[k] = static_cast<T>(offset + range.low);
  }
  edges[bins] = static_cast<T>(range.high);

  const char* const type = sizeof(T) == 4 ? "f32" : "f64";
  const char* const cure = sizeof(T) == 4 ? ", or --precision f64" : "";
  if (!std::isfinite(edges[bins] - edges[0])) {
    throw UsageError(fmt::format("the range {}:{} is too wide for {}; give a narrower --range{}",
                                 range.low, range.high, type, cure));
  }
  if (std::ranges::adjacent_find(edges, std::greater_equal<>{}) != edges.end()) {
    throw UsageError(fmt::format(
        "the range {}:{} is too narrow for {} in {}; give fewer --bins or a wider --range{}",
        range.low, range.high, io::count_of(bins, "bin"), type, cure));
  }
  return edges;
}

/// `source` names the values in messages.
template <class T>
Array<T> make_edges(Setup& setup, std::span<const T> values, const std::string& source) {
  return setup.has("range") ? divide<T>(setup, given_range<double>(setup))
                            : divide<T>(setup, range_of(values, source));
}

/// For integers that are held as `float`: edges that sort them as NumPy's, in f64, do.
inline Array<float> edges_for_levels(Setup& setup, std::span<const float> levels) {
  const Interval<float> own = range_of(levels, "");
  const Interval<double> range =
      setup.has("range") ? given_range<double>(setup) : Interval<double>{own.low, own.high};
  const Array exact = divide<double>(setup, range);
  const Array edges = divide<float>(setup, range);
  for (std::int64_t k = 0; k < edges.size(); ++k) {
    // Only an edge that was rounded onto a level can put it on the wrong side.
    const bool is_last = k + 1 == edges.size();
    if (edges[k] == std::floor(edges[k]) && (is_last ? edges[k] > exact[k] : edges[k] < exact[k])) {
      edges[k] = std::nextafter(edges[k], is_last ? -INFINITY : INFINITY);
    }
  }
  return edges;
}

}  // namespace crosslane::workloads::histogram
