#include "workloads/simulation/gas/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace crosslane::workloads::gas {
namespace {

double drift_of(const Sample& sample, const Sample& first) {
  const double start = first.kinetic + first.potential;
  const double change = sample.kinetic + sample.potential - start;
  return change == 0 ? 0 : change / start;
}

/// Averaged over time by the trapezoidal rule.
double mean_temperature(const Setup& setup, const History& history) {
  double kinetic = history.size() == 1 ? history[0].kinetic : 0;
  for (std::size_t k = 1; k < history.size(); ++k) {
    const double share = static_cast<double>(history[k].steps - history[k - 1].steps) / setup.steps;
    kinetic += share * (history[k].kinetic + history[k - 1].kinetic) / 2;
  }
  return 2 * kinetic / static_cast<double>(setup.dimensions * setup.particles.size());
}

Chart drift_chart(const Setup& setup, const History& history) {
  Series drift;
  for (const Sample& sample : history) {
    drift.x.push_back(sample.steps * setup.dt * setup.units.time());
    drift.y.push_back(drift_of(sample, history.front()));
  }
  return {"Energy drift", {"time"}, {"relative change of the energy"}, {drift}};
}

/// A speed counts as that of a particle of the mean mass with the same energy, so that one
/// distribution holds for a mixture.
Chart speed_chart(const Setup& setup, double temperature, const std::vector<Particle>& last) {
  constexpr int bins = 40;
  constexpr int curve_points = 200;
  const double unit = setup.units.speed();
  const double thermal = std::sqrt(temperature > 0 ? temperature : 1) * unit;
  const double width = 5 * thermal / bins;

  Series measured{"particles", Series::Mark::bars, {}, std::vector<double>(bins)};
  for (int k = 0; k <= bins; ++k) measured.x.push_back(k * width);
  for (const auto& [position, v, mass] : last) {
    const double bin = std::hypot(v[0], v[1], v[2]) * std::sqrt(mass) * unit / width;
    if (bin < bins) measured.y[static_cast<int>(bin)] += 1 / (width * last.size());
  }
  Series maxwell{"Maxwell"};
  for (int k = 0; k <= curve_points; ++k) {
    const double s = 5.0 * k / curve_points;
    const double shell = setup.dimensions == 2 ? s : s * s * std::sqrt(2 / std::numbers::pi);
    maxwell.x.push_back(s * thermal);
    maxwell.y.push_back(shell * std::exp(-s * s / 2) / thermal);
  }
  return {"Speeds at the end", {"speed"}, {"probability density"}, {measured, maxwell}};
}

}  // namespace

Result summarise(const Setup& setup, const History& history, io::Warnings& warnings) {
  const auto count = static_cast<std::int64_t>(setup.particles.size());
  const int dimensions = setup.dimensions;
  const double walls = 2 * dimensions * std::pow(setup.box, dimensions - 1);
  const double time = setup.steps * setup.dt;
  const double pressure = time > 0 ? history.back().impulse / (walls * time) : NAN;
  const double volume = std::pow(setup.box, dimensions);
  const double temperature = mean_temperature(setup, history);
  const double drift = std::abs(drift_of(history.back(), history.front()));
  const double unit_volume = std::pow(setup.units.length, dimensions);

  Result result{{{"pressure", pressure * setup.units.energy / unit_volume},
                 {"temperature", temperature * setup.units.energy},
                 {"volume", volume * unit_volume},
                 {"particles", count},
                 {"energy_drift", drift},
                 {"pv_over_nt", pressure * volume / (count * temperature)},
                 {"steps", setup.steps}}};
  if (!std::isfinite(drift)) {
    result.failure = "the energy is no longer finite; try a smaller --dt";
    result.has_output = false;
  } else if (drift > 0.01) {
    warnings.push_back(
        fmt::format("the energy drifted by {:.3g}%; try a smaller --dt", 100 * drift));
  }
  return result;
}

Plot plot_gas(const Setup& setup, const History& history, const std::vector<Particle>& last) {
  return {drift_chart(setup, history), speed_chart(setup, mean_temperature(setup, history), last)};
}

}  // namespace crosslane::workloads::gas
