#include <doctest/doctest.h>
#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/vec.hpp>

#include <cmath>
#include <random>

#include "tests/support/devices.hpp"

namespace crosslane::testing {
namespace {

TEST_CASE("a sum of ones is its length, around every width of a subgroup and a tile") {
  for_each_device([](const Device& device) {
    const auto ones = device.buffer(std::vector<int>(40000, 1));
    Sum<int> sum(device);
    for (const int n : {0, 1, 31, 32, 33, 63, 64, 65, 129, 4096, 16383, 16384, 16385, 40000, 5}) {
      CHECK(sum(ones.slice(0, n)) == n);
    }
  });
}

TEST_CASE("a float sum does not stall") {
  for_each_device([](const Device& device) {
    Sum<float> sum(device);
    if (device.info().simulated) {
      CHECK(sum(device.buffer(std::vector<float>(100'000, 0.1F))) ==
            doctest::Approx(10'000).epsilon(1e-6));
      return;
    }
    CHECK(sum(device.buffer(std::vector<float>(16'778'216, 1))) == 16'778'216);
    CHECK(sum(device.buffer(std::vector<float>(1'000'000, 0.1F))) ==
          doctest::Approx(100'000).epsilon(1e-5));
  });
}

void check_seeded_dots(const Device& device) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> uniform(-0.5F, 1);
  std::vector<float> host(50'000);
  for (float& value : host) value = uniform(random);
  const auto values = device.buffer(host);
  Dot<float> dot(device);
  for (int round = 0; round < 4; ++round) {
    const std::size_t n = 1 + random() % 45'000;
    const std::size_t shift = round;
    double right = 0;
    double magnitude = 0;
    for (std::size_t i = 0; i < n; ++i) {
      right += double{host[i]} * host[i + shift];
      magnitude += std::abs(double{host[i]} * host[i + shift]);
    }
    CAPTURE(n);
    const float got = dot(values.slice(0, n), values.slice(shift, n));
    CHECK(std::abs(got - right) <= (std::log2(n) + 16) * 0x1p-24 * magnitude);
  }
}

TEST_CASE("dot products keep their bound at any length and alignment") {
  for_each_device(check_seeded_dots);
}

TEST_CASE("tunables that divide nothing leave a reduction right") {
  for_each_device({.tunables = {{"group_size", 24}, {"loads", 3}, {"run", 2}}}, check_seeded_dots);
}

TEST_CASE("a NaN wins wherever it stands, if the operator says so") {
  for_each_device([](const Device& device) {
    Reduction<float(In<float>)> least(
        device, "least", INFINITY, [](const Index& i, const In<float>& x) { return x[i]; },
        [](const auto& a, const auto& b) { return crosslane::min(a, b); });
    std::vector<float> values{NAN, 4, -2, 7};
    CHECK(least(3, device.buffer(values).slice(1, 3)) == -2);
    for (int turn = 0; turn < 4; ++turn) {
      CHECK(std::isnan(least(4, device.buffer(values))));
      std::rotate(values.begin(), values.begin() + 1, values.end());
    }
  });
}

TEST_CASE("a reduction over indices counts past 32 bits") {
  using Sums = Vec<std::uint64_t, 2>;
  for_each_device([](const Device& device) {
    Reduction<Sums()> sums(
        device, "indices", Sums{},
        [](const Index& i) { return Value<Sums>(1, cast<std::uint64_t>(i)); }, std::plus<>{});
    CHECK(sums(20'001) == Sums{20'001, 200'010'000});
    if (device.info().simulated) return;
    CHECK(sums(4'294'967'301) == Sums{4'294'967'301, 9'223'372'056'182'128'650U});
  });
}

TEST_CASE("a group reduces a range of positions, up to one tile of them") {
  const Kernel add_up{
      "add_up", [](const Out<std::int64_t>& sum, const Index& end, const Fixed<int>& run) {
        const Group group(8);
        const auto position = [](const Index& i) { return i; };
        const Index total =
            reduce_tile(group, 3, end, std::int64_t{0}, position, std::plus<>{}, run);
        if_(group.item() == 0, [&] { sum[0] = total; });
      }};
  for_each_device([&](const Device& device) {
    const auto sum = device.buffer<std::int64_t>(1);
    for (const std::int64_t end : {3, 4, 100, 20'000}) {
      device.launch(add_up, Groups{1}, sum, end, 2);
      const std::int64_t last = std::min(end, 3 + reduction_tile) - 1;
      CHECK(sum.read().front() == last * (last + 1) / 2 - 3);
    }
    CHECK_THROWS_WITH_AS(device.launch(add_up, Groups{1}, sum, 9, 0),
                         doctest::Contains("at least 1"), UsageError);
  });
}

TEST_CASE("a reduction refuses what makes no sense") {
  const Device& device = devices().front();
  const auto three = device.buffer(std::vector<float>{1, 2, 3});
  Dot<float> dot(device);
  CHECK_THROWS_WITH_AS(dot(three, three.slice(0, 2)), doctest::Contains("3 and 2"), UsageError);
  CHECK_THROWS_WITH_AS(dot.enqueue(device.queue(), device.buffer<float>(2), three, three),
                       doctest::Contains("one element"), UsageError);
  Sum<float> sum(Device::open(device_names().front(), {.tunables = {{"loads", 0}}}));
  CHECK_THROWS_WITH_AS(sum({}), doctest::Contains("loads"), UsageError);
}

}  // namespace
}  // namespace crosslane::testing
