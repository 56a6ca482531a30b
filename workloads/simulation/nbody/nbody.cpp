#include <map>
#include <numbers>

#include "workloads/catalogue.hpp"
#include "workloads/simulation/nbody/reference.hpp"
#include "workloads/simulation/nbody/simulation.hpp"

namespace crosslane::workloads {
namespace nbody {

/// A body of a star cluster in equilibrium (a Plummer sphere), whose energy is near -1/4 if its
/// total mass is 1.
Particle star(const Random& random, double mass) {
  constexpr double core_radius = 3 * std::numbers::pi / 16;
  // The last thousandth of the mass would lie arbitrarily far out.
  constexpr double kept_mass = 0.999;
  std::uint64_t draws = 0;
  const auto uniform = [&] { return random.uniform(draws++); };
  const auto vector_of_length = [&](double length) {
    const double z = 2 * uniform() - 1;
    const double angle = 2 * std::numbers::pi * uniform();
    const double across = length * std::sqrt(1 - z * z);
    return std::array{across * std::cos(angle), across * std::sin(angle), length * z};
  };
  const double mass_within = kept_mass * (1 - uniform());
  const double radius = core_radius / std::sqrt(std::pow(mass_within, -2.0 / 3) - 1);
  const double escape_speed = std::sqrt(2 / std::hypot(radius, core_radius));
  const std::array position = vector_of_length(radius);
  // The speed over the escape speed has the density q^2 (1 - q^2)^3.5, which stays below 0.1.
  double q = uniform();
  while (0.1 * uniform() >= q * q * std::pow(1 - q * q, 3.5)) q = uniform();
  return {position, vector_of_length(escape_speed * q), mass};
}

Settings settings_of(const Setup& setup) {
  constexpr std::int64_t most_steps = std::int64_t{1} << 53;
  const Settings settings{.steps = setup.integer("steps", 0, most_steps),
                          .dt = setup.number("dt"),
                          .gravity = setup.number("gravity"),
                          .softening = setup.number("softening"),
                          .leaps = setup.text("integrator") == "leapfrog",
                          .every = setup.has("every") ? setup.integer("every", 1, most_steps) : 0,
                          .plots = setup.wants_plot()};
  if (settings.softening < 0) throw UsageError("--softening is a length and cannot be negative");
  if (settings.every > 0 && setup.output_path().empty()) {
    throw UsageError("--every saves a trajectory, so it needs `run` with -o FILE");
  }
  return settings;
}

/// How f32 would lose a body's pull, or nothing: by rounding it into the place of another, or its
/// mass to nothing beside the heaviest.
std::string loss_in_f32(const std::vector<Particle>& bodies, const Settings& settings) {
  const Units units(bodies, settings);
  std::map<std::array<float, 3>, std::size_t> rows;
  for (std::size_t row = 0; row < bodies.size(); ++row) {
    if (bodies[row].mass != 0 &&
        !std::isnormal(static_cast<float>(bodies[row].mass / units.mass))) {
      return fmt::format(
          "f32 cannot hold the mass in row {} beside the heaviest, so it pulls nothing", row + 1);
    }
    std::array<float, 3> place{};
    std::ranges::transform(bodies[row].position, place.begin(),
                           [&](double x) { return static_cast<float>(x / units.length); });
    const std::size_t first = rows.try_emplace(place, row).first->second;
    if (bodies[first].position == bodies[row].position) continue;
    return fmt::format(
        "f32 puts the bodies in rows {} and {} in one place, where they do not pull each other",
        first + 1, row + 1);
  }
  return {};
}

template <class T>
void set_up_in(Setup& setup, const std::vector<Particle>& bodies, const Settings& settings) {
  const auto system = std::make_shared<System<T>>(setup, bodies, settings);
  const Data<T> data{system->before.bodies, system->softening_squared(), system->accelerations};
  setup.depends_on(std::array{data.softening_squared});
  const std::int64_t count = system->size();
  const double pairs = 1.0 * count * count;
  // Twenty operations a pair is the custom of the field.
  setup.cost({.operations = 20 * pairs, .amount = pairs / 1e9, .unit = "G pairs/s"});
  setup.label({std::to_string(count)});
  setup.spread(count, [=](const Spread& spread) {
    return std::make_shared<Simulation<T>>(spread, *system);
  });
  setup.plain_data(data);
  setup.reference([=](Progress& progress) {
    progress.each(count, count, [&](std::int64_t i) { accelerate_serially(data, i); });
  });
  setup.check([=, seed = setup.seed()] { return check_accelerations(data, seed); });

  setup.plot([=] { return system->journal.plot(system->last_particles()); });
  setup.write([=](const std::string& path, Warnings&) {
    if (settings.every > 0) return system->journal.write_trajectory(path);
    // In the user's units, an f32 result may lie outside the range of f32.
    write_particles(path, system->last_particles(), std::is_same_v<T, float>);
  });
}

void set_up(Setup& setup) {
  // Kernels count bodies in an `int`.
  constexpr std::size_t most_bodies = 1 << 29;
  const Settings settings = settings_of(setup);
  const std::optional<io::Table> table = read_table(setup, "BODIES");
  const std::size_t count = table ? table->rows : setup.extent().x;
  if (count > most_bodies) {
    throw UsageError(fmt::format("nbody takes at most {} bodies, not {}", most_bodies, count));
  }
  bool in_double = setup.wants_double(!table || table->is_f32);
  std::vector<Particle> bodies;
  if (table) {
    Warnings& warnings = setup.warnings();
    if (table->find("step") && table->find("body")) {
      warnings.push_back(table->source +
                         " looks like a trajectory, but each row is taken as a body");
    }
    bodies = particles_of(*table, setup.source("columns"), warnings);
    if (const std::string loss = in_double ? "" : loss_in_f32(bodies, settings); !loss.empty()) {
      in_double = !setup.has_precision();
      warnings.push_back(fmt::format("{}: {}; {}", table->source, loss,
                                     in_double ? "f64 is used instead" : "try --precision f64"));
    }
  } else {
    // The particles, and the system's copy of them in f32 at least.
    setup.require_memory(1.5 * count * sizeof(Particle));
    bodies.resize(count);
    for_each_piece(count, 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        bodies[i] = star(Random(setup.seed(), i), 1.0 / count);
    });
  }
  (in_double ? set_up_in<double> : set_up_in<float>)(setup, bodies, settings);
}

}  // namespace nbody

Workload nbody_workload() {
  return {
      .name = "nbody",
      .setup = nbody::set_up,
      .summary = "Gravity between all pairs of bodies",
      .size = "4096",
      .files = {"BODIES"},
      .options = {{"steps", "N", "1", "Steps of time"},
                  {"dt", "T", "0.01", "The length of a step"},
                  {"gravity", "G", "1", "The constant of gravity, in the units of the input"},
                  {"softening", "E", "0", "A length that is added to each distance in quadrature"},
                  {"integrator",
                   "NAME",
                   "euler",
                   "euler is v += a dt, then x += v dt; leapfrog gives half of the first before "
                   "and after the second",
                   {"euler", "leapfrog"}},
                  {"every", "K", "",
                   "Make the output a trajectory, with the bodies after every K steps"},
                  {"columns", "LIST", "",
                   "The columns of a table whose header does not name them, such as "
                   "_,m,x,y,z,vx,vy,vz; _ skips one"}},
      .size_meaning = "bodies",
      .check_output = io::check_array_output,
      .plot = "the orbits in x and y, and the drift of the energy",
      .spreads = true};
}

}  // namespace crosslane::workloads
