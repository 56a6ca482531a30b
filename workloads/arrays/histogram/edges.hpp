#pragma once

#include <span>
#include <string>

#include "workloads/framework/host_array.hpp"
#include "workloads/framework/options.hpp"

namespace crosslane::workloads::histogram {

template <class T>
struct Interval {
  T low, high;
};

[[nodiscard]] std::size_t bins_of(const Options& options);

/// The value of --range, with ends that are integers of up to 64 bits unrounded.
[[nodiscard]] Interval<long double> exact_range(std::string_view text);

/// The edges that `numpy.histogram` of NumPy 2 takes for --bins and --range, to the bit. Throws
/// `UsageError` where it raises an error. `source` names the values in messages.
template <class T>
[[nodiscard]] HostArray<T> make_edges(const Options& options, std::span<const T> values,
                                      const std::string& source);

/// For integers that are held as `float`: edges that sort them as NumPy's, in f64, do.
[[nodiscard]] HostArray<float> edges_for_levels(const Options& options,
                                                std::span<const float> levels,
                                                const std::string& source);

}  // namespace crosslane::workloads::histogram
