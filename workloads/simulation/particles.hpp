#pragma once

// Tables of particles, as nbody and gas read and write them.

#include "workloads/framework/vocabulary.hpp"
#include "workloads/io/arrays/table.hpp"

namespace crosslane::workloads::simulation {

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

/// The table in one of the workload's `files`, if it was given.
[[nodiscard]] std::optional<io::Table> read_table(Setup& setup, const std::string& name);

/// The rows of `table`. Its header names the columns, else `columns` does (as
/// "_,m,x,y,z,vx,vy,vz"), else there must be seven. Throws `UsageError`.
[[nodiscard]] std::vector<Particle> particles_of(const io::Table& table, const std::string& columns,
                                                 Warnings& warnings);

/// With `narrows` the numbers are written as f32, if that holds them all.
void write_particles(const std::string& path, const std::vector<Particle>& particles, bool narrows);

}  // namespace crosslane::workloads::simulation
