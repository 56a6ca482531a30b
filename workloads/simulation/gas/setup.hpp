#pragma once

#include <cstdint>
#include <vector>

#include "workloads/framework/problem.hpp"
#include "workloads/simulation/nbody/particles.hpp"

namespace crosslane::workloads::gas {

using nbody::Particle;

/// What 1 means in a `Data`, in the user's units. Boltzmann's constant is 1.
struct Units {
  double length = 1;
  double mass = 1;
  double energy = 1;

  [[nodiscard]] double speed() const { return std::sqrt(energy / mass); }
  [[nodiscard]] double time() const { return length / speed(); }
};

/// A gas at its start, in the units of a `Data`.
struct Setup {
  std::vector<Particle> particles;
  Units units;
  Precision precision = Precision::f32;
  int dimensions = 3;
  double box = 0;
  double dt = 0;
  std::int64_t steps = 0;
};

/// Reads or generates the particles, and fills in the defaults. Throws `UsageError`.
[[nodiscard]] Setup set_up(const Request& request, io::Warnings& warnings);

}  // namespace crosslane::workloads::gas
