#include <doctest/doctest.h>
#include <crosslane/algorithms/fir.hpp>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::fir_tests {
namespace {

// Small whole numbers, so that every order of summation gives the same result.
std::vector<float> small_numbers(std::size_t count, std::mt19937& random) {
  std::vector<float> numbers(count);
  for (float& number : numbers) number = static_cast<float>(random() % 15) - 7;
  return numbers;
}

std::vector<float> filtered(const std::vector<float>& x, std::size_t width,
                            const std::vector<float>& taps) {
  std::vector<float> y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t k = 0; k < taps.size() && k <= i % width; ++k) y[i] += taps[k] * x[i - k];
  }
  return y;
}

void check_filter(const Device& device, int width, int channels, int tap_count) {
  CAPTURE(width);
  CAPTURE(tap_count);
  std::mt19937 random(width);
  const std::vector<float> x = small_numbers(width * channels, random);
  const std::vector<float> taps = small_numbers(tap_count, random);
  const int pitch = (width + 7) / 4 * 4;
  const auto in = device.buffer<float>(pitch * channels).as_2d(width, channels, pitch);
  const auto out = device.buffer<float>(pitch * channels).as_2d(width, channels, pitch);
  in.write(x);
  fir(device.queue(), out, in, device.buffer(taps));
  CHECK(out.read() == filtered(x, width, taps));
}

TEST_CASE("fir takes any length, channels and number of taps") {
  for_each_device([](const Device& device) {
    for (const auto [width, channels, taps] :
         {std::array{0, 1, 3}, {1, 1, 1}, {5, 3, 16}, {3203, 2, 19}, {601, 1, 529}}) {
      check_filter(device, width, channels, taps);
    }
    if (!device.info().simulated) check_filter(device, 20011, 2, 1024);
  });
  for (const int run : {1, 5}) {
    const DeviceOptions options{.tunables = {{"run", run}, {"runs", 3}, {"group_size", 6}}};
    check_filter(Device::open("check:32", options), 700, 2, 275);
  }
}

TEST_CASE("fir continues from a history, and a NaN reaches only as far as the taps") {
  for_each_device([](const Device& device) {
    using Samples = std::vector<double>;
    const auto taps = device.buffer(Samples{1, 10, 100});
    const auto x = device.buffer(Samples{1, 2, NAN, 4, 5, 6});
    const auto y = device.buffer<double>(6);
    fir(device.queue(), y, x, taps, device.buffer(Samples{NAN, 8, 9}));
    const Samples got = y.read();
    CHECK(Samples{got[0], got[1], got[5]} == Samples{891, 912, 456});
    CHECK(std::ranges::count_if(got, [](double sample) { return std::isnan(sample); }) == 3);
    fir(device.queue(), y, x, taps, device.buffer(Samples{9}));
    CHECK(y.read()[0] == 91);
  });
}

TEST_CASE("a stream of random chunks gives what one fir gives") {
  for_each_device([](const Device& device) {
    std::mt19937 random(5);
    const int width = 150;
    const std::vector<float> x = small_numbers(2 * width, random);
    const std::vector<float> taps = small_numbers(21, random);
    const auto in = device.buffer(x).as_2d(width, 2);
    FirStream<float> stream(device, device.buffer(taps), 2);
    for (int signal = 0; signal < 2; ++signal) {
      const auto out = device.buffer<float>(2 * width).as_2d(width, 2);
      for (int first = 0, turn = 0; first < width; ++turn) {
        const int count = turn == 2 ? 0 : std::min<int>(random() % 35, width - first);
        stream.enqueue(device.queue(), out.block(first, 0, {count, 2}),
                       in.block(first, 0, {count, 2}));
        first += count;
      }
      CHECK(out.read() == filtered(x, width, taps));
      stream.reset();
    }
  });
}

TEST_CASE("fir refuses views that do not fit") {
  const Device& device = devices().front();
  const Queue& queue = device.queue();
  const auto x = device.buffer<float>(6);
  const auto y = device.buffer<float>(6);
  const auto taps = device.buffer<float>(2);
  check_mentions(usage_error([&] { fir(queue, y.slice(0, 5), x, taps); }), "y has 1 row of 5");
  check_mentions(usage_error([&] { fir(queue, y, x, {}); }), "needs a tap");
  check_mentions(usage_error([&] { fir(queue, x, x, taps); }), "overlap");
  check_mentions(
      usage_error([&] { fir(queue, y.as_2d(3, 2), x.as_2d(3, 2), taps, taps.as_2d(2, 1)); }),
      "the history has 1 row of 2");
  check_mentions(usage_error([&] { FirStream<float>(device, taps, 2).enqueue(queue, y, x); }),
                 "made for 2");
}

}  // namespace
}  // namespace crosslane::testing::fir_tests
