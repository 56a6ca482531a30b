#pragma once

#include <span>

#include <crosslane/compare/progress.hpp>
#include <crosslane/compare/verdict.hpp>

namespace crosslane::workloads::fir {

template <class T>
struct Data {
  std::size_t frames = 0;
  std::span<const T> taps;
  /// Channel after channel, like `y`.
  std::span<const T> x;
  std::span<T> y;
};

template <class T>
void filter_serially(const Data<T>& data, Progress& progress);

/// Holds `y`, or a sample of it, against sums in higher precision.
template <class T>
[[nodiscard]] Verdict check_filtered(const Data<T>& data);

}  // namespace crosslane::workloads::fir
