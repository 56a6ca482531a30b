#include <doctest/doctest.h>
#include <crosslane/algorithms/random.hpp>

#include <algorithm>
#include <cmath>

#include "tests/support/devices.hpp"

namespace crosslane::testing::random_tests {

using Words = std::vector<std::uint32_t>;
using Long = std::uint64_t;

TEST_CASE("Philox gives the known answers of its authors") {
  const Kernel first_block{
      "first_block",
      [](const Out<std::uint32_t>& words, Value<Long> seed, Value<Long> stream, Value<Long> block) {
        const auto bits = Philox(seed, stream).bits(block + cast<Long>(item()));
        for (int k = 0; k < 4; ++k) words[4 * item() + k] = bits[k];
      }};
  for_each_device([&](const Device& device) {
    const auto words_of = [&](Long seed, Long stream, Long block) {
      const auto words = device.buffer<std::uint32_t>(4 * 35);
      device.launch(first_block, 35, words, seed, stream, block - 33);
      return words.slice(4 * 33, 4).read();
    };
    CHECK(words_of(0, 0, 0) == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    CHECK(words_of(~Long{0}, ~Long{0}, ~Long{0}) ==
          Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    CHECK(words_of(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88) ==
          Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
  });
}

/// The largest gap between the numbers' distribution and `cumulative`, times the root of their
/// count.
template <class Cumulative>
double kolmogorov_statistic(std::vector<float> numbers, Cumulative cumulative) {
  std::ranges::sort(numbers);
  const double count = numbers.size();
  double gap = 0;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double expected = cumulative(numbers[i]);
    gap = std::max({gap, expected - i / count, (i + 1) / count - expected});
  }
  return gap * std::sqrt(count);
}

TEST_CASE("Philox's uniform and normal numbers have their distributions") {
  const Kernel draw{"draw", [](const Out<float>& uniform, const Out<float>& normal) {
                      const auto flat = Philox(7).uniform<float>(item());
                      const auto bell = Philox(7, 1).normal<float>(item());
                      for (int k = 0; k < 4; ++k) {
                        uniform[4 * item() + k] = flat[k];
                        normal[4 * item() + k] = bell[k];
                      }
                    }};
  for_each_device([&](const Device& device) {
    const int blocks = device.info().simulated ? 301 : 20'001;
    const auto uniform = device.buffer<float>(4 * blocks);
    const auto normal = device.buffer<float>(4 * blocks);
    device.launch(draw, blocks, uniform, normal);
    // True samples exceed this once in a thousand seeds.
    constexpr double limit = 1.95;
    CHECK(kolmogorov_statistic(uniform.read(), [](double x) { return x; }) < limit);
    CHECK(kolmogorov_statistic(normal.read(), [](double x) {
            return std::erfc(-x / std::numbers::sqrt2) / 2;
          }) < limit);
  });
}

}  // namespace crosslane::testing::random_tests
