#pragma once

#include "compare/survey/bench.hpp"

namespace crosslane::workloads::survey::nbody_versions {

inline Step arrays_step(Array<float>& ax, Array<float>& ay, Array<float>& az, const Array<float>& x,
                        const Array<float>& y, const Array<float>& z, const Array<float>& mass,
                        float softening) {
  return [=, &ax, &ay, &az] {
    // Row j holds the pulls of body j on all bodies. No matrix is ever stored.
    const auto dx = transpose(x) - x, dy = transpose(y) - y, dz = transpose(z) - z;
    const auto inverse = rsqrt(softening + dx * dx + dy * dy + dz * dz);
    const auto weight = transpose(mass) * inverse * inverse * inverse;
    const auto total = [&](const auto& d) { return sum(d * weight, Axis::y); };
    std::tie(ax, ay, az) = evaluate(total(dx), total(dy), total(dz));
  };
}

}  // namespace crosslane::workloads::survey::nbody_versions
