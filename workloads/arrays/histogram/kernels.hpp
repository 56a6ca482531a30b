#pragma once

#include <memory>

#include "workloads/arrays/histogram/data.hpp"
#include "workloads/framework/run.hpp"

namespace crosslane::workloads::histogram {

template <class T>
[[nodiscard]] std::unique_ptr<Run> start_counting(const Device& device, const Data<T>& data);

/// Bin k counts the words from `edges[k]` up to, and without, the next edge if there is one. The
/// result has `low` and `high`.
[[nodiscard]] std::unique_ptr<Run> start_counting(const Device& device,
                                                  std::span<const std::uint64_t> words,
                                                  std::span<const std::uint64_t> edges,
                                                  std::span<std::uint64_t> counts,
                                                  Result::Field low, Result::Field high);

}  // namespace crosslane::workloads::histogram
