#include "workloads/simulation/nbody/simulation.hpp"

#include "workloads/simulation/nbody/evolution.hpp"
#include "workloads/simulation/nbody/gravity.hpp"

namespace crosslane::workloads::nbody {
namespace {

template <class T>
class Simulation final : public Evolution<T> {
 public:
  Simulation(const Device& target, System<T>& system)
      : Evolution<T>(target, system),
        gravity_(target, system),
        first_bodies_(this->input(system.before.bodies)),
        accelerations_(this->output(system.accelerations)) {
    gravity_.reserve(system.size());
  }

  void step() override { gravity_.accelerate(accelerations_, first_bodies_, first_bodies_); }

 private:
  void begin() override {
    System<T>& system = this->system();
    if (bodies_.empty()) {
      bodies_ = this->output(system.after.bodies);
      velocities_ = this->output(system.after.velocities);
    }
    this->device().queue().copy(bodies_, first_bodies_);
    this->device().queue().write(velocities_, system.before.velocities);
  }

  void accelerate() override { gravity_.accelerate(accelerations_, bodies_, bodies_); }

  void advance(bool /*looked_at*/) override {
    const bool leaps = this->leaps();
    if (leaps) gravity_.move(bodies_, velocities_, accelerations_, 0.5, true);
    accelerate();
    gravity_.move(bodies_, velocities_, accelerations_, leaps ? 0.5 : 1, !leaps);
  }

  std::vector<double> depths(const std::vector<Body<double>>& bodies) override {
    const std::int64_t count = std::ssize(bodies);
    return gravity_.depths(bodies, {0, count}, slices_for(gravity_.with_double(), count, count));
  }

  Gravity<T> gravity_;
  Buffer<Body<T>> first_bodies_, bodies_;
  Buffer<Vec<T, 3>> velocities_;
  Buffer<Acceleration<T>> accelerations_;
};

/// Every device has all bodies, and the velocities and accelerations of its own.
template <class T>
class SpreadSimulation final : public Evolution<T> {
 public:
  SpreadSimulation(const Spread& spread, System<T>& system)
      : Evolution<T>(spread.team().lead(), system),
        spread_(spread),
        bodies_(spread.gathered<Body<T>>()),
        spare_(spread.gathered<Body<T>>()),
        velocities_(spread.divided<Vec<T, 3>>()),
        accelerations_(spread.divided<Acceleration<T>>()) {
    for (const Device& member : spread.team().devices()) gravities_.emplace_back(member, system);
    spread_.visit({}, [&](const Part& part) { gravity_of(part).reserve(part.rows().size()); });
  }

  void upload() override { spread_.write(bodies_, own(this->system().before.bodies)); }
  void poison() override { spread_.write(accelerations_, own(this->system().accelerations)); }

  void step() override {
    spread_.balance();
    spread_.launch({accelerations_}, [&](const Part& part) { accelerate(part); });
  }

  void download() override {
    System<T>& system = this->system();
    if (!has_begun_) return spread_.read(own(system.accelerations), accelerations_);
    spread_.whole(bodies_).read(system.after.bodies);
    spread_.read(own(system.after.velocities), velocities_);
    if (ranks().count() == 1) return;
    std::ranges::copy(ranks().gather(own(system.after.velocities)),
                      system.after.velocities.begin());
  }

 private:
  [[nodiscard]] const Ranks& ranks() const { return spread_.team().ranks(); }
  [[nodiscard]] auto own(auto& all) const { return rows_in(all, spread_.rows()); }
  Gravity<T>& gravity_of(const Part& part) { return gravities_[part.index()]; }

  void begin() override {
    if (std::exchange(has_begun_, true)) upload();
    spread_.write(velocities_, own(this->system().before.velocities));
    spread_.expect_steps(this->system().settings.steps);
  }

  void accelerate() override { step(); }

  void accelerate(const Part& part) {
    gravity_of(part).reserve(part.rows().size());
    gravity_of(part).accelerate(part.own(accelerations_), part.own(bodies_), part.seen(bodies_));
  }

  void move(const Part& part, const SpreadArray<Body<T>>& bodies, T kicks, bool drifts) {
    gravity_of(part).move(part.own(bodies), part.own(velocities_), part.own(accelerations_), kicks,
                          drifts);
  }

  /// The bodies move in the launch that accelerates them, so that the first ones travel to other
  /// ranks while the last are computed. They move in a copy, since those still need the old places.
  void advance(bool looked_at) override {
    const bool leaps = this->leaps();
    spread_.balance();
    if (leaps && !has_drifted_) {
      spread_.launch({bodies_, velocities_},
                     [&](const Part& part) { move(part, bodies_, 0.5, true); });
    }
    has_drifted_ = leaps && !looked_at;
    const bool in_place = spread_.alone();
    const SpreadArray<Body<T>>& moved = in_place ? bodies_ : spare_;
    spread_.launch({moved, velocities_, accelerations_}, [&](const Part& part) {
      accelerate(part);
      if (!in_place) part.device().queue().copy(part.own(moved), part.own(bodies_));
      move(part, moved, leaps ? 0.5 : 1, !leaps);
      if (has_drifted_) move(part, moved, 0.5, true);
    });
    if (!in_place) std::swap(bodies_, spare_);
  }

  std::vector<double> depths(const std::vector<Body<double>>& bodies) override {
    const Rows rows = spread_.rows();
    const std::int64_t slices = std::ranges::max(
        ranks().gather(std::array{slices_for(this->device(), std::ssize(bodies), rows.size())}));
    std::vector<std::vector<double>> of_rank(slices, std::vector<double>(rows.size()));
    spread_.visit({}, [&](const Part& part) {
      const std::vector<double> sums = gravity_of(part).depths(bodies, part.rows(), slices);
      const std::int64_t count = part.rows().size();
      for (std::int64_t slice = 0; slice < slices; ++slice) {
        std::copy_n(&sums[slice * count], count, &of_rank[slice][part.rows().first - rows.first]);
      }
    });
    std::vector<double> all;
    for (const std::vector<double>& slice : of_rank) {
      std::ranges::copy(ranks().gather(slice), std::back_inserter(all));
    }
    return all;
  }

  Spread spread_;
  std::vector<Gravity<T>> gravities_;
  SpreadArray<Body<T>> bodies_, spare_;
  SpreadArray<Vec<T, 3>> velocities_;
  SpreadArray<Acceleration<T>> accelerations_;
  bool has_begun_ = false, has_drifted_ = false;
};

}  // namespace

template <class T>
std::unique_ptr<Run> start_simulation(const Device& device, System<T>& system) {
  return std::make_unique<Simulation<T>>(device, system);
}

template <class T>
SpreadRun spread_simulation(const Team& team, System<T>& system) {
  const Spread spread(team, system.size());
  return {std::make_unique<SpreadSimulation<T>>(spread, system), spread};
}

template std::unique_ptr<Run> start_simulation(const Device&, System<float>&);
template std::unique_ptr<Run> start_simulation(const Device&, System<double>&);
template SpreadRun spread_simulation(const Team&, System<float>&);
template SpreadRun spread_simulation(const Team&, System<double>&);

}  // namespace crosslane::workloads::nbody
