#pragma once

#include <numeric>

#include "workloads/io/input.hpp"
#include "workloads/simulation/particles.hpp"

namespace crosslane::workloads::nbody {

using namespace simulation;

struct Settings {
  std::int64_t steps = 1;
  double dt = 0;
  double gravity = 0;
  double softening = 0;
  /// Leapfrog, else Euler's method.
  bool leaps = false;
  /// The steps between the frames of a trajectory; 0 for none.
  std::int64_t every = 0;
  bool plots = false;
};

/// What is kept of a simulation on its way: the trajectory of `--every`, and enough for a plot.
class Journal {
 public:
  Journal(const Settings& settings, const std::vector<Particle>& first) : settings_(settings) {
    if (settings.every > 0) {
      const std::int64_t frames = settings.steps / settings.every + 2;
      const double numbers = static_cast<double>(frames) * first.size() * (3 + column_names.size());
      io::require_memory("--every", "the trajectory", numbers * sizeof(double));
      trajectory_.reserve(static_cast<std::size_t>(numbers));
    }
    if (!settings.plots) return;
    // All bodies of a small system, and of a large one the heaviest few, which leaves it legible.
    followed_.resize(first.size());
    std::iota(followed_.begin(), followed_.end(), 0);
    const int count = first.size() <= 32 ? static_cast<int>(first.size()) : 6;
    std::ranges::partial_sort(followed_, followed_.begin() + count, {},
                              [&](std::size_t i) { return std::pair(-first[i].mass, i); });
    followed_.resize(count);
    for (const std::size_t i : followed_) orbits_.push_back({.name = "body " + std::to_string(i)});
  }

  [[nodiscard]] bool wants_energy(std::int64_t step) const {
    return is_sampled(step, energy_samples);
  }

  [[nodiscard]] bool wants_bodies(std::int64_t step) const {
    return is_saved(step) || is_sampled(step, orbit_samples) || wants_energy(step);
  }

  void add_bodies(std::int64_t step, const std::vector<Particle>& bodies) {
    for (std::size_t k = 0; k < followed_.size(); ++k) {
      orbits_[k].x.push_back(bodies[followed_[k]].position[0]);
      orbits_[k].y.push_back(bodies[followed_[k]].position[1]);
    }
    if (!is_saved(step)) return;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      trajectory_.insert(trajectory_.end(),
                         {static_cast<double>(step), step * settings_.dt, static_cast<double>(i)});
      append_row(trajectory_, bodies[i]);
    }
  }

  void add_energy(std::int64_t step, double energy) {
    energies_.x.push_back(step * settings_.dt);
    energies_.y.push_back(energy);
  }

  void write_trajectory(const std::string& path) const {
    std::vector<std::string> header{"step", "time", "body"};
    header.insert(header.end(), column_names.begin(), column_names.end());
    io::write_array<double>(path, trajectory_, {trajectory_.size() / header.size(), header.size()},
                            header);
  }

  [[nodiscard]] Plot plot(const std::vector<Particle>& last) const {
    Chart map{.title = "Orbits", .x = {"x"}, .y = {"y"}, .keeps_shape = true};
    map.series.push_back({.name = "at the end", .mark = Series::Mark::dots});
    for (const Particle& body : last) {
      map.series[0].x.push_back(body.position[0]);
      map.series[0].y.push_back(body.position[1]);
    }
    map.series.insert(map.series.end(), orbits_.begin(), orbits_.end());

    Series drift = energies_;
    const double start = drift.y.empty() ? 0 : drift.y[0];
    for (double& energy : drift.y) energy = (energy - start) / (start == 0 ? 1 : std::abs(start));
    return {map,
            {.title = "Energy drift",
             .x = {"time"},
             .y = {start == 0 ? "energy" : "change over the first energy"},
             .series = {drift}}};
  }

 private:
  static constexpr std::int64_t orbit_samples = 4000;
  /// Each costs more than a step.
  static constexpr std::int64_t energy_samples = 200;

  [[nodiscard]] bool is_saved(std::int64_t step) const {
    return settings_.every > 0 && (step % settings_.every == 0 || step == settings_.steps);
  }

  [[nodiscard]] bool is_sampled(std::int64_t step, std::int64_t samples) const {
    return settings_.plots &&
           (step % (settings_.steps / (samples + 1) + 1) == 0 || step == settings_.steps);
  }

  Settings settings_;
  std::vector<double> trajectory_;
  /// The bodies whose orbits are drawn, and those orbits.
  std::vector<std::size_t> followed_;
  std::vector<Series> orbits_;
  Series energies_;
};

}  // namespace crosslane::workloads::nbody
