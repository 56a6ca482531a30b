#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "workloads/io/arrays/table.hpp"

namespace crosslane::workloads::nbody {

/// A body in the user's units.
struct Particle {
  std::array<double, 3> position;
  std::array<double, 3> velocity;
  double mass;
};

/// The names of the columns of a result, and their order in a table without a header.
inline constexpr std::array<const char*, 7> column_names{"x", "y", "z", "vx", "vy", "vz", "mass"};

/// Adds a particle to a table of those columns.
inline void append_row(std::vector<double>& table, const Particle& particle) {
  table.insert(table.end(), particle.position.begin(), particle.position.end());
  table.insert(table.end(), particle.velocity.begin(), particle.velocity.end());
  table.push_back(particle.mass);
}

/// The rows of `table`. Its header names the columns, else `columns` does (as
/// "_,m,x,y,z,vx,vy,vz"), else there must be seven. Throws `UsageError`.
[[nodiscard]] std::vector<Particle> particles_of(const io::Table& table, const std::string& columns,
                                                 io::Warnings& warnings);

/// A star cluster in equilibrium, with a total mass of 1 and an energy near -1/4.
[[nodiscard]] std::vector<Particle> plummer_sphere(std::size_t count, std::uint64_t seed);

}  // namespace crosslane::workloads::nbody
