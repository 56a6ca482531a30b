#pragma once

#include <span>

namespace crosslane::workloads::nbody {

template <class T>
struct Body {
  T x, y, z, mass;
};

/// `unused` pads it to the size of a body, and is zero.
template <class T>
struct Acceleration {
  T x, y, z, unused;
};

/// One step as peers see it: acceleration i is the sum over j of
/// mass(j) d / (|d|^2 + softening_squared)^(3/2), with d from body i to body j. The constant of
/// gravity is 1, and a pair whose denominator is zero adds nothing.
template <class T>
struct Data {
  std::span<const Body<T>> bodies;
  T softening_squared = 0;
  std::span<Acceleration<T>> accelerations;
};

}  // namespace crosslane::workloads::nbody
