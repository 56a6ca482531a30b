// Kernels that look like those for which a rewrite is meant, and are not.

#include <doctest/doctest.h>
#include <crosslane/crosslane.hpp>

#include <numeric>

#include "tests/support/devices.hpp"

namespace rewrite_tests {
namespace {

namespace xl = crosslane;

using Corner = void(xl::Out<int> out, xl::In<int> in, xl::Index large);

std::vector<int> result_of(const xl::Kernel<Corner>& kernel, const xl::Device& device) {
  constexpr int items = 203;
  std::vector<int> numbers(2 * std::size_t{items});
  std::iota(numbers.begin(), numbers.end(), 1);
  const auto out = device.buffer(std::vector<int>(numbers.size()));
  device.launch(kernel, items, out, device.buffer(numbers), (std::int64_t{1} << 32) - 100);
  return out.read();
}

void check_as_written(Corner* function) {
  const xl::Kernel<Corner> kernel{"corner", function};
  const std::vector<int> expected = result_of(kernel, xl::Device::open("check:lenient"));
  xl::testing::for_each_device(
      {.tunables = {{"items_x", 4}, {"loop_turns", 4}}},
      [&](const xl::Device& device) { CHECK(result_of(kernel, device) == expected); });
}

TEST_CASE("rewrites: a window that needs no test, before a branch of the kernel's own") {
  check_as_written([](xl::Out<int> out, xl::In<int> in, xl::Index /*large*/) {
    xl::Var sum = 0;
    for (auto k : xl::range(xl::item(), xl::item() + 40)) sum += in[k];
    xl::if_(sum > 900, [&] { out[xl::item()] = sum; });
  });
}

TEST_CASE("rewrites: an interior that is narrower than any tile") {
  check_as_written([](xl::Out<int> out, xl::In<int> in, xl::Index /*large*/) {
    out[xl::item()] = in[xl::min(xl::item(), 2)];
    xl::if_(xl::item() < 3, [&] { out[xl::item()] = 3 * in[xl::item()]; });
  });
}

TEST_CASE("rewrites: loops that are empty because a bound wraps around, or lies before the other") {
  check_as_written([](xl::Out<int> out, xl::In<int> in, xl::Index /*large*/) {
    const auto own = xl::cast<std::uint32_t>(xl::item());
    xl::Var sum = 0;
    for (auto k : xl::range(own - 2U, own + 3U)) sum += in[k];
    for (auto k : xl::range(own + 1U, own)) sum += in[k];
    out[own] = sum;
  });
}

TEST_CASE("rewrites: a turn that a test keeps from leaving an array") {
  check_as_written([](xl::Out<int> out, xl::In<int> in, xl::Index large) {
    const xl::Private<int> own(4);
    for (auto k : xl::range(4)) own[k] = in[xl::item() + k];
    xl::Var sum = 0;
    for (auto k : xl::range(-1, 8))
      xl::if_((k > (large >> 40) - 1) & (k < (large >> 40) + 4), [&] { sum += own[k]; });
    out[xl::item()] = sum;
  });
}

TEST_CASE("rewrites: a remainder of more than 32 bits") {
  check_as_written([](xl::Out<int> out, xl::In<int> /*in*/, xl::Index large) {
    out[xl::item()] = xl::cast<int>((xl::item() + large) % (std::int64_t{1} << 32) >> 8);
  });
}

}  // namespace
}  // namespace rewrite_tests
