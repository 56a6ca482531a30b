#pragma once

#include <crosslane/vec.hpp>

#include <span>

namespace crosslane::workloads::gas {

/// Two particles at a distance r below 1 have the energy `repulsion` (1 - r^2)^3.
inline constexpr int repulsion = 50;

/// A gas in units that make its particles' diameter, their mean mass and its temperature 1. In two
/// dimensions every z is zero.
///
/// One step adds half of `dt` times the acceleration to each velocity, then `dt` times that
/// velocity to the position, and mirrors a particle that has passed a wall.
template <class T>
struct Data {
  int dimensions = 3;
  /// The walls stand at 0 and here.
  T box = 0;
  T dt = 0;
  std::span<const T> masses;
  /// All positions, then all velocities.
  std::span<const Vec<T, 3>> before;
  std::span<Vec<T, 3>> after;

  [[nodiscard]] std::int64_t size() const { return std::ssize(masses); }
};

}  // namespace crosslane::workloads::gas
