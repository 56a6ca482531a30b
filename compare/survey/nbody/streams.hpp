#pragma once

#include "compare/survey/bench.hpp"
#include "workloads/simulation/nbody/kernels.hpp"

namespace crosslane::workloads::survey::nbody_versions {

using Body = nbody::Body<float>;
using Acceleration = nbody::Acceleration<float>;
using Vector = Vec<float, 3>;

inline void pull(Value<Body> body, In<Body> all, Value<float> softening,
                 StreamOut<Acceleration>& out) {
  Var<Vector> total;
  // Sums of sums round less than one long sum.
  for (const Index first : range(0, all.size(), 256)) {
    Var<Vector> part;
    for (const Index j : range(first, min(first + 256, all.size())).unroll(4)) {
      const Value<Body> other = all[j];
      const Value<Vector> d(other.x - body.x, other.y - body.y, other.z - body.z);
      const Value<float> inverse = rsqrt(dot(d, d) + softening);
      part += d * (other.mass * inverse * inverse * inverse);
    }
    total += part;
  }
  out = Value<Acceleration>(total.x, total.y, total.z, 0);
}

inline Step streams_step(const Stream<Acceleration>& accelerations, const Stream<Body>& bodies,
                         float softening) {
  const StreamKernel accelerate{"accelerate", pull};
  return [=] { accelerate(bodies, bodies, softening, accelerations); };
}

}  // namespace crosslane::workloads::survey::nbody_versions
