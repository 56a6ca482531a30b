#include "workloads/simulation/nbody/evolution.hpp"

#include <fmt/format.h>

namespace crosslane::workloads::nbody {

template <class T>
void Evolution<T>::solve(Progress& progress) {
  begin();
  const std::int64_t count = system_.size();
  const std::int64_t steps = count == 0 ? 0 : system_.settings.steps;
  // Waiting now and then keeps the queue short and the progress true.
  const std::int64_t batch = std::clamp<std::int64_t>((1 << 28) / (count * count + 1), 1, 1024);
  record(0);
  if (steps > 0 && leaps()) accelerate();
  for (std::int64_t done = 1; done <= steps; ++done) {
    advance(done == steps || system_.journal.wants_bodies(done));
    record(done);
    if (done % batch != 0) continue;
    device().queue().finish();
    progress.report(done, steps);
  }
}

template <class T>
Result Evolution<T>::result(io::Warnings& warnings) {
  const double before = energy_of(system_.before);
  const double after = energy_of(system_.after);
  Result result{{{"bodies", system_.size()}, {"energy_before", before}, {"energy_after", after}}};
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
  return result;
}

template <class T>
void Evolution<T>::record(std::int64_t step) {
  Journal& journal = system_.journal;
  if (!journal.wants_bodies(step)) return;
  download();
  device().finish();
  journal.add_bodies(step, system_.particles_in(system_.after));
  if (journal.wants_energy(step)) journal.add_energy(step, energy_of(system_.after));
}

template <class T>
double Evolution<T>::energy_of(const Phase<T>& phase) {
  const std::int64_t count = system_.size();
  std::vector<Body<double>> bodies;
  bodies.reserve(count);
  for (const Body<T>& body : phase.bodies) bodies.push_back({body.x, body.y, body.z, body.mass});
  const std::vector<double> sums = depths(bodies);

  long double binding = 0;
  for (std::size_t k = 0; k < sums.size(); ++k) binding += bodies[k % count].mass * sums[k];
  long double motion = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    const Vec<double, 3> v{phase.velocities[i].x, phase.velocities[i].y, phase.velocities[i].z};
    motion += bodies[i].mass * (v.x * v.x + v.y * v.y + v.z * v.z);
  }
  const Units& units = system_.units;
  return static_cast<double>(units.mass / 2 *
                             (motion * units.speed * units.speed -
                              binding * system_.settings.gravity * units.mass / units.length));
}

template class Evolution<float>;
template class Evolution<double>;

}  // namespace crosslane::workloads::nbody
