#pragma once

#include <cstdint>

namespace crosslane::workloads::nbody {

enum class Integrator : std::uint8_t { euler, leapfrog };

struct Settings {
  std::int64_t steps = 1;
  double dt = 0;
  double gravity = 0;
  double softening = 0;
  Integrator integrator = Integrator::euler;
  /// The steps between the frames of a trajectory; 0 for none.
  std::int64_t every = 0;
  bool plots = false;
};

}  // namespace crosslane::workloads::nbody
