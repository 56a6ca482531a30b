#include "workloads/arrays/histogram/edges.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <cmath>
#include <functional>

#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::histogram {
namespace {

Interval<double> parse_range(std::string_view text) {
  const auto end_at = [&](std::string_view part) {
    return io::parse_number(io::trim(part)).value_or(NAN);
  };
  const std::size_t colon = text.find(':');
  const double low = end_at(text.substr(0, colon));
  const double high = colon == std::string_view::npos ? NAN : end_at(text.substr(colon + 1));
  if (!std::isfinite(low) || !std::isfinite(high)) {
    throw UsageError(fmt::format("--range takes two finite numbers such as 0:1, not '{}'", text));
  }
  if (low > high) throw UsageError(fmt::format("--range {} ends below its start", text));
  return {low, high};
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
HostArray<T> divide(Interval<Working> range, std::size_t bins) {
  if (range.low == range.high) range = {range.low - Working{0.5}, range.high + Working{0.5}};
  const Working step = (range.high - range.low) / static_cast<Working>(bins);
  HostArray<T> edges(bins + 1);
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

}  // namespace

std::size_t bins_of(const Options& options) { return options.integer("bins", 1, 1 << 30); }

Interval<long double> exact_range(std::string_view text) {
  const Interval<double> rounded = parse_range(text);
  const std::size_t colon = text.find(':');
  const Interval<long double> range{
      parse_whole(io::trim(text.substr(0, colon))).value_or(rounded.low),
      parse_whole(io::trim(text.substr(colon + 1))).value_or(rounded.high)};
  if (range.low > range.high)
    throw UsageError(fmt::format("--range {} ends below its start", text));
  return range;
}

template <class T>
HostArray<T> make_edges(const Options& options, std::span<const T> values,
                        const std::string& source) {
  const std::size_t bins = bins_of(options);
  return options.has("range") ? divide<T>(parse_range(options.text("range")), bins)
                              : divide<T>(range_of(values, source), bins);
}

HostArray<float> edges_for_levels(const Options& options, std::span<const float> levels,
                                  const std::string& source) {
  const Interval<float> own = range_of(levels, source);
  const Interval<double> range = options.has("range") ? parse_range(options.text("range"))
                                                      : Interval<double>{own.low, own.high};
  const HostArray<double> exact = divide<double>(range, bins_of(options));
  HostArray<float> edges = divide<float>(range, bins_of(options));
  for (std::size_t k = 0; k < edges.size(); ++k) {
    // Only an edge that was rounded onto a level can put it on the wrong side.
    const bool is_last = k + 1 == edges.size();
    if (edges[k] == std::floor(edges[k]) && (is_last ? edges[k] > exact[k] : edges[k] < exact[k])) {
      edges[k] = std::nextafter(edges[k], is_last ? -INFINITY : INFINITY);
    }
  }
  return edges;
}

template HostArray<float> make_edges(const Options&, std::span<const float>, const std::string&);
template HostArray<double> make_edges(const Options&, std::span<const double>, const std::string&);

}  // namespace crosslane::workloads::histogram
