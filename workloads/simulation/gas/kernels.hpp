#pragma once

#include <crosslane/algorithms/cell_lists.hpp>
#include <crosslane/crosslane.hpp>

#include "workloads/simulation/gas/data.hpp"

namespace crosslane::workloads::gas {

/// What a particle adds to the sums over the gas.
template <class T>
struct Reading {
  T kinetic;
  T potential;
  /// The momentum that it has given the walls so far.
  T impulse;
};

}  // namespace crosslane::workloads::gas

CROSSLANE_STRUCT(crosslane::workloads::gas::Reading<float>, kinetic, potential, impulse);
CROSSLANE_STRUCT(crosslane::workloads::gas::Reading<double>, kinetic, potential, impulse);

namespace crosslane::workloads::gas {

/// Moves along one axis between walls at 0 and `box`. Returns the change of speed at a wall.
template <class T>
Value<T> fly(Value<T>& place, Value<T>& speed, const Value<T>& dt, const Value<T>& box) {
  const Value<T> free = place + speed * dt;
  const Value<bool> below = free < 0;
  const Value<bool> bounces = below | (free > box);
  place = clamp(select(bounces, select(below, -free, box * 2 - free), free), 0, box);
  speed = select(bounces, -speed, speed);
  return select(bounces, abs(speed) * 2, 0);
}

/// A step of leapfrog. Velocities lag `lag` behind positions when it starts, and lead by half of
/// `dt` before the particles fly. The cell lists hold the old positions, so it works in place.
template <class T>
void advance_gas(Out<Vec<T, 3>> positions, InOut<Vec<T, 3>> velocities, InOut<Reading<T>> readings,
                 In<T> masses, Value<CellGrid<T, 3>> grid, In<std::uint32_t> starts,
                 In<CellEntry<T, 3>> entries, Value<T> box, Value<T> lag, Value<T> dt) {
  using Triple = Vec<T, 3>;
  const Value<CellEntry<T, 3>> own = entries[item()];
  Var<Triple> pull;
  Var<T> overlap;
  for_each_neighbour(grid, starts, entries, own.position, 1,
                     [&](const Value<std::uint32_t>& other, const Value<Triple>& offset) {
                       const Value<T> depth =
                           select(other == own.index, 0, 1 - dot(offset, offset));
                       pull += offset * (depth * depth);
                       overlap += depth * depth * depth;
                     });

  const Value<T> mass = masses[own.index];
  const Value<Triple> acceleration = pull * (-6 * repulsion / mass);
  const Value<Triple> old_velocity = velocities[own.index];
  Value<Triple> velocity = old_velocity + acceleration * lag;
  const Value<T> kinetic = dot(velocity, velocity) * mass * 0.5;
  velocity = velocity + acceleration * (dt * 0.5);

  Value<Triple> position = own.position;
  Value<T> change = fly(position.x, velocity.x, dt, box);
  change = change + fly(position.y, velocity.y, dt, box);
  change = change + fly(position.z, velocity.z, dt, box);
  positions[own.index] = position;
  velocities[own.index] = velocity;

  Var<T> impulse = change * mass;
  if_(lag > 0, [&] { impulse += readings[own.index].impulse; });
  readings[own.index] = Value<Reading<T>>(kinetic, overlap * (repulsion / 2), impulse);
}

}  // namespace crosslane::workloads::gas
