// A group kernel over a struct: each group finds the centre of mass of its bodies in shared memory.

#include <crosslane/crosslane.hpp>

#include <iostream>
#include <vector>

namespace xl = crosslane;

struct Body {
  xl::Vec<float, 3> position;
  float mass;
};
CROSSLANE_STRUCT(Body, position, mass);

namespace {

constexpr int group_size = 64;

/// One body that stands for two. Helpers are plain functions over traced values.
xl::Value<Body> merge(const xl::Value<Body>& a, const xl::Value<Body>& b) {
  const auto mass = a.mass + b.mass;
  const auto share = xl::select(mass > 0, b.mass / mass, 0);
  return {a.position + (b.position - a.position) * share, mass};
}

/// `group.reduce(body, merge)` does the same; this spells out the steps.
void merge_groups(xl::Out<Body> centres, xl::In<Body> bodies) {
  const xl::Group group(group_size);
  const xl::Shared<Body> tile(group_size);
  const auto me = group.item();
  // The last group reaches past the end, and takes bodies without mass there.
  tile[me] = bodies.load_or(xl::item(), Body{});
  // A host loop: it is unrolled while the kernel is traced.
  for (int half = group_size / 2; half > 0; half /= 2) {
    group.barrier();
    xl::if_(me < half, [&] { tile[me] = merge(tile[me], tile[me + half]); });
  }
  xl::if_(me == 0, [&] { centres[group.index()] = tile[0]; });
}

}  // namespace

int main() {
  std::vector<Body> host(1001);
  for (std::size_t i = 0; i < host.size(); ++i) host[i] = {{static_cast<float>(i), 2, -3}, 0.5F};

  try {
    const xl::Kernel kernel{"merge_groups", merge_groups};
    const auto device = xl::Device::open();
    auto bodies = device.buffer(host);
    while (bodies.size() > 1) {
      const auto centres = device.buffer<Body>((bodies.size() + group_size - 1) / group_size);
      device.launch(kernel, bodies.size(), centres, bodies);
      bodies = centres;
    }
    const auto [centre, mass] = bodies.read().front();
    std::cout.precision(4);
    std::cout << device.info().id << ": mass " << mass << " at " << centre.x << ' ' << centre.y
              << ' ' << centre.z << '\n';
  } catch (const xl::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
