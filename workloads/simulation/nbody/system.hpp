#pragma once

#include "workloads/simulation/nbody/journal.hpp"
#include "workloads/simulation/nbody/kernels.hpp"

namespace crosslane::workloads::nbody {

/// The units in which devices compute. They are powers of two, so converting loses nothing, and
/// they put any system in the middle of the range of `float`, whatever units it came in.
struct Units {
  /// The farthest body lies near 2^20: the cube of a distance then fits a `float` from there down
  /// to 2^-42, with room left for light bodies.
  static constexpr long double extent = 1 << 20;

  long double length = 1;
  long double mass = 1;
  long double speed = 1;

  Units(const std::vector<Particle>& particles, const Settings& settings) {
    double farthest = settings.softening;
    double heaviest = 0;
    double fastest = 0;
    for (const Particle& particle : particles) {
      for (const double x : particle.position) farthest = std::max(farthest, std::abs(x));
      for (const double v : particle.velocity) fastest = std::max(fastest, std::abs(v));
      heaviest = std::max(heaviest, std::abs(particle.mass));
    }
    length = power_of_two_near(farthest) / extent;
    mass = power_of_two_near(heaviest);
    const long double gained = std::abs(acceleration(settings) * settings.dt) / (extent * extent);
    speed = power_of_two_near(std::max<long double>(fastest, gained));
  }

  [[nodiscard]] long double acceleration(const Settings& settings) const {
    return settings.gravity * mass / (length * length);
  }

 private:
  static long double power_of_two_near(long double value) {
    return value > 0 ? std::ldexp(1.0L, std::ilogb(value)) : 1;
  }
};

/// Where the bodies are and how they move, in `Units`.
template <class T>
struct Phase {
  Array<Body<T>> bodies;
  Array<Vec<T, 3>> velocities;
};

/// A simulation's input and the host memory for its results.
template <class T>
struct System {
  System(Setup& setup, const std::vector<Particle>& particles, const Settings& chosen)
      : settings(chosen),
        units(particles, chosen),
        journal(chosen, particles),
        before{setup.blank<Body<T>>("bodies", particles.size()),
               setup.scratch<Vec<T, 3>>(particles.size())},
        after{setup.scratch<Body<T>>(size()), setup.scratch<Vec<T, 3>>(size())},
        accelerations(setup.output<Acceleration<T>>("accelerations", size())) {
    const auto in = [](long double unit, double value) { return static_cast<T>(value / unit); };
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const auto& [position, velocity, mass] = particles[i];
      masses.push_back(mass);
      before.bodies[i] = {in(units.length, position[0]), in(units.length, position[1]),
                          in(units.length, position[2]), in(units.mass, mass)};
      before.velocities[i] = {in(units.speed, velocity[0]), in(units.speed, velocity[1]),
                              in(units.speed, velocity[2])};
    }
  }

  [[nodiscard]] std::int64_t size() const { return before.bodies.size(); }

  /// `after` in the user's units.
  [[nodiscard]] std::vector<Particle> last_particles() const {
    const auto out = [](long double unit, T value) { return static_cast<double>(value * unit); };
    std::vector<Particle> particles(size());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const Body<T>& body = after.bodies[i];
      const Vec<T, 3>& v = after.velocities[i];
      particles[i] = {
          {out(units.length, body.x), out(units.length, body.y), out(units.length, body.z)},
          {out(units.speed, v.x), out(units.speed, v.y), out(units.speed, v.z)},
          std::isnormal(body.mass) ? out(units.mass, body.mass) : masses[i]};
    }
    return particles;
  }

  [[nodiscard]] T softening_squared() const {
    const long double softening = settings.softening / units.length;
    return static_cast<T>(softening * softening);
  }

  /// What a step adds to a velocity for each unit of acceleration.
  [[nodiscard]] T kick() const {
    return static_cast<T>(units.acceleration(settings) * settings.dt / units.speed);
  }

  /// What a step adds to a position for each unit of velocity.
  [[nodiscard]] T drift() const { return static_cast<T>(units.speed * settings.dt / units.length); }

  Settings settings;
  Units units;
  Journal journal;
  /// As given, for bodies too light for a `T` beside the heaviest.
  std::vector<double> masses;
  Phase<T> before, after;
  Array<Acceleration<T>> accelerations;
};

}  // namespace crosslane::workloads::nbody
