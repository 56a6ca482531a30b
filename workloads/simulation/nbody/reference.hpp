#pragma once

#include "workloads/framework/vocabulary.hpp"
#include "workloads/simulation/nbody/data.hpp"

namespace crosslane::workloads::nbody {

inline constexpr std::size_t summed_together = 256;

template <class Number>
struct Pull {
  Number x = 0, y = 0, z = 0;

  void add(const Pull& other) {
    x += other.x;
    y += other.y;
    z += other.z;
  }
};

template <class Number, class T>
Pull<Number> pull_between(const Body<T>& body, const Body<T>& other, T softening_squared) {
  const Number x = Number{other.x} - body.x;
  const Number y = Number{other.y} - body.y;
  const Number z = Number{other.z} - body.z;
  const Number squared = x * x + y * y + z * z;
  if (squared == 0) return {};
  const Number softened = squared + softening_squared;
  const Number factor = other.mass / (softened * std::sqrt(softened));
  return {x * factor, y * factor, z * factor};
}

template <class T>
void accelerate_serially(const Data<T>& data, std::size_t i) {
  const std::size_t count = data.bodies.size();
  Pull<T> total;
  for (std::size_t first = 0; first < count; first += summed_together) {
    Pull<T> part;
    for (std::size_t j = first; j < std::min(count, first + summed_together); ++j) {
      part.add(pull_between<T>(data.bodies[i], data.bodies[j], data.softening_squared));
    }
    total.add(part);
  }
  data.accelerations[i] = {total.x, total.y, total.z, 0};
}

template <class T>
double acceleration_error(const Data<T>& data, std::size_t i) {
  using Wide = Wider<T>;
  Pull<Wide> right;
  Pull<Wide> magnitude;
  for (const Body<T>& other : data.bodies) {
    const Pull<Wide> pull = pull_between<Wide>(data.bodies[i], other, data.softening_squared);
    right.add(pull);
    magnitude.add({std::abs(pull.x), std::abs(pull.y), std::abs(pull.z)});
  }
  Verdict worst;
  worst.include(relative_error(data.accelerations[i].x, right.x, magnitude.x));
  worst.include(relative_error(data.accelerations[i].y, right.y, magnitude.y));
  worst.include(relative_error(data.accelerations[i].z, right.z, magnitude.z));
  return worst.error;
}

template <class T>
Verdict check_accelerations(const Data<T>& data, std::uint64_t seed) {
  const std::size_t count = data.bodies.size();
  const std::size_t affordable = std::max<std::size_t>(64, (std::size_t{1} << 25) / (count + 1));
  // 40 roundings in a term with an approximate root, then those of a sum in two levels.
  const double roundings = 40.0 + std::min(count, summed_together) + 1.0 * count / summed_together;
  return sampled_error(seed, count, affordable, roundings * unit_roundoff<T>,
                       [&](std::size_t i) { return acceleration_error(data, i); });
}

}  // namespace crosslane::workloads::nbody
