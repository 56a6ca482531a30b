#pragma once

#include <cmath>

#include "compare/peers/data.hpp"

namespace crosslane::peers::openmp {
namespace {

template <bool Softened, class T>
void accelerate(const Bodies<T>& data, int threads) {
  const auto* bodies = data.bodies.data();
  auto* accelerations = data.accelerations.data();
  const int count = static_cast<int>(data.bodies.size());
  const T softening_squared = data.softening_squared;
#pragma omp parallel for schedule(static) num_threads(threads)
  for (int i = 0; i < count; ++i) {
    const auto me = bodies[i];
    T ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int j = 0; j < count; ++j) {
      const T x = bodies[j].x - me.x, y = bodies[j].y - me.y, z = bodies[j].z - me.z;
      T squared = x * x + y * y + z * z + softening_squared;
      // At distance zero any finite factor gives no force.
      if (!Softened && squared == 0) squared = 1;
      const T inverse = 1 / std::sqrt(squared);
      const T factor = bodies[j].mass * inverse * inverse * inverse;
      ax += x * factor;
      ay += y * factor;
      az += z * factor;
    }
    accelerations[i] = {ax, ay, az, 0};
  }
}

template <class T>
void run_loops(const Bodies<T>& data, int threads) {
  if (data.softening_squared > 0) return accelerate<true>(data, threads);
  accelerate<false>(data, threads);
}

}  // namespace
}  // namespace crosslane::peers::openmp
