// Each body's acceleration by all the others, with softening. The kernel is the workload's own.

#include "compare/survey/nbody/arrays.hpp"
#include "compare/survey/nbody/streams.hpp"

namespace crosslane::workloads::survey {
namespace nbody_versions {

using Data = nbody::Data<float>;

Step by_streams(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Stream<Body> bodies(bench.device(), bench.on()[data.bodies]);
  const Stream<Acceleration> accelerations(bench.device(), bench.on()[data.accelerations]);
  return streams_step(accelerations, bodies, data.softening_squared);
}

Step by_arrays(Bench& bench) {
  const Data& data = bench.data<Data>();
  const auto field = [&](float Body::* member) {
    std::vector<float> values;
    values.reserve(data.bodies.size());
    for (const Body& body : data.bodies) values.push_back(body.*member);
    return bench.array(std::move(values));
  };
  const auto result = [&](float Acceleration::* member) -> Array<float>& {
    return bench.result_array(&(data.accelerations[0].*member), data.bodies.size(),
                              sizeof(Acceleration) / sizeof(float));
  };
  const Array x = field(&Body::x), y = field(&Body::y), z = field(&Body::z);
  const Array mass = field(&Body::mass);
  Array<float>&ax = result(&Acceleration::x), &ay = result(&Acceleration::y);
  Array<float>& az = result(&Acceleration::z);
  return arrays_step(ax, ay, az, x, y, z, mass, data.softening_squared);
}

}  // namespace nbody_versions

Topic nbody_topic() {
  using namespace nbody_versions;
  const auto tuned = [](const Given& given) { return given.problem.start(given.device); };
  return {.name = "nbody",
          .summary = "Softened gravity between all pairs of bodies",
          .workload = "nbody",
          .options = {{"softening", "0.01"}},
          .size_meaning = "bodies",
          .default_size = "8192",
          .versions = {
              {"kernel", tuned}, version("streams", by_streams), version("arrays", by_arrays)}};
}

}  // namespace crosslane::workloads::survey
