#pragma once

#include <fmt/core.h>
#include <crosslane/error.hpp>

#include <numbers>

#include "workloads/io/input.hpp"
#include "workloads/simulation/particles.hpp"

namespace crosslane::workloads::gas {

using namespace simulation;

/// What 1 means in a `Data`, in the user's units. Boltzmann's constant is 1.
struct Units {
  double length = 1;
  double mass = 1;
  double energy = 1;

  [[nodiscard]] double speed() const { return std::sqrt(energy / mass); }
  [[nodiscard]] double time() const { return length / speed(); }
};

/// A gas at its start, in the units of a `Data`.
struct Start {
  std::vector<Particle> particles;
  Units units;
  bool in_double = false;
  int dimensions = 3;
  double box = 0;
  double dt = 0;
  std::int64_t steps = 0;
};

inline std::optional<double> positive_option(const Setup& setup, const char* name) {
  if (!setup.has(name)) return std::nullopt;
  const double value = setup.number(name);
  if (value >= 1e-60 && value <= 1e60) return value;
  throw UsageError(fmt::format("--{} takes a positive number from 1e-60 to 1e60, not '{}'", name,
                               setup.text(name)));
}

inline double temperature_of(const Start& gas) {
  double twice_kinetic = 0;
  for (const Particle& particle : gas.particles) {
    for (const double v : particle.velocity) twice_kinetic += particle.mass * v * v;
  }
  return twice_kinetic / static_cast<double>(gas.dimensions * gas.particles.size());
}

/// Particles lie anywhere in boxes of their own, which keeps them apart. So that a first step has
/// forces, one in 64 is instead in a collision with the one before it.
inline void scatter_particles(Start& gas, std::size_t count, std::uint64_t seed) {
  const int dimensions = gas.dimensions;
  std::size_t sites = 1;
  while (std::pow(sites, dimensions) < static_cast<double>(count)) ++sites;
  const double spacing = gas.box / static_cast<double>(sites);
  const auto all_sites = static_cast<std::size_t>(std::pow(sites, dimensions));
  gas.particles.resize(count);
  for_each_piece(count, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Random random(seed, i);
      Particle& particle = gas.particles[i];
      particle.mass = 1;
      std::size_t site = i * all_sites / count;
      for (int d = 0; d < dimensions; ++d, site /= sites) {
        const double shift = (random.uniform(d) - 0.5) * std::max(spacing - 1, 0.0);
        particle.position[d] = (static_cast<double>(site % sites) + 0.5) * spacing + shift;
        particle.velocity[d] = std::sqrt(-2 * std::log(1 - random.uniform(3 + d))) *
                               std::cos(2 * std::numbers::pi * random.uniform(6 + d));
      }
      if (i % 64 != 1) continue;
      const auto [vx, vy, vz] = particle.velocity;
      const double back = (0.85 + 0.15 * random.uniform(9)) / std::hypot(vx, vy, vz);
      for (int d = 0; d < dimensions; ++d) {
        const double place = gas.particles[i - 1].position[d] - back * particle.velocity[d];
        particle.position[d] = std::clamp(place, 0.0, gas.box);
      }
    }
  });
}

/// `box` is in the user's units, and 0 if it is still open.
inline void require_fitting(const Particle& particle, double box, int dimensions,
                            const std::function<std::string()>& name) {
  if (particle.mass <= 0) throw UsageError(name() + " needs a positive mass");
  if (dimensions == 2 && (particle.position[2] != 0 || particle.velocity[2] != 0)) {
    throw UsageError(name() + " must have z = 0 and vz = 0 in two dimensions");
  }
  for (std::size_t d = 0; d < 3; ++d) {
    const double place = particle.position[d];
    if (place >= 0 && (box == 0 || place <= box)) continue;
    throw UsageError(fmt::format("{} has {} = {}, but the box reaches from 0 to --box", name(),
                                 column_names[d], place));
  }
}

