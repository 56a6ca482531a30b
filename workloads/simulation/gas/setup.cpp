#include "workloads/simulation/gas/setup.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <numbers>

#include <crosslane/compare/random.hpp>
#include "workloads/io/input.hpp"

namespace crosslane::workloads::gas {
namespace {

constexpr std::int64_t most_particles = 1 << 28;
constexpr double filled_share = 0.005;
/// A collision then takes about eight steps.
constexpr double default_dt = 0.02;

std::optional<double> positive_option(const Options& options, const char* name) {
  if (!options.has(name)) return std::nullopt;
  const double value = options.number(name);
  if (value >= 1e-60 && value <= 1e60) return value;
  throw UsageError(fmt::format("--{} takes a positive number from 1e-60 to 1e60, not '{}'", name,
                               options.text(name)));
}

void require_count(std::int64_t count, const std::string& source) {
  if (count == 0) throw UsageError(source + ": no data: a gas needs a particle");
  if (count > most_particles) {
    throw UsageError(fmt::format("{}: a gas has at most {} particles", source, most_particles));
  }
  io::require_memory(source, "the gas", 3.0 * count * sizeof(Particle));
}

double temperature_of(const Setup& setup) {
  double twice_kinetic = 0;
  for (const Particle& particle : setup.particles) {
    for (const double v : particle.velocity) twice_kinetic += particle.mass * v * v;
  }
  return twice_kinetic / static_cast<double>(setup.dimensions * setup.particles.size());
}

void scale_to_unit_temperature(Setup& setup) {
  const double temperature = temperature_of(setup);
  if (temperature == 0) return;
  for (Particle& particle : setup.particles) {
    for (double& v : particle.velocity) v /= std::sqrt(temperature);
  }
}

/// Particles lie anywhere in boxes of their own, which keeps them apart. So that a first step has
/// forces, one in 64 is instead in a collision with the one before it.
void scatter_particles(Setup& setup, std::size_t count, std::uint64_t seed) {
  const int dimensions = setup.dimensions;
  std::size_t sites = 1;
  while (std::pow(sites, dimensions) < static_cast<double>(count)) ++sites;
  const double spacing = setup.box / static_cast<double>(sites);
  const auto all_sites = static_cast<std::size_t>(std::pow(sites, dimensions));
  setup.particles.resize(count);
  for_each_piece(count, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Random random(seed, i);
      Particle& particle = setup.particles[i];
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
        const double place = setup.particles[i - 1].position[d] - back * particle.velocity[d];
        particle.position[d] = std::clamp(place, 0.0, setup.box);
      }
    }
  });
}

void generate_gas(Setup& setup, const Request& request) {
  const std::int64_t count = parse_count(request.size);
  require_count(count, "--size");
  if (setup.box == 0) {
    const double particle_volume = std::numbers::pi / (2 * setup.dimensions);
    setup.box = std::pow(count * particle_volume / filled_share, 1.0 / setup.dimensions);
  }
  setup.precision = request.precision_for(false);
  scatter_particles(setup, count, request.seed);
}

/// `box` is in the user's units, and 0 if it is still open.
void require_fitting(const Particle& particle, double box, int dimensions,
                     const std::function<std::string()>& name) {
  if (particle.mass <= 0) throw UsageError(name() + " needs a positive mass");
  if (dimensions == 2 && (particle.position[2] != 0 || particle.velocity[2] != 0)) {
    throw UsageError(name() + " must have z = 0 and vz = 0 in two dimensions");
  }
  for (std::size_t d = 0; d < 3; ++d) {
    const double place = particle.position[d];
    if (place >= 0 && (box == 0 || place <= box)) continue;
    throw UsageError(fmt::format("{} has {} = {}, but the box reaches from 0 to --box", name(),
                                 nbody::column_names[d], place));
  }
}

void read_gas(Setup& setup, const Request& request, io::Warnings& warnings) {
  const Options& options = request.options;
  const io::Table table = io::read_table(request.files[0], request.reading, warnings);
  require_count(static_cast<std::int64_t>(table.rows), table.source);
  setup.precision = request.precision_for(table.is_f32);
  setup.particles = nbody::particles_of(table, options.text("columns"), warnings);

  const double given_box = positive_option(options, "box").value_or(0);
  double total_mass = 0;
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Particle& particle = setup.particles[row];
    require_fitting(particle, given_box, setup.dimensions, [&] {
      return fmt::format("{}: the particle in row {}", table.source, row + 1);
    });
    total_mass += particle.mass;
  }
  Units& units = setup.units;
  units.mass = total_mass / static_cast<double>(table.rows);
  const double temperature = temperature_of(setup);
  if (!std::isfinite(temperature) || !std::isfinite(total_mass)) {
    throw UsageError(table.source + ": the masses or the speeds are too large to add up");
  }
  if (!options.has("temperature") && temperature > 0) units.energy = temperature;
  for (Particle& particle : setup.particles) {
    particle.mass /= units.mass;
    for (double& v : particle.velocity) v /= units.speed();
    for (double& x : particle.position) x /= units.length;
    if (given_box == 0) setup.box = std::max({setup.box, 1.0, std::ranges::max(particle.position)});
  }
}

/// A step must move a particle by much more than positions are rounded.
void require_resolution(const Setup& setup) {
  const bool is_f32 = setup.precision == Precision::f32;
  const double widest = is_f32 ? 2e4 : 1e13;
  if (setup.box < 1) throw UsageError("--box is narrower than a particle's --diameter");
  if (setup.box <= widest) return;
  throw UsageError(fmt::format(
      "the box is {:g} times a particle's --diameter, and {} resolves {:g}{}", setup.box,
      is_f32 ? "f32" : "f64", widest, is_f32 ? "; try --precision f64" : ""));
}

void choose_steps(Setup& setup, const Options& options) {
  constexpr std::int64_t most_steps = std::int64_t{1} << 52;
  const double lightest = std::ranges::min(setup.particles, {}, &Particle::mass).mass;
  const std::optional<double> dt = positive_option(options, "dt");
  setup.dt = dt ? *dt / setup.units.time() : default_dt * std::sqrt(lightest);
  if (setup.dt < 1e-15 || setup.dt > setup.box) {
    throw UsageError(
        fmt::format("a step of {:g} is out of all proportion to {:g}, in which a particle moves by "
                    "its diameter; "
                    "choose another --dt",
                    setup.dt * setup.units.time(), setup.units.time()));
  }
  const double crossing = std::ceil(setup.box / std::sqrt(setup.dimensions) / setup.dt);
  setup.steps = options.has("steps") ? options.integer("steps", 0, most_steps)
                                     : static_cast<std::int64_t>(std::fmin(crossing, most_steps));
}

}  // namespace

Setup set_up(const Request& request, io::Warnings& warnings) {
  const Options& options = request.options;
  Setup setup{.dimensions = static_cast<int>(options.integer("dimensions", 2, 3))};
  setup.units.length = positive_option(options, "diameter").value_or(1);
  setup.units.energy = positive_option(options, "temperature").value_or(1);
  setup.box = positive_option(options, "box").value_or(0) / setup.units.length;
  if (request.files.empty()) {
    if (options.has("columns")) throw UsageError("--columns is for a file, and none is given");
    generate_gas(setup, request);
  } else {
    read_gas(setup, request, warnings);
  }
  if (request.files.empty() || options.has("temperature")) scale_to_unit_temperature(setup);
  require_resolution(setup);
  choose_steps(setup, options);
  return setup;
}

}  // namespace crosslane::workloads::gas
