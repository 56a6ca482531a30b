#pragma once

#include <fmt/core.h>
#include <crosslane/spread.hpp>

#include "workloads/simulation/nbody/system.hpp"

namespace crosslane::workloads::nbody {

/// Its step fills `System::accelerations`, and it is solved into `System::after`. Every device has
/// all bodies, and the velocities and accelerations of its own.
template <class T>
class Simulation final : public Work {
 public:
  Simulation(const Spread& spread, System<T>& system)
      : spread_(spread),
        system_(system),
        bodies_(spread.gathered<Body<T>>()),
        spare_(spread.gathered<Body<T>>()),
        velocities_(spread.divided<Vec<T, 3>>()),
        accelerations_(spread.divided<Acceleration<T>>()),
        members_(spread.team().devices().size()) {
    spread_.visit({}, [&](const Part& part) { pulls_of(part); });
  }

  void upload() override { spread_.write(bodies_, own(system_.before.bodies)); }
  void poison() override { spread_.write(accelerations_, own(system_.accelerations)); }

  void step() override {
    spread_.balance();
    spread_.launch({accelerations_}, [&](const Part& part) { accelerate(part); });
  }

  void download() override {
    if (!has_begun_) return spread_.read(own(system_.accelerations), accelerations_);
    spread_.whole(bodies_).read(system_.after.bodies);
    spread_.read(own(system_.after.velocities), velocities_);
    if (ranks().count() == 1) return;
    std::ranges::copy(ranks().gather(own(system_.after.velocities)),
                      system_.after.velocities.begin());
  }

  void solve(Progress& progress) override {
    const std::int64_t count = system_.size();
    const std::int64_t steps = count == 0 ? 0 : system_.settings.steps;
    if (std::exchange(has_begun_, true)) upload();
    spread_.write(velocities_, own(system_.before.velocities));
    spread_.expect_steps(steps);
    // Waiting now and then keeps the queue short and the progress true.
    const std::int64_t batch = std::clamp<std::int64_t>((1 << 28) / (count * count + 1), 1, 1024);
    record(0);
    if (steps > 0 && system_.settings.leaps) step();
    for (std::int64_t done = 1; done <= steps; ++done) {
      advance(done == steps || system_.journal.wants_bodies(done));
      record(done);
      if (done % batch != 0) continue;
      spread_.team().lead().queue().finish();
      progress.report(done, steps);
    }
  }

  void report(Result& result, Warnings& warnings) override {
    const double before = energy_of(system_.before);
    const double after = energy_of(system_.after);
    result.fields = {
        {"bodies", system_.size()}, {"energy_before", before}, {"energy_after", after}};
    const auto is_finite = [](const Body<T>& body) {
      return std::isfinite(body.x) && std::isfinite(body.y) && std::isfinite(body.z);
    };
    if (!std::ranges::all_of(system_.after.bodies, is_finite)) {
      result.failure = "the positions are no longer finite; try a smaller --dt or more --softening";
      result.has_output = false;
    } else if (std::abs(after - before) > 0.01 * std::abs(before)) {
      warnings.push_back(fmt::format(
          "the energy drifted by more than 1%, from {:.6g} to {:.6g}; a smaller --dt or more "
          "--softening keeps it better",
          before, after));
    }
  }

 private:
  /// What is kept for one of the team's devices.
  struct Member {
    Buffer<Acceleration<T>> pulls;
    std::optional<Device> with_double;
  };

  [[nodiscard]] const Ranks& ranks() const { return spread_.team().ranks(); }
  [[nodiscard]] auto own(const auto& all) const {
    return std::span(all).subspan(spread_.rows().first, spread_.rows().size());
  }

  /// A row for each slice, or just the part's accelerations. It allocates if the part has grown.
  View<Acceleration<T>, 2> pulls_of(const Part& part) {
    const std::int64_t count = part.rows().size();
    const std::int64_t slices = slices_for(part.device(), system_.size(), count);
    if (slices == 1) return part.own(accelerations_).as_2d(count, 1);
    Buffer<Acceleration<T>>& pulls = members_[part.index()].pulls;
    if (pulls.size() < count * slices)
      pulls = part.device().buffer<Acceleration<T>>(count * slices);
    return pulls.as_2d(count, slices);
  }

