#include "workloads/simulation/gas/motion.hpp"

#include "workloads/simulation/gas/kernels.hpp"

namespace crosslane::workloads::gas {
namespace {

/// The power of 1.125 at which a cell holds about one particle, and 1 in a denser gas. A root
/// might round differently from host to host, and so change the order of the sums.
double cell_size_for(const Setup& setup) {
  double size = 1;
  const auto cell_count = [&] {
    const double along = setup.box / size;
    return along * along * (setup.dimensions == 3 ? along : 1);
  };
  while (cell_count() > static_cast<double>(setup.particles.size())) size *= 1.125;
  return size;
}

template <class T>
class Motion final : public Run {
 public:
  Motion(const Device& target, const Data<T>& gas, const Setup& setup, History& history)
      : Run(target),
        gas_(gas),
        setup_(setup),
        history_(history),
        cell_size_(static_cast<T>(cell_size_for(setup))),
        cells_(target),
        masses_(input(gas.masses)),
        first_state_(input(gas.before)),
        state_(output(gas.after)),
        readings_(target.buffer<Reading<T>>(gas.size())) {}

  void restore() override { device().queue().copy(state_, first_state_); }
  void step() override { advance(0, gas_.dt); }

  void solve(Progress& progress) override {
    const std::int64_t steps = setup_.steps;
    const std::int64_t steps_between_samples = std::max<std::int64_t>(16, steps / 512);
    restore();
    history_.clear();
    // The last launch only brings the velocities level with the positions.
    for (std::int64_t taken = 0; taken <= steps; ++taken) {
      advance(taken == 0 ? 0 : gas_.dt / 2, taken == steps ? 0 : gas_.dt);
      if (taken % steps_between_samples == 0 || taken == steps) take_sample(taken);
      if (taken % 16 != 0) continue;
      device().queue().finish();
      progress.report(taken, steps);
    }
  }

  Result result(io::Warnings& warnings) override {
    return history_.empty() ? Result{} : summarise(setup_, history_, warnings);
  }

 private:
  void advance(T lag, T dt) {
    const std::int64_t count = gas_.size();
    const View<Vec<T, 3>> positions = state_.slice(0, count);
    const T box = gas_.box;
    cells_.build(device().queue(), positions, {0, 0, 0}, {box, box, gas_.dimensions == 3 ? box : 0},
                 cell_size_);
    device().launch(advance_, count, positions, state_.slice(count, count), readings_, masses_,
                    cells_.grid(), cells_.starts(), cells_.entries(), box, lag, dt);
  }

  void take_sample(std::int64_t taken) {
    Sample& sample = history_.emplace_back(Sample{taken});
    for (const Reading<T>& reading : readings_.read()) {
      sample.kinetic += reading.kinetic;
      sample.potential += reading.potential;
      sample.impulse += reading.impulse;
    }
  }

  Kernel<decltype(advance_gas<T>)> advance_{"gas", advance_gas<T>};

  Data<T> gas_;
  const Setup& setup_;
  History& history_;
  T cell_size_;
  CellLists<T, 3> cells_;
  Buffer<T> masses_;
  Buffer<Vec<T, 3>> first_state_, state_;
  Buffer<Reading<T>> readings_;
};

}  // namespace

template <class T>
std::unique_ptr<Run> start_motion(const Device& device, const Data<T>& gas, const Setup& setup,
                                  History& history) {
  return std::make_unique<Motion<T>>(device, gas, setup, history);
}

template std::unique_ptr<Run> start_motion(const Device&, const Data<float>&, const Setup&,
                                           History&);
template std::unique_ptr<Run> start_motion(const Device&, const Data<double>&, const Setup&,
                                           History&);

}  // namespace crosslane::workloads::gas
