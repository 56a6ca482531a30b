#include <crosslane/algorithms/histogram.hpp>
#include <crosslane/algorithms/quantiles.hpp>
#include <crosslane/algorithms/resident_group.hpp>
#include <crosslane/algorithms/sort.hpp>

#include <cmath>
#include <random>

#include "core/algorithms/statistics/counters.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::statistics_tests {

using Counts = std::vector<std::uint64_t>;
using Numerators = std::vector<std::int64_t>;

Histogram<In<int>> histogram_of_values(const Device& device) {
  return {device, "values", [](const Index& i, const In<int>& x) { return x[i]; }};
}

TEST_CASE("a histogram agrees with a loop, with few bins and with more than shared memory holds") {
  std::minstd_rand random(3);
  for_each_device([&](const Device& device) {
    const Histogram<In<int>> histogram = histogram_of_values(device);
    const int large = device.info().simulated ? 8'300 : 700'001;
    for (const auto [bins, count] : {std::array{1, 33}, {200, 0}, {256, large}, {40'000, large}}) {
      CAPTURE(bins);
      // Half of the values are in one bin, and some in none.
      std::vector<int> values(count);
      Counts expected(bins);
      for (int& value : values) {
        value = random() % 2 == 0 ? bins / 2 : static_cast<int>(random() % (bins + 4)) - 2;
        if (value >= 0 && value < bins) ++expected[value];
      }
      CHECK(histogram(count, bins, device.buffer(values)) == expected);
    }
  });
}

TEST_CASE("a histogram counts beyond 32 bits, and no wide number wraps into a bin") {
  for_each_device([](const Device& device) {
    const Histogram<> histogram(
        device, "positions", [](const Index& i) { return select(i < 3, (i - 1) << 32, Index(1)); });
    const bool is_quick = device.info().kind == DeviceKind::gpu && !device.info().simulated;
    const std::int64_t count = is_quick ? 4'294'967'301 : 1'000;
    CHECK(histogram(count, 2) == Counts{1, static_cast<std::uint64_t>(count - 3)});
  });
}

TEST_CASE("a count that passes 2^32 carries into its high half") {
  const Kernel count_on{"count_on", [](const InOut<detail::Halves>& counts) {
                          const Group group(8);
                          const detail::Counters counters(group, counts, 256,
                                                          std::int64_t{1} << 40);
                          counters.add(cast<std::uint32_t>(group.item() & 1));
                          counters.flush();
                        }};
  for_each_device([&](const Device& device) {
    const auto counts = device.buffer(Counts{0xFFFFFFF6, 0x1FFFFFF00});
    device.launch(count_on, Groups{5}, detail::as_halves(counts));
    CHECK(counts.read() == Counts{0x10000000A, 0x1FFFFFF14});
  });
}

TEST_CASE("resident groups visit each position once") {
  const Kernel visit{"visit", [](const InOut<int>& visits) {
                       const ResidentGroup group;
                       group.for_each_batch(visits.size(), 4,
                                            [&](const ResidentGroup::Batch& batch) {
                                              for (const Index& i : batch) visits[i] += 1;
                                            });
                     }};
  for_each_device([&](const Device& device) {
    for (const int count : {1, 33'001}) {
      const auto visits = device.buffer(std::vector<int>(count));
      device.launch(visit, ResidentGroup::extent(device.traits(), count), visits);
      CHECK(visits.read() == std::vector<int>(count, 1));
    }
  });
}

TEST_CASE("sort and quantiles take an integer under any of its names") {
  const Device device = Device::open("check");
  const auto letters = device.buffer(std::vector<char16_t>{u'c', u'a', u'b'});
  const auto numbers = device.buffer(std::vector<long long>{-3, 1, 2});
  Sort<char16_t, long long>(device).enqueue(device.queue(), letters, numbers);
  CHECK(numbers.read() == std::vector<long long>{1, 2, -3});
  CHECK(Quantiles<long long>(device, {0}, 1)(numbers) == std::vector<long long>{-3});
}

TEST_CASE("histograms and quantiles refuse what has no meaning") {
  const Device device = Device::open("check");
  const auto x = device.buffer(std::vector{1, 2});
  const Histogram<In<int>> histogram = histogram_of_values(device);
  CHECK(histogram(2, 0, x).empty());
  check_mentions(usage_error([&] { histogram(-1, 2, x); }), "values: the count is negative");
  check_mentions(usage_error([&] { histogram(2, -1, x); }), "number of bins");

  const auto y = device.buffer(std::vector{1.0F, 2.0F});
  CHECK(Quantiles<float>(device, {}, 2)(y).empty());
  check_mentions(usage_error([&] { Quantiles<float>(device, {1, 5}, 4); }), "5/4");
  check_mentions(usage_error([&] { Quantiles<float>(device, {0}, 0); }), "denominator");
  Quantiles<float> median(device, {1}, 2);
  check_mentions(usage_error([&] { median(y.slice(0, 0)); }), "empty");
  check_mentions(usage_error([&] { median.enqueue(device.queue(), y, y); }), "2 elements, for 1");
}

template <class T>
std::vector<T> by_sorting(std::vector<T> x, const Numerators& numerators,
                          std::int64_t denominator) {
  std::erase_if(x, [](T value) { return std::isnan(value); });
  std::ranges::sort(x);
  std::vector<T> found;
  for (const std::int64_t numerator : numerators) {
    const std::int64_t position = (numerator * std::ssize(x) + denominator - 1) / denominator;
    found.push_back(x[std::max<std::int64_t>(position, 1) - 1]);
  }
  return found;
}

/// Any bits at all, near neighbours, and many ties.
std::vector<float> awkward_floats(int count, std::mt19937& random) {
  constexpr std::array special{0.0F, -0.0F, INFINITY, -INFINITY, NAN, -NAN, 1e-45F, 1.0F};
  std::vector<float> x(count, 2.5F);
  for (float& value : std::span(x).subspan(1)) {
    const std::uint32_t bits = random();
    switch (random() % 3) {
      case 0: value = std::bit_cast<float>(bits); break;
      case 1: value = std::bit_cast<float>(0x3F7FFF00 + bits % 512); break;
      default: value = special[bits % special.size()];
    }
  }
  return x;
}

TEST_CASE("quantiles are the elements that sorting would put there") {
  std::mt19937 random(5);
  for_each_device([&](const Device& device) {
    const Numerators numerators{12, 0, 25, 100, 50, 50, 75, 99, 1, 60, 61, 40, 90};
    Quantiles<float> quantiles(device, numerators, 100);
    for (const int count : {1, 67, device.info().simulated ? 1'001 : 300'001}) {
      const std::vector<float> x = awkward_floats(count, random);
      CHECK(quantiles(device.buffer(x)) == by_sorting(x, numerators, 100));
    }
    const std::vector<float> of_nothing = quantiles(device.buffer(std::vector{NAN, -NAN}));
    CHECK(std::ranges::all_of(of_nothing, [](float value) { return std::isnan(value); }));
  });
}

TEST_CASE("the quartiles of 0 to 15 are 3, 7, 11 and 15, in any type") {
  const std::vector<std::int16_t> x{15, 10, 5, 1, 2, 4, 3, 6, 8, 7, 9, 12, 13, 11, 14, 0, -9};
  const Device device = Device::open("check");
  Quantiles<std::int16_t> quartiles(device, {0, 1, 2, 3, 4}, 4);
  CHECK(quartiles(device.buffer(x).slice(0, 16)) == std::vector<std::int16_t>{0, 3, 7, 11, 15});
  CHECK(quartiles(device.buffer(x)) == std::vector<std::int16_t>{-9, 3, 7, 11, 15});
}

TEST_CASE("quantiles take more fractions than shared memory holds") {
  std::mt19937 random(6);
  for_each_device([&](const Device& device) {
    if (device.info().simulated) return;
    Numerators numerators(5'000);
    std::iota(numerators.begin(), numerators.end(), 1);
    const std::vector<float> x = awkward_floats(30'011, random);
    CHECK(Quantiles<float>(device, numerators, 5'000)(device.buffer(x)) ==
          by_sorting(x, numerators, 5'000));
  });
}

}  // namespace crosslane::testing::statistics_tests