  void accelerate(const Part& part) {
    const T softening_squared = system_.softening_squared();
    // Below this, the inverse cube of the softening alone would overflow a `float`.
    const bool softened = softening_squared >= 0x1p-80;
    const View<Acceleration<T>, 2> pulls = pulls_of(part);
    part.device().launch(pull_, pulls.extent(), pulls, part.own(bodies_), part.seen(bodies_),
                         softening_squared, softened);
    if (pulls.height() == 1) return;
    part.device().launch(add_slices_, pulls.width(), part.own(accelerations_), pulls);
  }

  /// `kicks` is the part of a step that the velocities take.
  void move(const Part& part, const SpreadArray<Body<T>>& bodies, T kicks, bool drifts) const {
    part.device().launch(move_, part.rows().size(), part.own(bodies), part.own(velocities_),
                         part.own(accelerations_), system_.kick() * kicks,
                         drifts ? system_.drift() : 0);
  }

  /// One step of time. Leapfrog finds the accelerations of the last step's end, and leaves its own.
  /// Unless the bodies are `looked_at` afterwards, it does the next step's drift too.
  ///
  /// The bodies move in the launch that accelerates them, so that the first ones travel to other
  /// ranks while the last are computed. They move in a copy, since those still need the old places.
  void advance(bool looked_at) {
    const bool leaps = system_.settings.leaps;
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

  void record(std::int64_t done) {
    Journal& journal = system_.journal;
    if (!journal.wants_bodies(done)) return;
    download();
    journal.add_bodies(done, system_.last_particles());
    if (journal.wants_energy(done)) journal.add_energy(done, energy_of(system_.after));
  }

  /// A member's device if it has `double`, else one that has.
  const Device& with_double(std::size_t member) {
    const Device& device = spread_.team().devices()[member];
    if (device.traits().has_double) return device;
    std::optional<Device>& other = members_[member].with_double;
    if (!other) other = Device::open("auto", {.math = device.options().math, .needs_double = true});
    return *other;
  }

  /// Kinetic plus potential energy in the user's units. The order of its sums does not depend on
  /// how the bodies are divided.
  double energy_of(const Phase<T>& phase) {
    std::vector<Body<double>> all;
    long double motion = 0;
    for (const Body<T>& body : phase.bodies) {
      const Vec<T, 3>& velocity = phase.velocities[all.size()];
      const Vec<double, 3> v{velocity.x, velocity.y, velocity.z};
      motion += body.mass * (v.x * v.x + v.y * v.y + v.z * v.z);
      all.push_back({body.x, body.y, body.z, body.mass});
    }
    std::vector<long double> bindings(all.size());
    const std::int64_t slices = std::ranges::max(ranks().gather(
        std::array{slices_for(with_double(0), system_.size(), spread_.rows().size())}));
    spread_.visit({}, [&](const Part& part) {
      const Device& device = with_double(part.index());
      const Rows rows = part.rows();
      const Buffer<Body<double>> bodies = device.buffer(all);
      const auto depths = device.buffer<double>(rows.size() * slices).as_2d(rows.size(), slices);
      device.launch(potentials_, depths.extent(), depths, bodies.slice(rows.first, rows.size()),
                    bodies, system_.softening_squared());
      const std::vector<double> sums = depths.read();
      for (std::size_t k = 0; k < sums.size(); ++k) {
        const std::size_t i = rows.first + k % rows.size();
        bindings[i] += all[i].mass * sums[k];
      }
    });
    bindings = ranks().gather(own(bindings));
    const long double binding = std::accumulate(bindings.begin(), bindings.end(), 0.0L);
    const Units& units = system_.units;
    return static_cast<double>(units.mass / 2 *
                               (motion * units.speed * units.speed -
                                binding * system_.settings.gravity * units.mass / units.length));
  }

  Kernel<decltype(pull_bodies<T>)> pull_{"nbody", pull_bodies<T>};
  Kernel<decltype(add_slices<T>)> add_slices_{"nbody_add", add_slices<T>};
  Kernel<decltype(move_bodies<T>)> move_{"nbody_move", move_bodies<T>};
  Kernel<decltype(sum_potentials)> potentials_{"nbody_energy", sum_potentials};

  Spread spread_;
  System<T>& system_;
  SpreadArray<Body<T>> bodies_, spare_;
  SpreadArray<Vec<T, 3>> velocities_;
  SpreadArray<Acceleration<T>> accelerations_;
  std::vector<Member> members_;
  bool has_begun_ = false, has_drifted_ = false;
};

}  // namespace crosslane::workloads::nbody