inline void read_particles(Start& gas, const Setup& setup, const io::Table& table) {
  gas.particles = particles_of(table, setup.source("columns"), setup.warnings());
  const double given_box = positive_option(setup, "box").value_or(0);
  double total_mass = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Particle& particle = gas.particles[row];
    require_fitting(particle, given_box, gas.dimensions, [&] {
      return fmt::format("{}: the particle in row {}", table.source, row + 1);
    });
    total_mass += particle.mass;
  }
  Units& units = gas.units;
  units.mass = total_mass / static_cast<double>(table.rows);
  const double temperature = temperature_of(gas);
  if (!std::isfinite(temperature) || !std::isfinite(total_mass)) {
    throw UsageError(table.source + ": the masses or the speeds are too large to add up");
  }
  if (!setup.has("temperature") && temperature > 0) units.energy = temperature;
  for (Particle& particle : gas.particles) {
    particle.mass /= units.mass;
    for (double& v : particle.velocity) v /= units.speed();
    for (double& x : particle.position) x /= units.length;
    if (given_box == 0) gas.box = std::max({gas.box, 1.0, std::ranges::max(particle.position)});
  }
}

/// A step must move a particle by much more than positions are rounded.
inline void require_resolution(const Start& gas) {
  const bool is_f32 = !gas.in_double;
  const double widest = is_f32 ? 2e4 : 1e13;
  if (gas.box < 1) throw UsageError("--box is narrower than a particle's --diameter");
  if (gas.box <= widest) return;
  throw UsageError(
      fmt::format("the box is {:g} times a particle's --diameter, and {} resolves {:g}{}", gas.box,
                  is_f32 ? "f32" : "f64", widest, is_f32 ? "; try --precision f64" : ""));
}

inline void choose_steps(Start& gas, const Setup& setup) {
  // A collision then takes about eight steps.
  constexpr double default_dt = 0.02;
  constexpr std::int64_t most_steps = std::int64_t{1} << 52;
  const double lightest = std::ranges::min(gas.particles, {}, &Particle::mass).mass;
  const std::optional<double> dt = positive_option(setup, "dt");
  gas.dt = dt ? *dt / gas.units.time() : default_dt * std::sqrt(lightest);
  if (gas.dt < 1e-15 || gas.dt > gas.box) {
    throw UsageError(
        fmt::format("a step of {:g} is out of all proportion to {:g}, in which a particle moves by "
                    "its diameter; "
                    "choose another --dt",
                    gas.dt * gas.units.time(), gas.units.time()));
  }
  const double crossing = std::ceil(gas.box / std::sqrt(gas.dimensions) / gas.dt);
  gas.steps = setup.has("steps") ? setup.integer("steps", 0, most_steps)
                                 : static_cast<std::int64_t>(std::fmin(crossing, most_steps));
}

/// Reads or generates the particles, and fills in the defaults.
inline Start start_of(Setup& setup) {
  constexpr std::int64_t most_particles = 1 << 28;
  constexpr double filled_share = 0.005;
  Start gas{.dimensions = static_cast<int>(setup.integer("dimensions", 2, 3))};
  gas.units.length = positive_option(setup, "diameter").value_or(1);
  gas.units.energy = positive_option(setup, "temperature").value_or(1);
  gas.box = positive_option(setup, "box").value_or(0) / gas.units.length;
  const std::optional<io::Table> table = read_table(setup, "PARTICLES");
  gas.in_double = setup.wants_double(!table || table->is_f32);
  const std::int64_t count = table ? table->rows : setup.extent().x;
  const std::string source = table ? table->source : "--size";
  if (count == 0) throw UsageError(source + ": no data: a gas needs a particle");
  if (count > most_particles) {
    throw UsageError(fmt::format("{}: a gas has at most {} particles", source, most_particles));
  }
  io::require_memory(source, "the gas", 3.0 * count * sizeof(Particle));

  if (table) {
    read_particles(gas, setup, *table);
  } else {
    const double particle_volume = std::numbers::pi / (2 * gas.dimensions);
    if (gas.box == 0)
      gas.box = std::pow(count * particle_volume / filled_share, 1.0 / gas.dimensions);
    scatter_particles(gas, count, setup.seed());
  }
  const double temperature = temperature_of(gas);
  if (temperature != 0 && (!table || setup.has("temperature"))) {
    for (Particle& particle : gas.particles) {
      for (double& v : particle.velocity) v /= std::sqrt(temperature);
    }
  }
  require_resolution(gas);
  choose_steps(gas, setup);
  return gas;
}

}  // namespace crosslane::workloads::gas
