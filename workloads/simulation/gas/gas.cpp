#include "workloads/catalogue.hpp"
#include "workloads/simulation/gas/history.hpp"
#include "workloads/simulation/gas/kernels.hpp"
#include "workloads/simulation/gas/reference.hpp"

namespace crosslane::workloads {
namespace gas {

/// The power of 1.125 at which a cell holds about one particle, and 1 in a denser gas. A root
/// might round differently from host to host, and so change the order of the sums.
double cell_size_for(const Start& gas) {
  double size = 1;
  const auto cell_count = [&] {
    const double along = gas.box / size;
    return along * along * (gas.dimensions == 3 ? along : 1);
  };
  while (cell_count() > static_cast<double>(gas.particles.size())) size *= 1.125;
  return size;
}

template <class T>
class Motion final : public Work {
 public:
  Motion(const Buffers& on, const Data<T>& gas, const std::shared_ptr<const Start>& start,
         std::shared_ptr<History> history)
      : queue_(on.device().queue()),
        gas_(gas),
        steps_(start->steps),
        history_(std::move(history)),
        cell_size_(static_cast<T>(cell_size_for(*start))),
        cells_(on.device()),
        masses_(on[gas.masses]),
        first_state_(on[gas.before]),
        state_(on[gas.after]),
        readings_(on.device().buffer<Reading<T>>(gas.size())) {}

  void restore() override { queue_.copy(state_, first_state_); }
  void step() override { advance(0, gas_.dt); }

  void solve(Progress& progress) override {
    const std::int64_t steps_between_samples = std::max<std::int64_t>(16, steps_ / 512);
    restore();
    history_->clear();
    // The last launch only brings the velocities level with the positions.
    for (std::int64_t taken = 0; taken <= steps_; ++taken) {
      advance(taken == 0 ? 0 : gas_.dt / 2, taken == steps_ ? 0 : gas_.dt);
      if (taken % steps_between_samples == 0 || taken == steps_) take_sample(taken);
      if (taken % 16 != 0) continue;
      queue_.finish();
      progress.report(taken, steps_);
    }
  }

 private:
  void advance(T lag, T dt) {
    const std::int64_t count = gas_.size();
    const View<Vec<T, 3>> positions = state_.slice(0, count);
    const T box = gas_.box;
    cells_.build(queue_, positions, {0, 0, 0}, {box, box, gas_.dimensions == 3 ? box : 0},
                 cell_size_);
    queue_.launch(advance_, count, positions, state_.slice(count, count), readings_, masses_,
                  cells_.grid(), cells_.starts(), cells_.entries(), box, lag, dt);
  }

  void take_sample(std::int64_t taken) {
    Sample& sample = history_->emplace_back(Sample{taken});
    for (const Reading<T>& reading : readings_.read()) {
      sample.kinetic += reading.kinetic;
      sample.potential += reading.potential;
      sample.impulse += reading.impulse;
    }
  }

  Kernel<decltype(advance_gas<T>)> advance_{"gas", advance_gas<T>};

  Queue queue_;
  Data<T> gas_;
  std::int64_t steps_;
  std::shared_ptr<History> history_;
  T cell_size_;
  CellLists<T, 3> cells_;
  Buffer<T> masses_;
  Buffer<Vec<T, 3>> first_state_, state_;
  Buffer<Reading<T>> readings_;
};

template <class T>
std::vector<Particle> last_particles(const Start& start, const Data<T>& gas) {
  std::vector<Particle> particles = start.particles;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const Vec<T, 3>& position = gas.after[i];
    const Vec<T, 3>& velocity = gas.after[particles.size() + i];
    particles[i].position = {position.x, position.y, position.z};
    particles[i].velocity = {velocity.x, velocity.y, velocity.z};
  }
  return particles;
}

template <class T>
void set_up_in(Setup& setup, const std::shared_ptr<const Start>& start) {
  const std::int64_t count = std::ssize(start->particles);
  const Array masses = setup.blank<T>("masses", count);
  const Array before = setup.blank<Vec<T, 3>>("before", 2 * count);
  const auto rounded = [](const std::array<double, 3>& v) {
    return Vec<T, 3>{static_cast<T>(v[0]), static_cast<T>(v[1]), static_cast<T>(v[2])};
  };
  for (std::int64_t i = 0; i < count; ++i) {
    const Particle& particle = start->particles[i];
    masses[i] = static_cast<T>(particle.mass);
    before[i] = rounded(particle.position);
    before[count + i] = rounded(particle.velocity);
  }
  const Data<T> gas{start->dimensions,
                    static_cast<T>(start->box),
                    static_cast<T>(start->dt),
                    masses,
                    before,
                    setup.output<Vec<T, 3>>("after", 2 * count)};
  setup.depends_on(std::array{gas.box, gas.dt});
  setup.cost({.bytes = 13.0 * count * sizeof(T),
              .operations = 50.0 * count,
              .amount = count / 1e6,
              .unit = "M particles/s"});
  const auto history = std::make_shared<History>();
  setup.step<Motion<T>>(gas, start, history);
  setup.plain_data(gas);
  setup.reference([=](Progress& progress) { step_serially(gas, progress); });
  setup.check([=] { return check_step(gas); });

  setup.report(
      [=](Result& result, Warnings& warnings) { result = summarise(*start, *history, warnings); });
  setup.plot([=] {
    return Plot{
        drift_chart(*start, *history),
        speed_chart(*start, mean_temperature(*start, *history), last_particles(*start, gas))};
  });
  setup.write([=](const std::string& path, Warnings&) {
    const Units& units = start->units;
    std::vector<Particle> particles = last_particles(*start, gas);
    for (Particle& particle : particles) {
      // The rounded wall may lie beyond the real one, and the file must fit the same box again.
      for (double& x : particle.position) x = std::min(x, start->box) * units.length;
      for (double& v : particle.velocity) v *= units.speed();
      particle.mass *= units.mass;
    }
    write_particles(path, particles, false);
  });
}

void set_up(Setup& setup) {
  const auto start = std::make_shared<const Start>(start_of(setup));
  (start->in_double ? set_up_in<double> : set_up_in<float>)(setup, start);
}

}  // namespace gas

Workload gas_workload() {
  return {
      .name = "gas",
      .setup = gas::set_up,
      .summary = "Particles that repel each other at short range, in a box with elastic walls",
      .size = "4096",
      .files = {"PARTICLES"},
      .options = {{"temperature", "T", "",
                   "The temperature at the start, with Boltzmann's constant 1 (default: 1, or that "
                   "of the file)"},
                  {"box", "L", "",
                   "The side of the box, which starts at 0 (default: so that the particles fill "
                   "0.5% of it, or the least that holds those of the file)"},
                  {"steps", "N", "", "Steps of time (default: one crossing of the box)"},
                  {"dt", "T", "",
                   "The length of a step (default: 0.02 diameters at the thermal speed)"},
                  {"diameter", "D", "1", "The distance below which two particles repel"},
                  {"dimensions", "N", "3", "Of the box", {"2", "3"}},
                  {"columns", "LIST", "",
                   "The columns of a table whose header does not name them, as for nbody"}},
      .size_meaning = "particles",
      .check_output = io::check_array_output,
      .plot = "the energy drift, and the speeds beside Maxwell's distribution",
      .by_default = false};
}

}  // namespace crosslane::workloads
