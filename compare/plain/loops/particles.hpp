#pragma once

#include "compare/plain/loops/loop.hpp"

namespace crosslane::plain {

/// Aligned as CUDA's float4 is.
struct alignas(16) Point {
  float x, y, z, mass;
};

struct Force {
  float x, y, z;
};

struct Particle {
  float x, y, z, vx, vy, vz, charge, mass;
};

namespace loops {

PLAIN_BODY void all_pairs(int i, Force* __restrict__ forces, const Point* __restrict__ bodies,
                          int n, float softening) {
  const Point own = bodies[i];
  float fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < n; ++j) {
    const Point other = bodies[j];
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float inverse = inverse_root(dx * dx + dy * dy + dz * dz + softening);
    const float pull = other.mass * inverse * inverse * inverse;
    fx += pull * dx;
    fy += pull * dy;
    fz += pull * dz;
  }
  forces[i] = {fx, fy, fz};
}

PLAIN_BODY void neighbour_forces(int i, Force* __restrict__ forces, const Point* __restrict__ atoms,
                                 const int* __restrict__ counts, const int* __restrict__ lists,
                                 int n, float cutoff_squared) {
  const Point own = atoms[i];
  float fx = 0, fy = 0, fz = 0;
  for (int k = 0; k < counts[i]; ++k) {
    const Point other = atoms[lists[k * n + i]];
    const float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
    const float r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoff_squared) {
      const float s2 = 1 / r2, s6 = s2 * s2 * s2;
      const float push = 48 * s6 * (s6 - 0.5F) * s2;
      fx += push * dx;
      fy += push * dy;
      fz += push * dz;
    }
  }
  forces[i] = {fx, fy, fz};
}

PLAIN_BODY void particle_push(int i, Particle* __restrict__ moved,
                              const Particle* __restrict__ particles, float field, float dt) {
  Particle p = particles[i];
  const float turn = p.charge / p.mass * field * dt;
  p.vx += turn * p.vy;
  p.vy -= turn * p.vx;
  p.x += dt * p.vx;
  p.y += dt * p.vy;
  p.z += dt * p.vz;
  moved[i] = p;
}

}  // namespace loops
}  // namespace crosslane::plain
