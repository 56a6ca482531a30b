// What the passes for GLSL replace.

#include "tests/backends/vulkan/common.hpp"

namespace vulkan_tests {

struct Tally {
  std::int64_t total;
  int least;
  float weight;
};

}  // namespace vulkan_tests

CROSSLANE_STRUCT(vulkan_tests::Tally, total, least, weight);

namespace vulkan_tests {
namespace {

TEST_CASE("vulkan: the code for GPUs fuses and unrolls rightly") {
  const xl::Kernel kernel("sums", [](xl::InOut<float> x) {
    xl::Var sum = x[0];
    for (auto k : xl::range(3, 40, 2).unroll(4)) sum = x[1] * xl::cast<float>(k) - (sum - x[2] * 2);
    x[0] = sum;
  });
  float expected = 1;
  for (int k = 3; k < 40; k += 2) expected = static_cast<float>(3 * k) - (expected - 10);
  on_device(as_radv(), [&](auto open) {
    const xl::Device device = open();
    const auto x = device.buffer(std::vector<float>{1, 3, 5});
    device.launch(kernel, 1, x);
    CHECK_EQ(x.read()[0], expected);
    check_mentions(device.compiled_kernels().back().source, "+= 8");
  });
  const auto target = xl::Device::for_target("glsl");
  target.launch(kernel, 1, target.buffer<float>(3));
  check_mentions(target.compiled_kernels().at(0).source, "fma(");
}

TEST_CASE("vulkan: the spare lanes of a last subgroup keep no loop going") {
  // A spare lane loads 0, and would never reach 1.
  const xl::Kernel kernel("halve", [](xl::InOut<int> x, xl::Fixed<int> size) {
    const xl::Group group(*size);
    xl::Var<int> rest = x[xl::item()];
    xl::Var<int> turns;
    xl::while_([&] { return rest != 1; },
               [&] {
                 rest /= 2;
                 turns += 1;
               });
    x[xl::item()] = group.reduce(xl::Value<int>(turns), std::plus<>{});
  });
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    for (const int size : {1, 3, 33}) {
      const auto x = device.buffer(std::vector<int>(size, 8));
      device.launch(kernel, size, x, size);
      CHECK(x.read() == std::vector<int>(size, 3 * size));
    }
  });
}

TEST_CASE("vulkan: many early exits give the right result or an error") {
  const xl::Kernel kernel("exits", [](xl::Out<int> last, xl::Fixed<int> exits) {
    for (int k = 0; k < *exits; ++k) {
      last[xl::item()] = k;
      xl::if_(xl::item() == k, [] { xl::return_(); });
    }
  });
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    const auto run = [&](int exits) {
      const auto last = device.buffer<int>(exits);
      device.launch(kernel, exits, last, exits);
      std::vector<int> expected(exits);
      std::iota(expected.begin(), expected.end(), 0);
      CHECK(last.read() == expected);
    };
    run(70);
    if (!device.info().name.starts_with("llvmpipe")) return run(100);
    check_mentions(refusal([&] { run(100); }), "72 levels");
  });
}

TEST_CASE("vulkan: items share the words of arrays of bytes and of structs") {
  const xl::Kernel kernel("tally", [](xl::Out<Tally> out, xl::Out<std::int8_t> reversed) {
    const xl::Group group(61);
    const xl::Shared<Tally> tallies(2);
    const xl::Shared<std::int8_t> bytes(61);
    const auto me = group.item();
    tallies.store_if(me, Tally{});
    bytes[me] = xl::cast<std::int8_t>(-me);
    group.barrier();
    xl::Atomic(tallies[me % 2].total).add(xl::cast<std::int64_t>(me) << 33);
    xl::Atomic(tallies[me % 2].least).min(30 - me);
    xl::Atomic(tallies[me % 2].weight).add(0.5);
    group.barrier();
    out.store_if(me, tallies[me % 2]);
    reversed[me] = bytes[60 - me];
  });
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    if (!device.traits().has_64_bit_atomics) return;
    const auto out = device.buffer<Tally>(2);
    const auto reversed = device.buffer<std::int8_t>(61);
    device.launch(kernel, 61, out, reversed);
    const std::vector<Tally> got = out.read();
    CHECK((got[0].total == 930LL << 33 && got[0].least == -30 && got[0].weight == 15.5));
    CHECK((got[1].total == 900LL << 33 && got[1].least == -29 && got[1].weight == 15));
    std::vector<std::int8_t> expected(61);
    std::iota(expected.begin(), expected.end(), -60);
    CHECK(reversed.read() == expected);
  });
}

TEST_CASE("vulkan: shaders are printed and compiled without a device") {
  const xl::Kernel twice("twice", [](xl::InOut<float> x) { x[xl::item()] *= 2; });
  const auto device = xl::Device::for_target("glsl", "vulkan1.2");
  device.launch(twice, 8, device.buffer<float>(8));
  const xl::CompiledKernel made = device.compiled_kernels().at(0);
  CHECK(made.source.starts_with("#version 460\n"));
  check_mentions(made.source, "vec4");
  CHECK(made.binary.starts_with("\x03\x02\x23\x07"));
  check_mentions(xl::testing::usage_error([] { (void)xl::Device::for_target("glsl", "sm_90"); }),
                 "vulkan1.2");
}

}  // namespace
}  // namespace vulkan_tests
