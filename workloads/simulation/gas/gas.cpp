#include "workloads/simulation/gas/gas.hpp"

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/simulation/gas/motion.hpp"
#include "workloads/simulation/gas/reference.hpp"

namespace crosslane::workloads::gas {
namespace {

template <class T>
class GasProblem final : public Problem {
 public:
  explicit GasProblem(Setup setup)
      : setup_(std::move(setup)),
        masses_(setup_.particles.size()),
        before_(2 * masses_.size()),
        after_(before_.size()),
        gas_{setup_.dimensions,
             static_cast<T>(setup_.box),
             static_cast<T>(setup_.dt),
             masses_,
             before_,
             after_} {
    const auto rounded = [](const std::array<double, 3>& v) {
      return Vec<T, 3>{static_cast<T>(v[0]), static_cast<T>(v[1]), static_cast<T>(v[2])};
    };
    for (std::size_t i = 0; i < masses_.size(); ++i) {
      const Particle& particle = setup_.particles[i];
      masses_[i] = static_cast<T>(particle.mass);
      before_[i] = rounded(particle.position);
      before_[masses_.size() + i] = rounded(particle.velocity);
    }
  }

  [[nodiscard]] Facts facts() const override {
    const double count = masses_.size();
    return {std::to_string(masses_.size()),
            real_name<T>,
            {13 * count * sizeof(T), 50 * count, count / 1e6, "M particles/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(before_).add_array(masses_).add(gas_.box).add(gas_.dt).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_motion(device, gas_, setup_, history_);
  }
  std::span<std::byte> step_output() override { return after_.bytes(); }
  void serial_step(Progress& progress) override { step_serially(gas_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_step(gas_); }
  std::any plain_data() override { return gas_; }
  [[nodiscard]] Plot plot() const override { return plot_gas(setup_, history_, last_particles()); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    const Units& units = setup_.units;
    std::vector<double> table;
    for (Particle& particle : last_particles()) {
      // The rounded wall may lie beyond the real one, and the file must fit the same box again.
      for (double& x : particle.position) x = std::min(x, setup_.box) * units.length;
      for (double& v : particle.velocity) v *= units.speed();
      particle.mass *= units.mass;
      nbody::append_row(table, particle);
    }
    io::write_array<double>(path, table, {masses_.size(), nbody::column_names.size()},
                            {nbody::column_names.begin(), nbody::column_names.end()});
  }

 private:
  [[nodiscard]] std::vector<Particle> last_particles() const {
    std::vector<Particle> particles = setup_.particles;
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const Vec<T, 3>& position = after_[i];
      const Vec<T, 3>& velocity = after_[particles.size() + i];
      particles[i].position = {position.x, position.y, position.z};
      particles[i].velocity = {velocity.x, velocity.y, velocity.z};
    }
    return particles;
  }

  Setup setup_;
  HostArray<T> masses_;
  HostArray<Vec<T, 3>> before_, after_;
  Data<T> gas_;
  History history_;
};

std::unique_ptr<Problem> load_gas(const Request& request, io::Warnings& warnings) {
  Setup setup = set_up(request, warnings);
  const Precision precision = setup.precision;
  return make_problem<GasProblem>(precision, std::move(setup));
}

}  // namespace

Workload gas_workload() {
  return {
      .name = "gas",
      .summary = "Particles that repel each other at short range, in a box with elastic walls",
      .files = "PARTICLES",
      .most_files = 1,
      .size_meaning = "particles",
      .default_size = "4096",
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
      .check_output = io::check_array_output,
      .load = load_gas,
      .in_short_set = false,
      .plot = "the energy drift, and the speeds beside Maxwell's distribution"};
}

}  // namespace crosslane::workloads::gas
