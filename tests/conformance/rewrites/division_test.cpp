// Where a loop's divisions are refined from estimates, they must keep the bits of the device's own.

#include <doctest/doctest.h>
#include <crosslane/crosslane.hpp>

#include <cmath>
#include <limits>

#include "tests/conformance/rewrites/dice.hpp"
#include "tests/support/devices.hpp"

namespace rewrite_tests {
namespace {

namespace xl = crosslane;

/// Each item has a divisor of its own, from `first` on in the order of their bits.
void divide_all(xl::Out<std::uint32_t> hashes, xl::In<float> numbers,
                xl::Value<std::uint32_t> first) {
  const auto own = xl::bit_cast<float>(first + xl::cast<std::uint32_t>(xl::item()));
  xl::Var hash = 0U;
  const auto mix = [&](const xl::Value<float>& x) {
    hash = hash * 31U + xl::select(xl::isnan(x), 1U, xl::bit_cast<std::uint32_t>(x));
  };
  for (auto k : xl::range(numbers.size())) {
    mix(numbers[k] / own);
    mix(own / xl::max(numbers[k], 0.5f));
    mix(1 / xl::sqrt(xl::select(k % 2 == 0, own, xl::abs(numbers[k]))));
    mix(xl::sqrt(own) / 3);
    mix(xl::sqrt(own));
  }
  hashes[xl::item()] = hash;
}

/// Ordinary ones first, so that whole runs of turns go without a second try.
std::vector<float> numerators(Dice& dice) {
  using Limits = std::numeric_limits<float>;
  std::vector<float> numbers(64);
  for (float& number : numbers)
    number =
        std::ldexp(static_cast<float>(dice.between(-(1 << 24), 1 << 24)), dice.between(-60, 20));
  for (const float odd : {0.0f, -0.0f, Limits::denorm_min(), Limits::min(), 0x1p-61f, 0x1p61f,
                          -Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    numbers.push_back(odd);
    numbers.insert(numbers.end(), 7, 1.5f);
  }
  return numbers;
}

TEST_CASE("rewrites: division and roots keep their bits when turns run as one") {
  const xl::Kernel together{"together", divide_all};
  const xl::Kernel apart{"apart", divide_all};
  const xl::DeviceOptions options{
      .tunables = {{"together.loop_turns", 4}, {"apart.loop_turns", 1}}};
  xl::testing::for_each_device(options, [&](const xl::Device& device) {
    // On a GPU, every divisor of two exponents.
    const std::int64_t items = device.info().kind == xl::DeviceKind::gpu ? 1 << 24 : 64;
    const auto got = device.buffer<std::uint32_t>(items);
    const auto expected = device.buffer<std::uint32_t>(items);
    Dice dice(1);
    for (const std::uint32_t exponent : {0U, 26U, 66U, 126U, 186U, 254U, 256U + 127U}) {
      INFO("from the exponent ", exponent);
      const auto numbers = device.buffer(numerators(dice));
      device.launch(together, items, got, numbers, exponent << 23U);
      device.launch(apart, items, expected, numbers, exponent << 23U);
      CHECK((got.read() == expected.read()));
    }
  });
}

}  // namespace
}  // namespace rewrite_tests
