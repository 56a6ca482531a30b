#pragma once

#include <crosslane/crosslane.hpp>

#include "workloads/simulation/nbody/data.hpp"

CROSSLANE_STRUCT(crosslane::workloads::nbody::Body<float>, x, y, z, mass);
CROSSLANE_STRUCT(crosslane::workloads::nbody::Body<double>, x, y, z, mass);
CROSSLANE_STRUCT(crosslane::workloads::nbody::Acceleration<float>, x, y, z, unused);
CROSSLANE_STRUCT(crosslane::workloads::nbody::Acceleration<double>, x, y, z, unused);

namespace crosslane::workloads::nbody {

/// Bodies whose pulls are summed before they join the total. The error bound counts on it.
inline constexpr int tile_bodies = 256;

/// The rows of a launch of `sum_over_slice`, each of which takes a share of the other bodies.
/// Several fill a device that has more threads than it has `own` bodies. They decide the order of
/// the sums, so under exact math, and on a CPU, they do not depend on how the bodies are divided.
inline std::int64_t slices_for(const Device& device, std::int64_t bodies, std::int64_t own) {
  const bool on_cpu = device.traits().vector_bytes > 0;
  const bool exact = device.options().math == Math::exact;
  const std::int64_t wanted =
      exact ? 1 << 18 : device.traits().compute_units * (on_cpu ? 64 : 8192);
  const std::int64_t items = exact || on_cpu ? bodies : own;
  const std::int64_t tiles = (bodies + tile_bodies - 1) / tile_bodies;
  return items == 0 ? 1 : std::min(tiles, (wanted + items - 1) / items);
}

/// For a launch over {targets, slices}: the sum of `term(offset, mass)` over the item's slice.
template <class Sum, class T, class Term>
Value<Sum> sum_over_slice(const In<Body<T>>& targets, const In<Body<T>>& bodies, Term term) {
  const auto count = cast<int>(bodies.size());
  const auto slices = cast<int>(extent(1));
  const auto length =
      ((count + (tile_bodies - 1)) / tile_bodies + slices - 1) / slices * tile_bodies;
  const auto begin = cast<int>(item(1)) * length;
  const auto end = min(begin + length, count);
  const Value<Body<T>> own = targets[item(0)];
  Var<Sum> total;
  for (const auto first : range(begin, end, tile_bodies)) {
    Var<Sum> sum;
    for (const auto j : range(first, min(first + tile_bodies, end))) {
      const Value<Body<T>> other = bodies[j];
      sum += term(Value<Vec<T, 3>>(other.x - own.x, other.y - own.y, other.z - own.z), other.mass);
    }
    total += sum;
  }
  return total;
}

/// 1 / sqrt(|offset|^2 + softening_squared), and 0 for bodies in the same place.
template <class T>
Value<T> guarded_inverse_distance(const Value<Vec<T, 3>>& offset,
                                  const Value<T>& softening_squared) {
  const Value<T> squared = dot(offset, offset);
  return select(squared == 0, 0, rsqrt(squared + softening_squared));
}

/// Row s of `pulls` gets the accelerations that slice s causes. With enough `softened` a body's
/// pull on itself is finite times zero, and needs no guard.
template <class T>
void pull_bodies(Out<Acceleration<T>, 2> pulls, In<Body<T>> targets, In<Body<T>> bodies,
                 Value<T> softening_squared, Fixed<bool> softened) {
  using Vector = Vec<T, 3>;
  // A CPU has only an estimate y of 1 / sqrt(s). Newton's step for the cube, y^3 (2.5 - 1.5 s y^2),
  // takes two multiplications fewer than cubing a refined y, if the -1.5 waits for the sum.
  const bool refines_cube =
      *softened && sizeof(T) == 4 && math_mode() == Math::fast && traits().vector_bytes > 0;
  const auto pull_of = [&](const Value<Vector>& d, const Value<T>& mass) -> Value<Vector> {
    const auto s = [&] { return softening_squared + d.x * d.x + d.y * d.y + d.z * d.z; };
    if (refines_cube) {
      const Value<T> squared = s();
      const Value<T> y = fast::rsqrt_estimate(squared);
      const Value<T> y_squared = y * y;
      const Value<T> correction = squared * y_squared - 2.5 / 1.5;
      return d * (mass * y * y_squared * correction);
    }
    const Value<T> inverse =
        *softened ? rsqrt(s()) : guarded_inverse_distance(d, softening_squared);
    const Value<T> inverse_squared = inverse * inverse;
    return d * (mass * inverse * inverse_squared);
  };
  const Value<Vector> sum = sum_over_slice<Vector>(targets, bodies, pull_of);
  const Value<Vector> pull = refines_cube ? sum * -1.5 : sum;
  pulls(item(0), item(1)) = Value<Acceleration<T>>(pull.x, pull.y, pull.z, 0);
}

template <class T>
void add_slices(Out<Acceleration<T>> accelerations, In<Acceleration<T>, 2> pulls) {
  const Index i = item();
  Var<Vec<T, 3>> sum;
  for (const Index slice : range(pulls.height())) {
    const Value<Acceleration<T>> pull = pulls(i, slice);
    sum += Value<Vec<T, 3>>(pull.x, pull.y, pull.z);
  }
  accelerations[i] = Value<Acceleration<T>>(sum.x, sum.y, sum.z, 0);
}

/// A kick and then a drift: the new velocity moves the body.
template <class T>
void move_bodies(InOut<Body<T>> bodies, InOut<Vec<T, 3>> velocities,
                 In<Acceleration<T>> accelerations, Value<T> kick, Value<T> drift) {
  const Index i = item();
  const Value<Acceleration<T>> a = accelerations[i];
  const Value<Vec<T, 3>> v = velocities[i] + Value<Vec<T, 3>>(a.x, a.y, a.z) * kick;
  const Value<Body<T>> body = bodies[i];
  velocities[i] = v;
  bodies[i] =
      Value<Body<T>>(body.x + v.x * drift, body.y + v.y * drift, body.z + v.z * drift, body.mass);
}

/// Row s of `depths` gets each target's sum of mass over distance in slice s.
inline void sum_potentials(Out<double, 2> depths, In<Body<double>> targets, In<Body<double>> bodies,
                           Value<double> softening_squared) {
  depths(item(0), item(1)) =
      sum_over_slice<double>(targets, bodies, [&](const auto& offset, const Value<double>& mass) {
        return mass * guarded_inverse_distance(offset, softening_squared);
      });
}

}  // namespace crosslane::workloads::nbody
