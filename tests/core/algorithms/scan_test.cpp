#include <doctest/doctest.h>
#include <crosslane/algorithms/compact.hpp>
#include <crosslane/algorithms/scan.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/devices.hpp"

namespace crosslane::testing::scans {

/// The map x -> factor * x + term, with wrapping integers. Such maps do not commute.
struct Affine {
  std::uint64_t term = 0;
  std::uint16_t factor = 1;
  bool operator==(const Affine&) const = default;
};

}  // namespace crosslane::testing::scans

CROSSLANE_STRUCT(crosslane::testing::scans::Affine, term, factor);

namespace crosslane::testing::scans {
namespace {

/// Tiles of 6 terms, so that a short array takes many levels.
const std::vector<Tunable> tiny_tiles{{"group_size", 3}, {"run", 2}, {"loads", 1}};

TEST_CASE("a scan of ones counts, around every width of a subgroup and a tile") {
  for_each_device([](const Device& device) {
    const auto ones = device.buffer(std::vector<float>(17'000, 1));
    Scan<float> sums(device);
    for (const int n : {0, 1, 31, 32, 33, 63, 64, 65, 129, 512, 513, 8192, 17'000, 5}) {
      const auto out = device.buffer<float>(n);
      sums.inclusive(device.queue(), out, ones.slice(0, n));
      std::vector<float> right(n);
      std::iota(right.begin(), right.end(), 1.0F);
      CAPTURE(n);
      CHECK(out.read() == right);
    }
    if (device.info().simulated) return;

    // One running sum of these is off by 1%.
    const auto tenths = device.buffer(std::vector<float>(3'000'001, 0.1F));
    const auto out = device.buffer<float>(tenths.size());
    sums.inclusive(device.queue(), out, tenths);
    double worst = 0;
    double terms = 0;
    for (const float sum : out.read()) worst = std::max(worst, std::abs(sum / ++terms / 0.1F - 1));
    CHECK(worst < 1e-5);
  });
}

void check_affine_maps(const Device& device, std::initializer_list<int> sizes) {
  Scan<Affine> compose(device, "compose", Affine{}, [](const auto& first, const auto& then) {
    return Value<Affine>((first.term * then.factor + then.term) & 0xffff,
                         first.factor * then.factor);
  });
  std::mt19937 random(3);
  for (const int n : sizes) {
    std::vector<Affine> maps(n);
    std::vector<Affine> right(n);
    Affine so_far;
    for (int i = 0; i < n; ++i) {
      maps[i] = {random() & 0xffff, static_cast<std::uint16_t>(random() | 1)};
      right[i] = so_far;
      so_far = {(so_far.term * maps[i].factor + maps[i].term) & 0xffff,
                static_cast<std::uint16_t>(unsigned{so_far.factor} * maps[i].factor)};
    }
    const auto buffer = device.buffer(maps);
    compose.exclusive(device.queue(), buffer, buffer);
    CAPTURE(n);
    CHECK(buffer.read() == right);
  }
}

TEST_CASE("a scan in place keeps the order of an operator that does not commute") {
  for_each_device([](const Device& device) {
    check_affine_maps(device, {1, 100, device.info().simulated ? 2500 : 1'200'001});
  });
}

TEST_CASE("both strategies of a scan are right over many levels") {
  for (const int look_back : {0, 1}) {
    DeviceOptions options{.tunables = tiny_tiles};
    options.tunables.push_back({"look_back", look_back});
    for_each_device(options, [&](const Device& device) {
      if (!device.traits().groups_may_wait) return;
      check_affine_maps(device,
                        {7, 6 * 32, 6 * 32 + 1, device.info().simulated ? 6400 : 7'000'000});
      // Only groups that look back need cleared cells.
      const auto kernels = device.compiled_kernels();
      CHECK(std::ranges::count(kernels, "clear_cells", &CompiledKernel::name) == look_back);
    });
  }
}

TEST_CASE("under exact math a scan gives the same bits on every device") {
  std::mt19937 random(5);
  std::vector<float> terms(2500);
  for (float& term : terms) term = std::uniform_real_distribution<float>(-1, 2)(random);
  std::vector<float> first;
  for_each_device({.math = Math::exact}, [&](const Device& device) {
    const auto out = device.buffer<float>(std::ssize(terms));
    Scan<float>(device).inclusive(device.queue(), out, device.buffer(terms));
    if (first.empty()) first = out.read();
    CHECK(out.read() == first);
    CHECK(first.back() == doctest::Approx(std::accumulate(terms.begin(), terms.end(), 0.0)));
  });
}

TEST_CASE("compaction keeps the order, counts all, and stays within its output") {
  for_each_device([](const Device& device) {
    Compaction<int, Value<int>> above(
        device, "above", [](const Value<int>& x, const Value<int>& limit) { return x > limit; });
    std::mt19937 random(11);
    for (const int n : {0, 1, 77, device.info().simulated ? 4500 : 300'001}) {
      std::vector<int> host(n);
      for (int& x : host) x = static_cast<int>(random() % 1000);
      const auto x = device.buffer(host);
      for (const int limit : {-1, 700, 1000}) {
        std::vector<int> right = host;
        std::erase_if(right, [&](int value) { return value <= limit; });
        const std::int64_t kept = std::ssize(right);
        const int room = n / 2;
        const auto out = device.buffer(std::vector<int>(n, -7));
        CAPTURE(n);
        CHECK(above(out.slice(0, room), x, limit) == kept);
        right.resize(room, -7);
        right.resize(n, -7);
        CHECK(out.read() == right);
      }
    }
  });
}

TEST_CASE("scans and compactions refuse what makes no sense") {
  const Device& device = devices().front();
  const auto x = device.buffer(std::vector<float>{1, 2, 3, 4});
  Scan<float> sums(device);
  CHECK_THROWS_WITH_AS(sums.inclusive(device.queue(), x.slice(0, 3), x),
                       doctest::Contains("3 and 4"), UsageError);
  CHECK_THROWS_WITH_AS(sums.exclusive(device.queue(), x.slice(0, 3), x.slice(1, 3)),
                       doctest::Contains("overlap"), UsageError);
  const Device mistuned = Device::open("check", {.tunables = {{"scan.loads", 0}}});
  CHECK_THROWS_WITH_AS(Scan<float>(mistuned).inclusive(mistuned.queue(), {}, {}),
                       doctest::Contains("loads"), UsageError);
  const auto numbers = device.buffer(std::vector<int>{1, 2});
  Compaction<int> odd(device, "odd", [](const Value<int>& number) { return (number & 1) == 1; });
  CHECK_THROWS_WITH_AS(odd(numbers, numbers), doctest::Contains("overlap"), UsageError);
  CHECK_THROWS_WITH_AS(odd.enqueue(device.queue(), {}, {}, numbers),
                       doctest::Contains("one element"), UsageError);
}

}  // namespace
}  // namespace crosslane::testing::scans
