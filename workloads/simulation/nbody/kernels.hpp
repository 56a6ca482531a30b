#pragma once

#include <crosslane/crosslane.hpp>

#include <optional>

#include "workloads/simulation/nbody/data.hpp"

CROSSLANE_STRUCT(crosslane::workloads::nbody::Body<float>, x, y, z, mass);
CROSSLANE_STRUCT(crosslane::workloads::nbody::Body<double>, x, y, z, mass);
CROSSLANE_STRUCT(crosslane::workloads::nbody::Acceleration<float>, x, y, z, unused);
CROSSLANE_STRUCT(crosslane::workloads::nbody::Acceleration<double>, x, y, z, unused);

namespace crosslane::workloads::nbody {

/// Bodies whose pulls are summed before they join the total. The error bound counts on it.
inline constexpr int tile_bodies = 256;

/// The rows of a launch of `sum_over_pairs`, each of which takes a share of the other bodies.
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

/// The first body of this group's slice, and the one after its last.
inline std::pair<Value<int>, Value<int>> slice_of(const Group& group, const Value<int>& bodies) {
  const Value<int> slices = cast<int>(group.count(1));
  const Value<int> tiles = (bodies + (tile_bodies - 1)) / tile_bodies;
  const Value<int> length = (tiles + slices - 1) / slices * tile_bodies;
  const Value<int> first = cast<int>(group.index(1)) * length;
  return {first, min(first + length, bodies)};
}

/// The body of a kernel over {targets, slices}. For each target, `add(sum, offset, mass)` takes in
/// each body of the slice, and then `store(target, slice, sum)` gets the sum. With `many` bodies a
/// device is still full when each thread takes more of them.
template <class Sum, class T, class Add, class Store>
void sum_over_pairs(const In<Body<T>>& targets, const In<Body<T>>& bodies, bool many, Add add,
                    Store store) {
  const int lanes = traits().vector_bytes / static_cast<int>(sizeof(T));
  // An item with several bodies uses each load several times, if the registers hold them.
  const int per_lane = traits().vector_registers >= 32 ? 2 : 1;
  const int per_thread = many ? 8 : 2;
  const int per_item =
      positive_tunable("bodies", lanes > 0 ? per_lane : per_thread, {1, 2, 3, 4, 6, 8, 12});
  const int items = positive_tunable("group_size", lanes > 0 ? lanes : 128);
  const int unroll = positive_tunable("unroll", lanes > 0 ? 2 : 16);
  const Group group(items, Covers{items * per_item});
  std::optional<Shared<Body<T>>> staged;
  if (tunable("stage", traits().real_shared_memory ? 1 : 0, {0, 1}) != 0)
    staged.emplace(tile_bodies);

  const Value<int> count = cast<int>(bodies.size());
  const auto for_own_bodies = [&](auto visit) {
    const Index first = group.index() * (items * per_item);
    const Value<int> left = cast<int>(targets.size()) - cast<int>(first);
    for (int k = 0; k < per_item; ++k) {
      const Value<int> place = group.item() + k * items;
      if_(place < left, [&] { visit(k, first + place); });
    }
  };
  std::vector<Var<Body<T>>> own(per_item);
  for_own_bodies([&](int k, const Index& i) { own[k] = targets[i]; });

  std::vector<Var<Sum>> totals(per_item);
  const auto [begin, end] = slice_of(group, count);
  // A body without mass adds nothing unless its pull overflows, which exact math must not show.
  const bool whole_tiles = staged && math_mode() != Math::exact;
  for (const auto first : range(begin, end, tile_bodies)) {
    const Value<int> length = whole_tiles ? Value(tile_bodies) : min(end - first, tile_bodies);
    if (staged) {
      // Bodies without mass fill the last tile, so that the loop's length is a constant.
      for (const auto j : range(group.item(), tile_bodies, items)) {
        Value<Body<T>> body = bodies[min(first + j, count - 1)];
        body.mass = select(first + j < count, body.mass, 0);
        (*staged)[j] = body;
      }
      group.barrier();
    }
    std::vector<Var<Sum>> sums(per_item);
    for (const auto j : range(length).unroll(unroll)) {
      const Value<Body<T>> other = staged ? Value<Body<T>>((*staged)[j]) : bodies[first + j];
      for (int k = 0; k < per_item; ++k) {
        const Value<Vec<T, 3>> offset(other.x - own[k].x, other.y - own[k].y, other.z - own[k].z);
        add(sums[k], offset, other.mass);
      }
    }
    if (staged) group.barrier();
    for (int k = 0; k < per_item; ++k) totals[k] += sums[k];
  }
  for_own_bodies([&](int k, const Index& i) { store(i, group.index(1), totals[k]); });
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
                 Value<T> softening_squared, Fixed<bool> softened, Fixed<bool> many) {
  using Vector = Vec<T, 3>;
  // A CPU has only an estimate y of 1 / sqrt(s). Newton's step for the cube, y^3 (2.5 - 1.5 s y^2),
  // takes two multiplications fewer than cubing a refined y, if the -1.5 waits for the sum.
  const bool refines_cube =
      *softened && sizeof(T) == 4 && math_mode() == Math::fast && traits().vector_bytes > 0;
  const auto add = [&](Var<Vector>& sum, const Value<Vector>& d, const Value<T>& mass) {
    const auto s = [&] { return softening_squared + d.x * d.x + d.y * d.y + d.z * d.z; };
    if (refines_cube) {
      const Value<T> squared = s();
      const Value<T> y = fast::rsqrt_estimate(squared);
      const Value<T> y_squared = y * y;
      const Value<T> correction = squared * y_squared - 2.5 / 1.5;
      sum += d * (mass * y * y_squared * correction);
      return;
    }
    const Value<T> inverse =
        *softened ? rsqrt(s()) : guarded_inverse_distance(d, softening_squared);
    const Value<T> inverse_squared = inverse * inverse;
    sum += d * (mass * inverse * inverse_squared);
  };
  const auto store = [&](const Index& i, const Index& slice, const Value<Vector>& sum) {
    const Value<Vector> pull = refines_cube ? sum * -1.5 : sum;
    pulls(i, slice) = Value<Acceleration<T>>(pull.x, pull.y, pull.z, 0);
  };
  sum_over_pairs<Vector>(targets, bodies, *many && sizeof(T) == 4, add, store);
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
  const auto add = [&](Var<double>& sum, const auto& offset, const Value<double>& mass) {
    sum += mass * guarded_inverse_distance(offset, softening_squared);
  };
  sum_over_pairs<double>(
      targets, bodies, false, add,
      [&](const Index& i, const Index& slice, const auto& sum) { depths(i, slice) = sum; });
}

}  // namespace crosslane::workloads::nbody
