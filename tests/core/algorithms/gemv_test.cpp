#include <doctest/doctest.h>
#include <crosslane/algorithms/gemv.hpp>

#include <cmath>
#include <random>

#include "tests/support/devices.hpp"

namespace crosslane::testing {
namespace {

// Small whole numbers, so that every order of summation gives the same result.
std::vector<float> whole_numbers(std::size_t count, std::mt19937& random) {
  std::vector<float> numbers(count);
  for (float& number : numbers) number = static_cast<float>(random() % 15) - 7;
  return numbers;
}

TEST_CASE("gemv takes any shape and pitch") {
  for_each_device([](const Device& device) {
    std::mt19937 random(3);
    for (const auto [rows, columns, pitch] :
         {std::array{1, 1, 4}, std::array{7, 33, 35}, std::array{5, 4100, 4100},
          std::array{3, 16391, 16392}}) {
      CAPTURE(columns);
      const std::vector<float> a = whole_numbers(rows * pitch, random);
      const std::vector<float> x = whole_numbers(columns, random);
      std::vector<float> y = whole_numbers(rows, random);
      const auto result = device.buffer(y);
      gemv(device.queue(), 2, device.buffer(a).as_2d(columns, rows, pitch), device.buffer(x), -3,
           result);
      for (int r = 0; r < rows; ++r) {
        y[r] *= -3;
        for (int c = 0; c < columns; ++c) y[r] += 2 * a[r * pitch + c] * x[c];
      }
      CHECK(result.read() == y);
    }
  });
}

TEST_CASE("gemv does not read y where beta is zero") {
  for_each_device([](const Device& device) {
    const auto y = device.buffer(std::vector<float>{NAN, INFINITY});
    const auto a = device.buffer(std::vector<float>{1, 2, 3, 4, 5, 6}).as_2d(3, 2);
    gemv(device.queue(), 1, a, device.buffer(std::vector<float>{1, 10, 100}), 0, y);
    CHECK(y.read() == std::vector<float>{321, 654});
  });
}

TEST_CASE("gemv takes compressed rows, empty ones too") {
  for_each_device([](const Device& device) {
    const CsrView<float> a{device.buffer(std::vector<std::uint32_t>{0, 2, 2, 5}),
                           device.buffer(std::vector<std::uint32_t>{0, 3, 1, 2, 3}),
                           device.buffer(std::vector<float>{1, 2, 3, 4, 5}), 4};
    const auto y = device.buffer(std::vector<float>{1, 2, 3});
    gemv(device.queue(), 1, a, device.buffer(std::vector<float>{1, 10, 100, 1000}), 2, y);
    CHECK(y.read() == std::vector<float>{2003, 4, 5436});
  });
}

TEST_CASE("gemv refuses vectors that do not fit") {
  const Device& device = devices().front();
  const auto a = device.buffer<float>(6).as_2d(3, 2);
  CHECK_THROWS_WITH_AS(
      gemv(device.queue(), 1, a, device.buffer<float>(2), 0, device.buffer<float>(3)),
      doctest::Contains("2 rows and 3 columns"), UsageError);
}

}  // namespace
}  // namespace crosslane::testing
