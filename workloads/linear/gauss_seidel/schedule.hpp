#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "workloads/linear/systems/linear_system.hpp"

namespace crosslane::workloads::gauss_seidel {

/// Each row's place in a sweep that goes colour by colour. Row after row takes the first colour
/// that no earlier row coupled to it has.
template <class T>
[[nodiscard]] std::vector<std::uint32_t> places_by_colour(
    const linear_systems::LinearSystem<T>& system);

/// A sweep's rows in levels: each row needs new components of earlier levels only.
template <class T>
struct Schedule {
  /// Level after level, and where each begins, with the order at the end.
  std::vector<std::uint32_t> rows, level_starts;
  /// In the sequence of `rows`, compressed: the entries that meet new components.
  std::vector<std::uint32_t> entry_starts, columns;
  std::vector<T> values;
};

template <class T>
[[nodiscard]] Schedule<T> schedule_levels(const linear_systems::LinearSystem<T>& system,
                                          std::span<const std::uint32_t> places);

}  // namespace crosslane::workloads::gauss_seidel
