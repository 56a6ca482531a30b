#pragma once

#include <numeric>

#include "workloads/linear/systems/system.hpp"

namespace crosslane::workloads::gauss_seidel {

using linear_systems::System;
using Numbers = std::vector<std::uint32_t>;

/// The rows, stably sorted by their keys.
inline Numbers rows_by(std::span<const std::uint32_t> keys) {
  Numbers rows(keys.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return keys[row]; });
  return rows;
}

/// Each row's place in a sweep that goes colour by colour. Row after row takes the first colour
/// that no earlier row coupled to it has.
template <class T>
Numbers places_by_colour(const System<T>& system) {
  Numbers colours(system.order);
  // A need not be symmetric, so each row tells the later ones in its columns what it took.
  std::vector<Numbers> told(system.order);
  std::vector<std::size_t> barred_for(system.order + 1, system.order);
  for (std::size_t row = 0; row < system.order; ++row) {
    for (const std::uint32_t colour : told[row]) barred_for[colour] = row;
    told[row] = Numbers();
    system.for_each_entry(row, [&](std::size_t column, T value) {
      if (column < row && value != 0) barred_for[colours[column]] = row;
    });
    while (barred_for[colours[row]] == row) ++colours[row];
    system.for_each_entry(row, [&](std::size_t column, T value) {
      if (column > row && value != 0) told[column].push_back(colours[row]);
    });
  }
  // Sorting by a permutation inverts it.
  return rows_by(rows_by(colours));
}

/// A sweep's rows in levels: each row needs new components of earlier levels only.
template <class T>
struct Schedule {
  /// Level after level, and where each begins, with the order at the end.
  Numbers rows, level_starts;
  /// In the sequence of `rows`, compressed: the entries that meet new components.
  Numbers entry_starts, columns;
  std::vector<T> values;
};

template <class T>
Schedule<T> schedule_levels(const System<T>& system, std::span<const std::uint32_t> places) {
  const auto for_each_needed = [&](std::size_t row, auto visit) {
    system.for_each_entry(row, [&](std::size_t column, T value) {
      if (places[column] < places[row] && value != 0) visit(column, value);
    });
  };
  Numbers levels(system.order);
  for (const std::uint32_t row : rows_by(places)) {
    for_each_needed(row, [&](std::size_t column, T /*value*/) {
      levels[row] = std::max(levels[row], levels[column] + 1);
    });
  }
  Schedule<T> schedule{.rows = rows_by(levels), .entry_starts = {0}};
  for (std::size_t k = 0; k < system.order; ++k) {
    const std::uint32_t row = schedule.rows[k];
    if (levels[row] == schedule.level_starts.size()) schedule.level_starts.push_back(k);
    for_each_needed(row, [&](std::size_t column, T value) {
      schedule.columns.push_back(column);
      schedule.values.push_back(value);
    });
    if (schedule.values.size() > std::numeric_limits<std::uint32_t>::max()) {
      throw UsageError(system.source + ": a sweep by levels takes fewer than 2^32 entries");
    }
    schedule.entry_starts.push_back(schedule.values.size());
  }
  schedule.level_starts.push_back(system.order);
  return schedule;
}

}  // namespace crosslane::workloads::gauss_seidel
