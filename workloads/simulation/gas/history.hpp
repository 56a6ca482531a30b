#pragma once

#include <cstdint>
#include <vector>

#include "workloads/simulation/gas/setup.hpp"

namespace crosslane::workloads::gas {

/// Sums over all particles after some steps, in the units of a `Data`.
struct Sample {
  std::int64_t steps = 0;
  double kinetic = 0;
  double potential = 0;
  /// The momentum that the walls have taken by the end of the next step, if there is one.
  double impulse = 0;
};

/// The samples of a run, from its start to its end.
using History = std::vector<Sample>;

[[nodiscard]] Result summarise(const Setup& setup, const History& history, io::Warnings& warnings);

/// The energy over time, and the last speeds beside Maxwell's distribution.
[[nodiscard]] Plot plot_gas(const Setup& setup, const History& history,
                            const std::vector<Particle>& last);

}  // namespace crosslane::workloads::gas
