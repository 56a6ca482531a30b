// A launch that is certain to leave its memory is refused, and no other.

#include <algorithm>
#include <random>

#include "tests/conformance/common.hpp"
#include "tests/support/errors.hpp"

namespace conformance {
namespace {

using xl::testing::check_mentions;
using xl::testing::usage_error;

constexpr const char* accepted = "nothing was thrown";

TEST_CASE("bounds: one item too many is refused, at any launch, with the line") {
  const xl::Location line = xl::Location::current();
  const xl::Kernel fill("fill", [](xl::Out<int> y) { y[xl::item()] = 1; });
  for_each_device([&](const xl::Device& device) {
    const auto memory = device.buffer(std::vector<int>(1001));
    const auto y = memory.slice(0, 1000);
    for (int round = 0; round < 2; ++round) {
      device.launch(fill, 1000, y);
      const std::string error = usage_error([&] { device.launch(fill, 1001, y); });
      check_mentions(error, line.file_name() + (":" + std::to_string(line.line() + 1)));
      check_mentions(error, "1000");
    }
    CHECK_EQ(memory.read().back(), 0);
  });
}

TEST_CASE("bounds: an affine index is refused exactly where an item leaves the view") {
  using IntValue = xl::Value<int>;
  const xl::Kernel gather("affine", [](xl::Out<int, 2> out, xl::In<xl::Vec<int, 2>> in, IntValue a,
                                       IntValue b, IntValue c) {
    const auto x = xl::cast<int>(xl::item(0));
    out(x, xl::item(1)) = in[a * x + b * xl::item(1) + c].y;
  });
  for_each_device([&](const xl::Device& device) {
    const auto in = device.buffer(std::vector<xl::Vec<int, 2>>(40));
    const auto out = device.buffer<int>(36).as_2d(6, 6);
    std::mt19937 random(5);
    const auto between = [&](int low, int high) {
      return std::uniform_int_distribution(low, high)(random);
    };
    for (int trial = 0; trial < 200; ++trial) {
      const std::array n{between(1, 7), between(1, 7), between(-4, 4), between(-4, 4),
                         between(-2, 42)};
      const auto [width, height, a, b, c] = n;
      bool leaves = width > 6 || height > 6;
      for (int k = 0; k < width * height; ++k)
        leaves = leaves || static_cast<unsigned>(a * (k % width) + b * (k / width) + c) >= 40;
      // Only an interpreter tells a row's end from the next row's start.
      if (width > 6 && height < 6) continue;
      const std::string error =
          usage_error([&] { device.launch(gather, {n[0], n[1]}, out, in, n[2], n[3], n[4]); });
      INFO("trial ", trial, ": ", error);
      CHECK_EQ(error.find(accepted) == std::string::npos, leaves);
    }
  });
}

/// With 100 elements in `y` and `good` items the kernel stays inside; with `bad` items it does not.
template <class Body>
void check_limit(std::int64_t good, std::int64_t bad, Body body) {
  const xl::Kernel kernel("limit", body);
  for_each_device([&](const xl::Device& device) {
    const auto y = device.buffer(std::vector<int>(100));
    check_mentions(usage_error([&] { device.launch(kernel, good, y); }), accepted);
    check_mentions(usage_error([&] { device.launch(kernel, bad, y); }), "out of bounds");
  });
}

TEST_CASE("bounds: guards, early returns, loops and groups") {
  using Cells = xl::InOut<int>;
  check_limit(101, 102, [](Cells y) { xl::if_(xl::item() > 0, [&] { y[xl::item() - 1] = 1; }); });
  check_limit(101, 102, [](Cells y) {
    xl::if_(xl::item() == xl::extent() - 1, [] { xl::return_(); });
    xl::if_(xl::item() == 0, [&] { y[xl::extent() - 2] = 1; });
  });
  check_limit(25, 26, [](Cells y) {
    for (auto k : xl::range(3, -1, -1)) y[4 * xl::item() + k] = 1;
  });
  check_limit(14, 15, [](Cells y) {
    xl::Var first = 7 * xl::item();
    for (auto k : xl::range(0, 8, 3)) xl::Atomic(y[first + k]).add(1);
  });
  check_limit(96, 97, [](Cells y) {
    const xl::Group group(32);
    y[xl::item()] = 1;
  });
  check_limit(4, 5, [](Cells y) {
    const xl::Private<int> mine(4);
    mine[xl::item()] = 1;
    y[xl::item()] = mine[xl::item()];
  });
}

TEST_CASE("bounds: what data or a jump may keep inside is not refused") {
  const xl::Kernel kernel("unknown", [](xl::Out<int> y, xl::In<int> limit) {
    const auto i = xl::item();
    xl::if_(i < limit[0], [&] { y[i] = 1; });
    for (auto k : xl::range(1000)) {
      xl::if_((k > 0) | (i > 0), [] { xl::break_(); });
      y[k + i] = 2;
    }
    for (auto k : xl::range(i, i)) y[k] = 3;
    for ([[maybe_unused]] auto k : xl::range(2)) xl::if_(i >= limit[0], [] { xl::return_(); });
    y[i] = 4;
  });
  for_each_device([&](const xl::Device& device) {
    const auto y = device.buffer<int>(3);
    device.launch(kernel, 50, y, device.buffer(std::vector{3}));
    CHECK_SAME(y.read(), std::vector{4, 4, 4});
  });
}

TEST_CASE("bounds: a loop whose step is not positive, or whose counter would wrap, is refused") {
  using ByteValue = xl::Value<std::int8_t>;
  const xl::Kernel kernel("turns",
                          [](xl::Out<int> y, ByteValue begin, ByteValue end, ByteValue step) {
                            xl::Var turns = 0;
                            for ([[maybe_unused]] auto k : xl::range(begin, end, step)) turns += 1;
                            y[0] = turns;
                          });
  for_each_device([&](const xl::Device& device) {
    const auto y = device.buffer<int>(1);
    const auto error_with = [&](int begin, int end, int step) {
      return usage_error([&] { device.launch(kernel, 1, y, begin, end, step); });
    };
    check_mentions(error_with(9, -1, -1), "must be positive");
    check_mentions(error_with(0, 5, 0), "must be positive");
    check_mentions(error_with(0, 127, 2), "counter to 128");
    check_mentions(error_with(5, 5, 0), accepted);
    check_mentions(error_with(-127, 127, 2), accepted);
    CHECK_EQ(y.read()[0], 127);
  });
}

TEST_CASE("bounds: a launch that is wider than a block is refused") {
  const xl::Kernel fill("fill_block", [](xl::Out<int, 2> m) { m(xl::item(0), xl::item(1)) = 1; });
  for_each_device([&](const xl::Device& device) {
    if (device.info().id.ends_with(":lowered")) return;  // It knows only where a view ends.
    const auto block = device.buffer<int>(64).as_2d(8, 8).block(0, 0, {4, 4});
    CHECK_THROWS_AS(device.launch(fill, {5, 2}, block), xl::UsageError);
  });
}

TEST_CASE("bounds: boxes of one buffer overlap exactly where they share an element") {
  constexpr int size = 120;
  const xl::Kernel pair("pair", [](xl::Out<int, 3> /*to*/, xl::In<int, 3> /*from*/) {});
  for_each_device([&](const xl::Device& device) {
    const std::vector<int> numbers = counting<int>(size);
    const auto memory = device.buffer(numbers);
    std::mt19937 random(7);
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    for (int trial = 0; trial < 300; ++trial) {
      const xl::Extent shape{1 + below(3), 1 + below(3), 1 + below(2)};
      const auto box = [&](bool usual_pitches) {
        const int row = usual_pitches ? 6 : 3 + below(5);
        return memory.slice(below(40), 70)
            .as_3d(shape, row, usual_pitches ? 26 : 3 * row + below(9));
      };
      memory.write(numbers);
      const auto to = box(trial % 2 == 0);
      const auto from = box(trial % 4 != 3);
      const std::vector<int> sent = from.read();
      const std::vector<int> replaced = to.read();
      INFO("trial ", trial);
      if (std::ranges::find_first_of(sent, replaced) != sent.end()) {
        check_mentions(usage_error([&] { device.launch(pair, 0, to, from); }), "overlap");
        continue;
      }
      device.launch(pair, 0, to, from);
      device.queue().copy(to, from);
      CHECK_SAME(to.read(), sent);
    }
  });
}

}  // namespace
}  // namespace conformance
