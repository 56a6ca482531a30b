#pragma once

#include <cstdint>
#include <vector>

#include <crosslane/compare/plot.hpp>
#include "workloads/simulation/nbody/particles.hpp"
#include "workloads/simulation/nbody/settings.hpp"

namespace crosslane::workloads::nbody {

/// What is kept of a simulation on its way: the trajectory of `--every`, and enough for a plot.
class Journal {
 public:
  /// Throws `UsageError` if the trajectory would not fit in memory.
  Journal(const Settings& settings, const std::vector<Particle>& first);

  [[nodiscard]] bool wants_bodies(std::int64_t step) const;
  [[nodiscard]] bool wants_energy(std::int64_t step) const;
  void add_bodies(std::int64_t step, const std::vector<Particle>& bodies);
  void add_energy(std::int64_t step, double energy);

  /// Rows of step, time and body, followed by the columns of a particle.
  [[nodiscard]] const std::vector<double>& trajectory() const { return trajectory_; }
  [[nodiscard]] Plot plot(const std::vector<Particle>& last) const;

 private:
  [[nodiscard]] bool is_saved(std::int64_t step) const;
  [[nodiscard]] bool is_sampled(std::int64_t step, std::int64_t samples) const;

  Settings settings_;
  std::vector<double> trajectory_;
  /// The bodies whose orbits are drawn, and those orbits.
  std::vector<std::size_t> followed_;
  std::vector<Series> orbits_;
  Series energies_;
};

}  // namespace crosslane::workloads::nbody
