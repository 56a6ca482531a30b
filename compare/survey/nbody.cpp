// Each body's acceleration by all the others, with softening. The kernel is the workload's own.

#include "compare/survey/bench.hpp"
#include "workloads/simulation/nbody/kernels.hpp"

namespace crosslane::workloads::survey {
namespace gravity {

using Data = nbody::Data<float>;
using Body = nbody::Body<float>;
using Acceleration = nbody::Acceleration<float>;
using Vector = Vec<float, 3>;

// lines: nbody-streams
void pull(Value<Body> body, In<Body> all, Value<float> softening, StreamOut<Acceleration>& out) {
  Var<Vector> total;
  // Sums of sums round less than one long sum.
  for (const Index first : range(0, all.size(), 256)) {
    Var<Vector> part;
    for (const Index j : range(first, min(first + 256, all.size())).unroll(4)) {
      const Value<Body> other = all[j];
      const Value<Vector> d(other.x - body.x, other.y - body.y, other.z - body.z);
      const Value<float> inverse = rsqrt(dot(d, d) + softening);
      part += d * (other.mass * inverse * inverse * inverse);
    }
    total += part;
  }
  out = Value<Acceleration>(total.x, total.y, total.z, 0);
}
// lines: end

Step by_streams(Bench& bench) {
  const Data& data = bench.data<Data>();
  const Stream<Body> bodies(bench.device(), bench.on()[data.bodies]);
  const Stream<Acceleration> accelerations(bench.device(), bench.on()[data.accelerations]);
  const float softening = data.softening_squared;
  // lines: nbody-streams
  const StreamKernel accelerate{"accelerate", pull};
  return [=] { accelerate(bodies, bodies, softening, accelerations); };
  // lines: end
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
  const float softening = data.softening_squared;
  // lines: nbody-arrays
  return [=, &ax, &ay, &az] {
    // Row j holds the pulls of body j on all bodies. No matrix is ever stored.
    const auto dx = transpose(x) - x, dy = transpose(y) - y, dz = transpose(z) - z;
    const auto inverse = rsqrt(softening + dx * dx + dy * dy + dz * dz);
    const auto weight = transpose(mass) * inverse * inverse * inverse;
    const auto total = [&](const auto& d) { return sum(d * weight, Axis::y); };
    std::tie(ax, ay, az) = evaluate(total(dx), total(dy), total(dz));
  };
  // lines: end
}

}  // namespace gravity

Topic nbody_topic() {
  const auto tuned = [](const Given& given) { return given.problem.start(given.device); };
  return {.name = "nbody",
          .summary = "Softened gravity between all pairs of bodies",
          .workload = "nbody",
          .options = {{"softening", "0.01"}},
          .size_meaning = "bodies",
          .default_size = "8192",
          .versions = {{"kernel", tuned, "nbody"},
                       version("streams", gravity::by_streams),
                       version("arrays", gravity::by_arrays)}};
}

}  // namespace crosslane::workloads::survey
