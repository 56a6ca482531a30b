#include <malloc.h>

#include "tests/core/common.hpp"
#include "tests/support/devices.hpp"

namespace core_tests {
namespace {

std::int64_t heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

TEST_CASE("endurance: launches leave no memory behind") {
  constexpr int launches = 5000;
  const xl::Kernel count("count", [](xl::InOut<int> n) { n[xl::item()] += 1; });
  xl::testing::for_each_device([&](const xl::Device& device) {
    if (device.info().simulated) return;
    const auto counter = device.buffer(std::vector{0});
    const auto growth_of_round = [&] {
      const std::int64_t before = heap_bytes();
      for (int i = 0; i < launches; ++i) device.launch(count, 1, counter);
      static_cast<void>(counter.read());
      return heap_bytes() - before;
    };
    // The first round compiles, and in any one a driver's pool may grow.
    const std::int64_t least = std::min({growth_of_round(), growth_of_round(), growth_of_round()});
    CHECK_LT(least, 8 * launches);
    CHECK_EQ(counter.read()[0], 3 * launches);
  });
}

}  // namespace
}  // namespace core_tests
