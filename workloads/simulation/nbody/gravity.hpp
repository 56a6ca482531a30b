#pragma once

#include <crosslane/ranks.hpp>

#include <optional>

#include "workloads/simulation/nbody/kernels.hpp"
#include "workloads/simulation/nbody/system.hpp"

namespace crosslane::workloads::nbody {

/// The launches of one device, for all bodies or for some.
template <class T>
class Gravity {
 public:
  Gravity(Device device, const System<T>& system) : device_(std::move(device)), system_(system) {}

  /// Allocates what `accelerate` needs for so many own bodies.
  void reserve(std::int64_t own) {
    const std::int64_t slices = slices_for(device_, system_.size(), own);
    if (slices == 1 || pulls_.size() >= own * slices) return;
    pulls_ = device_.buffer<Acceleration<T>>(own * slices);
  }

  // lines: nbody
  void accelerate(const View<Acceleration<T>>& accelerations, const View<Body<T>>& own,
                  const View<Body<T>>& all) const {
    // Below this, the inverse cube of the softening alone would overflow a `float`.
    const bool softened = system_.softening_squared() >= 0x1p-80;
    const bool many = all.size() >= 16384;
    const std::int64_t slices = slices_for(device_, all.size(), own.size());
    const auto pulls = (slices == 1 ? accelerations : pulls_).as_2d(own.size(), slices);
    device_.launch(pull_, pulls.extent(), pulls, own, all, system_.softening_squared(), softened,
                   many);
    if (slices > 1) device_.launch(add_slices_, own.size(), accelerations, pulls);
  }
  // lines: end

  /// `kicks` is the part of a step that the velocities take.
  void move(const View<Body<T>>& bodies, const View<Vec<T, 3>>& velocities,
            const View<Acceleration<T>>& accelerations, T kicks, bool drifts) const {
    device_.launch(move_, bodies.size(), bodies, velocities, accelerations, system_.kick() * kicks,
                   drifts ? system_.drift() : 0);
  }

  /// This device if it has `double`, else one that has.
  const Device& with_double() {
    if (!with_double_) {
      with_double_ =
          device_.traits().has_double
              ? device_
              : Device::open("auto", {.math = device_.options().math, .needs_double = true});
    }
    return *with_double_;
  }

  /// For each slice, each of the `own` bodies' sum of mass over distance.
  std::vector<double> depths(const std::vector<Body<double>>& all, Rows own, std::int64_t slices) {
    static const Kernel potentials{"nbody_energy", sum_potentials};
    const Device& device = with_double();
    const Buffer<Body<double>> bodies = device.buffer(all);
    const View<double, 2> sums =
        device.buffer<double>(own.size() * slices).as_2d(own.size(), slices);
    device.launch(potentials, sums.extent(), sums, bodies.slice(own.first, own.size()), bodies,
                  system_.softening_squared());
    return sums.read();
  }

 private:
  // lines: nbody
  Kernel<decltype(pull_bodies<T>)> pull_{"nbody", pull_bodies<T>};
  Kernel<decltype(add_slices<T>)> add_slices_{"nbody_add", add_slices<T>};
  // lines: end
  Kernel<decltype(move_bodies<T>)> move_{"nbody_move", move_bodies<T>};

  Device device_;
  const System<T>& system_;
  std::optional<Device> with_double_;
  Buffer<Acceleration<T>> pulls_;
};

}  // namespace crosslane::workloads::nbody
