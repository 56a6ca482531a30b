// A rewritten kernel must leave what the interpreter leaves when it runs the kernel as written.
//
// CROSSLANE_TEST_SEED is the first seed and CROSSLANE_TEST_KERNELS the number of kernels.

#include "tests/conformance/rewrites/shapes.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "tests/support/devices.hpp"
#include "tests/support/seeds.hpp"

namespace rewrite_tests {
namespace {

namespace xl = crosslane;

const Outcome& as_written(std::uint64_t seed) {
  static const xl::Device interpreter = xl::Device::open("check:lenient");
  static std::pair<std::optional<std::uint64_t>, Outcome> last;
  if (last.first != seed) last = {seed, run_shape(seed, interpreter)};
  return last.second;
}

std::string difference(const Outcome& got, const Outcome& expected) {
  const auto [ours, theirs] = std::ranges::mismatch(got.numbers, expected.numbers);
  if (ours == got.numbers.end()) return {};
  std::string text = "number " + std::to_string(ours - got.numbers.begin()) + " is " +
                     std::to_string(*ours) + ", not " + std::to_string(*theirs);
  for (const std::string& rewrite : got.rewrites) text += "; " + rewrite;
  return text;
}

TEST_CASE("rewrites: generated plain kernels leave what they would as written") {
  std::vector<xl::Device> devices;
  xl::testing::for_each_device({.tunables = forced_choices()}, [&](const xl::Device& device) {
    if (!device.info().simulated || device.info().id.ends_with(":lowered"))
      devices.push_back(device);
  });
  std::map<std::string, int> made;
  for (const std::uint64_t seed : xl::testing::seeds(10)) {
    INFO("CROSSLANE_TEST_SEED=", seed);
    for (const xl::Device& device : devices) {
      INFO("on ", device.info().id);
      Outcome got;
      REQUIRE_NOTHROW(got = run_shape(seed, device));
      CHECK_EQ(difference(got, as_written(seed)), "");
      for (const std::string& rewrite : got.rewrites)
        ++made[device.info().id + ' ' + rewrite.substr(0, rewrite.find('='))];
    }
  }
  std::string counts;
  for (const auto& [rewrite, count] : made) counts += rewrite + ' ' + std::to_string(count) + '\n';
  MESSAGE("kernels that got each rewrite:\n", counts);
}

#ifdef __x86_64__
TEST_CASE(
    "rewrites: the generated kernels compile for CPUs with fewer instructions than this one") {
  for (const char* architecture : {"x86-64", "haswell"}) {
    const xl::Device device = xl::Device::for_target("openmp", architecture);
    for (const std::uint64_t seed : xl::testing::seeds(4)) CHECK_NOTHROW(run_shape(seed, device));
  }
}
#endif

TEST_CASE("rewrites: the generated kernels bring about each of them") {
  const auto count_for = [](const char* target, std::initializer_list<const char*> expected) {
    const xl::Device device = xl::Device::for_target(target, {}, {.tunables = forced_choices()});
    std::map<std::string, int> made;
    for (std::uint64_t seed = 1; seed <= 300; ++seed) {
      for (const std::string& rewrite : run_shape(seed, device).rewrites)
        ++made[rewrite.substr(0, rewrite.find('='))];
    }
    for (const std::string rewrite : expected)
      CHECK_MESSAGE(made[rewrite] >= 5, target, ": ", rewrite);
  };
  count_for("cuda", {"split_borders", "items_x", "items_y", "loop_turns", "staged_turns",
                     "private_atomics"});
  count_for("openmp",
            {"split_borders", "items_x", "items_y", "loop_turns", "private_atomics", "item_lanes"});
}

}  // namespace
}  // namespace rewrite_tests
