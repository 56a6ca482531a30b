#pragma once

#include <algorithm>
#include <memory>

#include "workloads/framework/spreading.hpp"
#include "workloads/simulation/heat/data.hpp"

namespace crosslane::workloads::heat {

/// A run that is solved after `steps` steps. What `grid` points to must outlive it.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_diffusion(const Device& device, const Data<T>& grid,
                                                   std::int64_t steps);

/// The same on a team, where the spans of `grid` hold only this rank's layers.
template <class T>
[[nodiscard]] SpreadRun spread_diffusion(const Team& team, const Data<T>& grid, std::int64_t steps);

/// Its rows or, in three dimensions, its planes.
template <class T>
std::int64_t layers_of(const Data<T>& grid) {
  return grid.dimensions == 3 ? grid.depth : grid.height;
}

template <class T, class Advance>
void take_steps(const Data<T>& grid, std::int64_t steps, const Device& device, Progress& progress,
                Advance advance) {
  // The host waits only now and then, so that the device does not idle between short steps.
  const std::int64_t cells = grid.width * grid.height * grid.depth;
  const std::int64_t batch = std::clamp<std::int64_t>((1 << 30) / cells, 1, 256);
  for (std::int64_t taken = 1; taken <= steps; ++taken) {
    advance();
    if (taken % batch != 0) continue;
    device.queue().finish();
    progress.report(taken, steps);
  }
}

template <class T>
Result result_after(const Data<T>& grid, std::int64_t steps) {
  return {
      {{"width", grid.width}, {"height", grid.height}, {"depth", grid.depth}, {"steps", steps}}};
}

}  // namespace crosslane::workloads::heat
