#include <crosslane/algorithms/reduce.hpp>

#include <random>

#include "tests/conformance/exact/common.hpp"

namespace exact_tests {
namespace {

TEST_CASE("exact: the order of a dot product depends on its length alone") {
  std::vector<float> values(20'012);
  std::mt19937 random(7);
  std::ranges::generate(values,
                        [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  check_same_bits<float>([&](const xl::Device& device) {
    xl::Dot<float> dot(device);
    const auto x = device.buffer(values);
    std::vector<float> sums;
    for (const int count : {3, 67, 1000, 20'011})
      sums.push_back(dot(x.slice(0, count), x.slice(1, count)));
    return bits_of(sums);
  });
}

TEST_CASE("exact: the order of sums over rows and columns depends on the shape alone") {
  std::vector<float> values(18'000);
  std::mt19937 random(8);
  std::ranges::generate(values,
                        [&] { return std::uniform_real_distribution<float>(-1, 1)(random); });
  check_same_bits<float>([&](const xl::Device& device) {
    xl::Sum<float> sum(device);
    const auto x = device.buffer(values);
    std::vector<float> sums;
    for (const auto& [width, height] : {std::pair{8200, 2}, {130, 70}, {20, 700}}) {
      const auto rows = x.as_2d(width, height, width + 3);
      const auto along = device.buffer<float>(width + height);
      sum.enqueue(device.queue(), along.slice(0, height), rows, xl::Axis::x);
      sum.enqueue(device.queue(), along.slice(height, width), rows, xl::Axis::y);
      std::ranges::copy(along.read(), std::back_inserter(sums));
      sums.push_back(sum(rows));
    }
    return bits_of(sums);
  });
}

}  // namespace
}  // namespace exact_tests
