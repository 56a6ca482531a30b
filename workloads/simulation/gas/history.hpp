#pragma once

#include "workloads/simulation/gas/start.hpp"

namespace crosslane::workloads::gas {

/// Sums over all particles after some steps, in the units of a `Data`.
struct Sample {
  std::int64_t steps = 0;
  double kinetic = 0;
  double potential = 0;
  /// The momentum that the walls have taken by the end of the next step, if there is one.
  double impulse = 0;
};

/// The samples of a run, from its start to its end.
using History = std::vector<Sample>;

inline double drift_of(const Sample& sample, const Sample& first) {
  const double start = first.kinetic + first.potential;
  const double change = sample.kinetic + sample.potential - start;
  return change == 0 ? 0 : change / start;
}

/// Averaged over time by the trapezoidal rule.
inline double mean_temperature(const Start& gas, const History& history) {
  double kinetic = history.size() == 1 ? history[0].kinetic : 0;
  for (std::size_t k = 1; k < history.size(); ++k) {
    const double share = static_cast<double>(history[k].steps - history[k - 1].steps) / gas.steps;
    kinetic += share * (history[k].kinetic + history[k - 1].kinetic) / 2;
  }
  return 2 * kinetic / static_cast<double>(gas.dimensions * gas.particles.size());
}

inline Chart drift_chart(const Start& gas, const History& history) {
  Series drift;
  for (const Sample& sample : history) {
    drift.x.push_back(sample.steps * gas.dt * gas.units.time());
    drift.y.push_back(drift_of(sample, history.front()));
  }
  return {"Energy drift", {"time"}, {"relative change of the energy"}, {drift}};
}

/// A speed counts as that of a particle of the mean mass with the same energy, so that one
/// distribution holds for a mixture.
inline Chart speed_chart(const Start& gas, double temperature, const std::vector<Particle>& last) {
  constexpr int bins = 40;
  constexpr int curve_points = 200;
  const double unit = gas.units.speed();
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
    const double shell = gas.dimensions == 2 ? s : s * s * std::sqrt(2 / std::numbers::pi);
    maxwell.x.push_back(s * thermal);
    maxwell.y.push_back(shell * std::exp(-s * s / 2) / thermal);
  }
  return {"Speeds at the end", {"speed"}, {"probability density"}, {measured, maxwell}};
}

inline Result summarise(const Start& gas, const History& history, Warnings& warnings) {
  const auto count = static_cast<std::int64_t>(gas.particles.size());
  const int dimensions = gas.dimensions;
  const double walls = 2 * dimensions * std::pow(gas.box, dimensions - 1);
  const double time = gas.steps * gas.dt;
  const double pressure = time > 0 ? history.back().impulse / (walls * time) : NAN;
  const double volume = std::pow(gas.box, dimensions);
  const double temperature = mean_temperature(gas, history);
  const double drift = std::abs(drift_of(history.back(), history.front()));
  const double unit_volume = std::pow(gas.units.length, dimensions);

  Result result{{{"pressure", pressure * gas.units.energy / unit_volume},
                 {"temperature", temperature * gas.units.energy},
                 {"volume", volume * unit_volume},
                 {"particles", count},
                 {"energy_drift", drift},
                 {"pv_over_nt", pressure * volume / (count * temperature)},
                 {"steps", gas.steps}}};
  if (!std::isfinite(drift)) {
    result.failure = "the energy is no longer finite; try a smaller --dt";
    result.has_output = false;
  } else if (drift > 0.01) {
    warnings.push_back(
        fmt::format("the energy drifted by {:.3g}%; try a smaller --dt", 100 * drift));
  }
  return result;
}

}  // namespace crosslane::workloads::gas
