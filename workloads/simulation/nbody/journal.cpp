#include "workloads/simulation/nbody/journal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "workloads/io/input.hpp"

namespace crosslane::workloads::nbody {
namespace {

constexpr std::int64_t orbit_samples = 4000;
// Each costs more than a step.
constexpr std::int64_t energy_samples = 200;

/// All bodies of a small system, and of a large one the heaviest few, which leaves it legible.
std::vector<std::size_t> bodies_to_follow(const std::vector<Particle>& bodies) {
  std::vector<std::size_t> order(bodies.size());
  std::iota(order.begin(), order.end(), 0);
  const int count = bodies.size() <= 32 ? static_cast<int>(bodies.size()) : 6;
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](std::size_t i) { return std::pair(-bodies[i].mass, i); });
  order.resize(count);
  return order;
}

}  // namespace

Journal::Journal(const Settings& settings, const std::vector<Particle>& first)
    : settings_(settings) {
  if (settings.every > 0) {
    const std::int64_t frames = settings.steps / settings.every + 2;
    const double numbers = static_cast<double>(frames) * first.size() * (3 + column_names.size());
    io::require_memory("--every", "the trajectory", numbers * sizeof(double));
    trajectory_.reserve(static_cast<std::size_t>(numbers));
  }
  if (settings.plots) followed_ = bodies_to_follow(first);
  orbits_.resize(followed_.size());
}

bool Journal::is_saved(std::int64_t step) const {
  return settings_.every > 0 && (step % settings_.every == 0 || step == settings_.steps);
}

bool Journal::is_sampled(std::int64_t step, std::int64_t samples) const {
  return settings_.plots &&
         (step % (settings_.steps / (samples + 1) + 1) == 0 || step == settings_.steps);
}

bool Journal::wants_energy(std::int64_t step) const { return is_sampled(step, energy_samples); }

bool Journal::wants_bodies(std::int64_t step) const {
  return is_saved(step) || is_sampled(step, orbit_samples) || wants_energy(step);
}

void Journal::add_bodies(std::int64_t step, const std::vector<Particle>& bodies) {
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

void Journal::add_energy(std::int64_t step, double energy) {
  energies_.x.push_back(step * settings_.dt);
  energies_.y.push_back(energy);
}

Plot Journal::plot(const std::vector<Particle>& last) const {
  Chart map{.title = "Orbits", .x = {"x"}, .y = {"y"}, .keeps_shape = true};
  map.series.push_back({.name = "at the end", .mark = Series::Mark::dots});
  for (const Particle& body : last) {
    map.series[0].x.push_back(body.position[0]);
    map.series[0].y.push_back(body.position[1]);
  }
  for (std::size_t k = 0; k < followed_.size(); ++k) {
    map.series.push_back(orbits_[k]);
    map.series.back().name = "body " + std::to_string(followed_[k]);
  }

  Series drift = energies_;
  const double start = drift.y.empty() ? 0 : drift.y[0];
  for (double& energy : drift.y) energy = (energy - start) / (start == 0 ? 1 : std::abs(start));
  return {map,
          {.title = "Energy drift",
           .x = {"time"},
           .y = {start == 0 ? "energy" : "change over the first energy"},
           .series = {drift}}};
}

}  // namespace crosslane::workloads::nbody
