#pragma once

// What the stop test keeps on the device.

#include <crosslane/struct.hpp>

#include <cstdint>
#include <limits>

namespace crosslane::workloads::linear_systems {

/// `running` is not zero, so that a device that only generates source, and reads zeros, stops.
namespace status {
inline constexpr int out_of_steps = 0;
inline constexpr int running = 1;
inline constexpr int converged = 2;
inline constexpr int diverged = 3;
}  // namespace status

/// A run that ends with a scaled residual above this has diverged.
inline constexpr int hopeless_residual = 1000;

/// What residuals are measured against: b, in a unit near its largest component. In what is
/// *scaled*, each equation is divided by its diagonal entry, so that its own scale does not count.
template <class T>
struct Yardstick {
  T inverse_unit = 1, length = 1;
  T scaled_inverse_unit = 1, scaled_length = 1;
};

/// What a pass finds, over some or all components.
template <class T>
struct Findings {
  /// Of the old iterate's residual, in a unit that keeps them from overflowing.
  T squares, scaled_squares;
  /// The largest change from the old iterate to the new, and the largest component of the new.
  T change, largest;
};

template <class T>
struct State {
  /// The last step that was judged, with its change and its residuals.
  std::int64_t steps = -1;
  T change = 0, residual = 0, scaled_residual = 0;
  /// What is known so far of the step after it.
  T next_change = std::numeric_limits<T>::infinity(), next_largest = 0;
  int status = status::running;
  /// 1 once a step has been within the tolerance.
  int arrived = 0;
};

}  // namespace crosslane::workloads::linear_systems

CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Yardstick<float>, inverse_unit, length,
                 scaled_inverse_unit, scaled_length);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Yardstick<double>, inverse_unit, length,
                 scaled_inverse_unit, scaled_length);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Findings<float>, squares, scaled_squares,
                 change, largest);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::Findings<double>, squares, scaled_squares,
                 change, largest);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::State<float>, steps, change, residual,
                 scaled_residual, next_change, next_largest, status, arrived);
CROSSLANE_STRUCT(crosslane::workloads::linear_systems::State<double>, steps, change, residual,
                 scaled_residual, next_change, next_largest, status, arrived);
