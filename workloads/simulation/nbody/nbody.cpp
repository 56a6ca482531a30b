#include "workloads/simulation/nbody/nbody.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <map>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/simulation/nbody/reference.hpp"
#include "workloads/simulation/nbody/simulation.hpp"

namespace crosslane::workloads::nbody {
namespace {

/// Kernels count bodies in an `int`.
constexpr std::int64_t most_bodies = 1 << 29;

bool fits_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

template <class T>
class GravityProblem final : public Problem, public Spreadable {
 public:
  GravityProblem(const std::vector<Particle>& particles, const Settings& settings,
                 std::uint64_t seed, const Ranks& ranks)
      : system_(particles, settings), seed_(seed), writes_(ranks.index() == 0) {}

  [[nodiscard]] Facts facts() const override {
    const double count = system_.size();
    const double pairs = count * count;
    // Twenty operations a pair is the custom of the field.
    return {std::to_string(system_.size()),
            real_name<T>,
            {2 * count * sizeof(Body<T>), 20 * pairs, pairs / 1e9, "G pairs/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(system_.before.bodies).add(system_.softening_squared()).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_simulation(device, system_);
  }
  SpreadRun start_on(const Team& team) override { return spread_simulation(team, system_); }
  std::span<std::byte> step_output() override { return system_.accelerations.bytes(); }
  void serial_step(Progress& progress) override { accelerate_serially(data(), progress); }
  Verdict check(Rounding /*rounding*/) override { return check_accelerations(data(), seed_); }
  std::any plain_data() override { return data(); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (!writes_) return;
    std::vector<std::string> header(column_names.begin(), column_names.end());
    if (system_.settings.every > 0) {
      header.insert(header.begin(), {"step", "time", "body"});
      const std::vector<double>& rows = system_.journal.trajectory();
      io::write_array<double>(path, rows, {rows.size() / header.size(), header.size()}, header);
      return;
    }
    std::vector<double> table;
    for (const Particle& body : system_.particles_in(system_.after)) append_row(table, body);
    const std::vector<std::size_t> shape{system_.after.bodies.size(), header.size()};
    // In the user's units, an f32 result may lie outside the range of f32.
    if (std::is_same_v<T, float> && std::ranges::all_of(table, fits_float)) {
      io::write_array<float>(path, std::vector<float>(table.begin(), table.end()), shape, header);
    } else {
      io::write_array<double>(path, table, shape, header);
    }
  }

  [[nodiscard]] Plot plot() const override {
    return system_.journal.plot(system_.particles_in(system_.after));
  }

 private:
  Data<T> data() {
    return {system_.before.bodies, system_.softening_squared(), system_.accelerations};
  }

  System<T> system_;
  std::uint64_t seed_;
  bool writes_;
};

Settings settings_of(const Request& request) {
  constexpr std::int64_t most_steps = std::int64_t{1} << 53;
  const Options& options = request.options;
  const Settings settings{
      .steps = options.integer("steps", 0, most_steps),
      .dt = options.number("dt"),
      .gravity = options.number("gravity"),
      .softening = options.number("softening"),
      .integrator =
          options.text("integrator") == "euler" ? Integrator::euler : Integrator::leapfrog,
      .every = options.has("every") ? options.integer("every", 1, most_steps) : 0,
      .plots = request.wants_plot};
  if (settings.softening < 0) throw UsageError("--softening is a length and cannot be negative");
  if (settings.every > 0 && request.output.empty()) {
    throw UsageError("--every saves a trajectory, so it needs `run` with -o FILE");
  }
  return settings;
}

void require_countable(std::int64_t bodies) {
  if (bodies <= most_bodies) return;
  throw UsageError("nbody takes at most " + std::to_string(most_bodies) + " bodies, not " +
                   std::to_string(bodies));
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

}  // namespace

std::unique_ptr<Problem> load_bodies(const Request& request, const Ranks& ranks,
                                     io::Warnings& warnings) {
  const Settings settings = settings_of(request);
  if (request.files.empty()) {
    if (request.options.has("columns"))
      throw UsageError("--columns is for a file, and none is given");
    const std::int64_t count = parse_count(request.size);
    require_countable(count);
    // The particles, and the system's copy of them in f32 at least.
    require_host_memory(ranks, 1.5 * count * sizeof(Particle));
    return make_problem<GravityProblem>(request.precision_for(false),
                                        plummer_sphere(count, request.seed), settings, request.seed,
                                        ranks);
  }
  const io::Table table = io::read_table(request.files[0], request.reading, warnings);
  require_countable(static_cast<std::int64_t>(table.rows));
  if (table.find("step") && table.find("body")) {
    warnings.push_back(table.source + " looks like a trajectory, but each row is taken as a body");
  }
  const std::string columns = request.options.has("columns") ? request.options.text("columns") : "";
  const std::vector<Particle> bodies = particles_of(table, columns, warnings);
  Precision precision = request.precision_for(table.is_f32);
  const std::string loss = precision == Precision::f32 ? loss_in_f32(bodies, settings) : "";
  if (!loss.empty()) {
    if (!request.precision) precision = Precision::f64;
    warnings.push_back(
        fmt::format("{}: {}; {}", table.source, loss,
                    request.precision ? "try --precision f64" : "f64 is used instead"));
  }
  return make_problem<GravityProblem>(precision, bodies, settings, request.seed, ranks);
}

Workload nbody_workload() {
  return {
      .name = "nbody",
      .summary = "Gravity between all pairs of bodies",
      .files = "BODIES",
      .most_files = 1,
      .size_meaning = "bodies",
      .default_size = "4096",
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
      .check_output = io::check_array_output,
      .load = load_alone(load_bodies),
      .plot = "the orbits in x and y, and the drift of the energy"};
}

}  // namespace crosslane::workloads::nbody
