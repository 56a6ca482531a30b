// The shapes of launches, and what does and does not compile a kernel anew.

#include <algorithm>

#include "tests/conformance/common.hpp"
#include "tests/support/software_vulkan.hpp"

namespace conformance {
namespace {

[[maybe_unused]] const bool on_every_device = xl::testing::include_software_vulkan();

using Cube = xl::InOut<std::int64_t, 3>;

std::int64_t volume(xl::Extent extent) { return extent.x * extent.y * extent.z; }

/// Adds each position's own number, counted from 1, so that a second visit shows.
void mark_position(const Cube& out) {
  const auto x = xl::item(0);
  const auto y = xl::item(1);
  const auto z = xl::item(2);
  out(x, y, z) += 1 + x + xl::extent(0) * (y + xl::extent(1) * z);
}

void check_each_position_once(const xl::Device& device, const xl::Kernel<void(Cube)>& kernel,
                              xl::Extent extent) {
  INFO("extent: ", extent.x, " x ", extent.y, " x ", extent.z);
  constexpr int guard = 64;
  const auto out = device.buffer(std::vector<std::int64_t>(volume(extent) + guard));
  device.launch(kernel, extent, out.as_3d(extent));
  auto expected = counting<std::int64_t>(volume(extent), 1);
  expected.resize(volume(extent) + guard);
  CHECK_SAME(out.read(), expected);
}

TEST_CASE("launch: an item kernel visits each position once") {
  const xl::Kernel kernel("positions", [](Cube out) { mark_position(out); });
  const std::vector<xl::Extent> extents{0,       {5, 0},    {5, 3, 0}, 1,       3,
                                        31,      257,       20'011,    {17, 9}, {1, 300},
                                        {64, 4}, {7, 5, 3}, {1, 1, 9}};
  for_each_device([&](const xl::Device& device) {
    for (const xl::Extent extent : extents) check_each_position_once(device, kernel, extent);
  });
}

TEST_CASE("launch: y and z may be above the 65,535 of a GPU's grid") {
  // Tiny groups, as the interpreter runs the idle items too.
  const xl::DeviceOptions options{.tunables = {{"group_size", 1}}};
  const xl::Kernel items("tall_items", [](Cube out) { mark_position(out); });
  const xl::Kernel groups("tall_groups", [](Cube out) {
    const xl::Group group(1);
    mark_position(out);
  });
  for_each_device(options, [&](const xl::Device& device) {
    check_each_position_once(device, items, {1, 65'537});
    check_each_position_once(device, groups, {1, 1, 65'537});
  });
}

TEST_CASE("launch: groups cover an extent, in three dimensions") {
  const xl::Kernel kernel("tiles", [](Cube out) {
    const xl::Group group({4, 1, 2});
    xl::Value<bool> inside = group.item() == group.item(0) + 4 * group.item(2);
    const std::array size{4, 1, 2};
    for (int d = 0; d < 3; ++d) {
      inside &= xl::item(d) < xl::extent(d);
      inside &= xl::item(d) == group.index(d) * size[d] + group.item(d);
      inside &= group.count(d) == (xl::extent(d) + size[d] - 1) / size[d];
    }
    xl::if_(inside, [&] { mark_position(out); });
  });
  const std::vector<xl::Extent> extents{0, {3, 0}, 1, {9, 3, 5}, {8, 2, 4}};
  for_each_device([&](const xl::Device& device) {
    for (const xl::Extent extent : extents) check_each_position_once(device, kernel, extent);
  });
}

TEST_CASE("launch: a group may cover more than its items, and launches may count groups") {
  const xl::Kernel kernel("covers", [](xl::InOut<std::int64_t> out) {
    const xl::Group group({3, 2}, xl::Covers{10, 4});
    xl::if_((xl::item(0) == 0) & (xl::item(1) == 0), [&] {
      for (int d = 0; d < 2; ++d) {
        out[d] = group.count(d);
        out[2 + d] = xl::extent(d);
      }
    });
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer(std::vector<std::int64_t>(4));
    device.launch(kernel, xl::Groups{0}, out);
    CHECK_SAME(out.read(), std::vector<std::int64_t>(4));
    device.launch(kernel, {21, 4}, out);
    CHECK_SAME(out.read(), std::vector<std::int64_t>{3, 1, 21, 4});
    device.launch(kernel, xl::Groups{2, 5}, out);
    CHECK_SAME(out.read(), std::vector<std::int64_t>{2, 5, 20, 20});
  });
}

TEST_CASE("launch: positions do not wrap at 32 bits") {
  const xl::Kernel kernel("last_items", [](xl::Out<std::int64_t> out) {
    out.store_if(xl::item() - (xl::extent() - out.size()), xl::item());
  });
  for_each_device([&](const xl::Device& device) {
    const std::int64_t count = device.info().simulated ? 1001 : 4'294'967'301;
    const auto out = device.buffer(std::vector<std::int64_t>(9));
    device.launch(kernel, count, out);
    CHECK_SAME(out.read(), counting<std::int64_t>(9, count - 9));
  });
}

TEST_CASE("launch: a kernel may have no parameters, or do nothing with them") {
  const xl::Kernel empty("empty", [] {});
  // The name is a user's text: it need not be an identifier, nor close a comment.
  const xl::Kernel idle{"1 */ \"idle\"\n#error é\\",
                        [](xl::InOut<int>, xl::In<float>, xl::Value<int>) {}};
  for_each_device([&](const xl::Device& device) {
    const auto data = device.buffer(counting<int>(5));
    device.launch(empty, 5);
    device.launch(idle, 5, data, device.buffer<float>(0), 1);
    CHECK_SAME(data.read(), counting<int>(5));
  });
}

TEST_CASE("launch: a new size or coefficient compiles nothing, and a new Fixed value does") {
  int traces = 0;
  const xl::Kernel kernel("power",
                          [&](xl::InOut<int> x, xl::Fixed<int> exponent, xl::Value<int> a) {
                            ++traces;
                            for (int k = 0; k < exponent; ++k) x[xl::item()] *= a;
                          },
                          {.trace_once = true});
  for_each_device({}, [&](const xl::Device& device) {
    traces = 0;
    const auto power = [&](int count, int exponent, int a) {
      const auto x = device.buffer(std::vector<int>(count, 1));
      device.launch(kernel, count, x, exponent, a);
      return x.read().back();
    };
    CHECK_EQ(power(1000, 2, 3), 9);
    const double seconds = device.compile_seconds();
    CHECK_GT(seconds, 0);
    CHECK_EQ(power(4097, 2, 5), 25);
    CHECK_EQ(power(3, 2, 7), 49);
    CHECK_EQ(device.compiled_kernels().size(), 1);
    CHECK_EQ(device.compile_seconds(), seconds);

    CHECK_EQ(power(1000, 3, 3), 27);
    CHECK_EQ(power(1000, 2, 4), 16);
    CHECK_EQ(device.compiled_kernels().size(), 2);
    CHECK_EQ(traces, 2);
  });
}

TEST_CASE("launch: tunables and traits reach the kernel") {
  const xl::Kernel kernel("tuned", [](xl::Out<int, 2> out) {
    const std::array seen{xl::tunable("mine", 1), xl::tunable("everyones", 2),
                          xl::tunable("anothers", 3), xl::traits().subgroup_width};
    for (int k = 0; k < 4; ++k) out(k, xl::item()) = seen[k];
  });
  const xl::DeviceOptions options{.tunables = {{"tuned.mine", 10},
                                               {"mine", 11},
                                               {"everyones", 20},
                                               {"other.anothers", 30},
                                               {"group_size", 32}}};
  for_each_device(options, [&](const xl::Device& device) {
    const std::array expected{10, 20, 3, device.traits().subgroup_width};
    const auto out = device.buffer<int>(4 * 77);
    device.launch(kernel, 77, out.as_2d(4, 77));
    CHECK_SAME(out.read(), tabulate<int>(4 * 77, [&](auto i) { return expected[i % 4]; }));

    const xl::CompiledKernel compiled = device.compiled_kernels().at(0);
    CHECK_EQ(compiled.name, "tuned");
    CHECK(std::ranges::any_of(compiled.tunables, [](const xl::Tunable& tunable) {
      return tunable.name.ends_with("mine") && tunable.value == 10;
    }));
  });
}

}  // namespace
}  // namespace conformance
