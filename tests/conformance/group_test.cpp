// Shared memory, barriers, subgroups, and the reductions and scans of a group.

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

TEST_CASE("groups: barriers in loops and uniform branches, with values that cross them") {
  constexpr int size = 37;
  const xl::Kernel kernel("rotate", [](xl::InOut<int> x, xl::In<int> turns) {
    const xl::Group group(size);
    const xl::Shared<int> ring(size);
    const xl::Private<int> kept(2);
    const auto me = group.item();
    const xl::Value<int> original = x[xl::item()];
    kept[me % 2] = 1000 * me;
    xl::Var value = original;
    const auto rotate = [&] {
      ring[me] = value;
      group.barrier();
      value = ring[(me + 1) % size];
      group.barrier();
    };
    xl::if_(turns[group.index()] < 0, [] { xl::return_(); });
    for (auto turn : xl::range(turns[group.index()])) {
      xl::if_(turn == 1, [] { xl::continue_(); });
      xl::if_(turn == 5, [] { xl::break_(); });
      xl::if_(group.index() % 2 == 0, rotate).else_([&] {
        rotate();
        rotate();
      });
    }
    xl::if_(me == 3, [] { xl::return_(); });
    x[xl::item()] = value + kept[me % 2] - 2 * original;
  });
  const std::vector<int> turns{0, 1, 3, -1, 4, 9};
  const std::vector<int> rotations{0, 2, 2, 0, 3, 8};
  const auto expected = tabulate<int>(6 * size, [&](int i) {
    const int me = i % size;
    if (turns[i / size] < 0 || me == 3) return i;
    return i - me + (me + rotations[i / size]) % size + 1000 * me - 2 * i;
  });
  for_each_device([&](const xl::Device& device) {
    const auto x = device.buffer(counting<int>(6 * size));
    device.launch(kernel, xl::Groups{6}, x, device.buffer(turns));
    CHECK_SAME(x.read(), expected);
  });
}

TEST_CASE("groups: items keep their own paths at the end of a uniform branch with a barrier") {
  constexpr int size = 16;
  const xl::Kernel kernel("paths", [](xl::InOut<int> x, xl::In<int> flags) {
    const xl::Group group(size);
    const auto mine = xl::item();
    xl::if_(flags[0] != 0, [&] {
      group.barrier();
      xl::if_(group.item() % 2 == 1, [&] { x[mine] += 100; });
    });
    xl::if_(flags[1] != 0, [&] { x[mine] *= 2; });
    group.barrier();
    x[mine] += 1;
  });
  for_each_device([&](const xl::Device& device) {
    for (const int first : {0, 1}) {
      for (const int second : {0, 1}) {
        const auto x = device.buffer(counting<int>(size));
        device.launch(kernel, xl::Groups{1}, x, device.buffer(std::vector{first, second}));
        CHECK_SAME(x.read(), tabulate<int>(size, [&](int i) {
                     return (i + i % 2 * first * 100) * (1 + second) + 1;
                   }));
      }
    }
  });
}

TEST_CASE("groups: a tile is transposed through shared memory") {
  const xl::Kernel kernel("transpose", [](xl::Out<float, 2> to, xl::In<float, 2> from) {
    const xl::Group group({8, 8});
    const xl::Shared<float> tile(8 * 9);
    const auto x = group.item(0);
    const auto y = group.item(1);
    xl::if_(xl::item(1) < from.height(),
            [&] { tile[9 * y + x] = from.row(xl::item(1)).load_or(xl::item(0), 0); });
    group.barrier();
    const auto row = 8 * group.index(0) + y;
    const auto column = 8 * group.index(1) + x;
    xl::if_((row < to.height()) & (column < to.width()),
            [&] { to(column, row) = tile[9 * x + y]; });
  });
  for_each_device([&](const xl::Device& device) {
    const auto to = device.buffer<float>(19 * 11);
    device.launch(kernel, {19, 11}, to.as_2d(11, 19),
                  device.buffer(counting<float>(19 * 11)).as_2d(19, 11));
    CHECK_SAME(to.read(), tabulate<float>(19 * 11, [](auto i) { return i % 11 * 19 + i / 11; }));
  });
}

TEST_CASE("groups: the largest group and all the shared memory of the traits can be used") {
  const xl::Kernel kernel("largest", [](xl::Out<int> out, xl::Fixed<int> count) {
    const xl::Group group(xl::traits().max_group_size);
    const xl::Shared<int> shared(count);
    for (auto k : xl::range(group.item(), *count, group.size())) shared[k] = k;
    group.barrier();
    out[xl::item()] = shared[*count - 1 - group.item()];
  });
  for_each_device([&](const xl::Device& device) {
    const int size = device.traits().max_group_size;
    const auto count = static_cast<int>(device.traits().max_shared_bytes / 4);
    const auto out = device.buffer<int>(2 * size);
    device.launch(kernel, xl::Groups{2}, out, count);
    CHECK_SAME(out.read(), tabulate<int>(2 * size, [&](auto i) { return count - 1 - i % size; }));
  });
}

TEST_CASE("groups: a barrier shows writes to a buffer too") {
  const xl::Kernel kernel("mirror", [](xl::InOut<int> scratch, xl::Out<int> out) {
    const xl::Group group(96);
    scratch[xl::item()] = xl::cast<int>(xl::item());
    group.barrier();
    out[xl::item()] = scratch[96 * group.index() + 95 - group.item()];
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(288);
    device.launch(kernel, 288, device.buffer(std::vector<int>(288)), out);
    CHECK_SAME(out.read(), tabulate<int>(288, [](auto i) { return i / 96 * 96 + 95 - i % 96; }));
  });
}

std::int64_t subgroup_result(int row, std::int64_t i, int width) {
  const std::int64_t lane = i % width;
  const std::int64_t first = i - lane;
  std::uint64_t votes = 0;
  for (int k = 0; k < width; ++k) votes |= std::uint64_t{(first + k) % 3 == 0} << k;
  const std::array<std::int64_t, 9> rows{lane,
                                         i % 128 / width,
                                         (first + (lane + 1) % width) * 0x1'0000'0001,
                                         static_cast<std::int8_t>(first + width - 1),
                                         (i ^ 1) % 3 == 0,
                                         3 * (first + (lane ^ 5) % width),
                                         static_cast<std::int64_t>(votes),
                                         width * first + width * (width - 1) / 2,
                                         first + (lane + 3) % width};
  return rows[row];
}

TEST_CASE("groups: shuffle, ballot and reduce within a subgroup") {
  const xl::Kernel kernel("subgroups", [](xl::Out<std::int64_t, 2> out, xl::Value<int> turns) {
    const xl::Group group({32, 4});
    const xl::Subgroup subgroup = group.subgroup();
    const auto i = 128 * group.index() + group.item();
    const auto lane = subgroup.lane();
    const xl::Value<xl::Vec<float, 2>> pair(xl::cast<float>(i), xl::cast<float>(2 * i));
    const auto crossed = subgroup.shuffle(pair, lane ^ 5);
    out(i, 0) = lane;
    out(i, 1) = subgroup.index();
    out(i, 2) = subgroup.shuffle(i * 0x1'0000'0001, lane + 1);
    out(i, 3) = subgroup.shuffle(xl::cast<std::int8_t>(i), -1);
    out(i, 4) = xl::cast<int>(subgroup.shuffle(i % 3 == 0, lane ^ 1));
    out(i, 5) = xl::cast<int>(crossed.x + crossed.y);
    out(i, 6) = xl::cast<std::int64_t>(subgroup.ballot(i % 3 == 0));
    out(i, 7) = subgroup.reduce(i, std::plus<>{});
    xl::Var passed = i;
    for ([[maybe_unused]] auto turn : xl::range(turns)) passed = subgroup.shuffle(passed, lane + 1);
    out(i, 8) = passed;
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<std::int64_t>(9 * 256);
    device.launch(kernel, xl::Groups{2}, out.as_2d(256, 9), 3);
    for (int row = 0; row < 9; ++row) {
      INFO("row: ", row);
      CHECK_SAME(out.slice(256 * row, 256).read(), tabulate<std::int64_t>(256, [&](auto i) {
                   return subgroup_result(row, i, device.traits().subgroup_width);
                 }));
    }
  });
}

TEST_CASE("groups: sums and scans of n ones assume no number of lanes") {
  const xl::Kernel kernel("ones", [](xl::Out<int, 2> out, xl::In<int> ones, xl::Fixed<int> size) {
    const xl::Group group(*size);
    const auto i = group.item();
    const auto one = ones.load_or(i, 0);
    out.row(0).store_if(i, group.reduce(one, std::plus<>{}));
    out.row(1).store_if(i, group.inclusive_scan(one, std::plus<>{}));
    out.row(2).store_if(i, group.exclusive_scan(one, 0, std::plus<>{}));
  });
  for_each_device([&](const xl::Device& device) {
    for (const int n : {1, 31, 32, 33, 63, 64, 65, 129}) {
      // Where each size of group is a compilation, a few must do.
      const int fitted = device.info().simulated ? n : (n <= 33 ? 33 : 129);
      for (const int size : {fitted, 192}) {
        INFO("ones: ", n, ", group size: ", size);
        const auto out = device.buffer<int>(3 * n);
        device.launch(kernel, xl::Groups{1}, out.as_2d(n, 3), device.buffer(std::vector<int>(n, 1)),
                      size);
        CHECK_SAME(out.slice(0, n).read(), std::vector<int>(n, n));
        CHECK_SAME(out.slice(n, n).read(), counting<int>(n, 1));
        CHECK_SAME(out.slice(2 * n, n).read(), counting<int>(n, 0));
      }
    }
  });
}

TEST_CASE("groups: a scan keeps the order of its operands") {
  // x -> m.x * x + m.y: such maps compose associatively, but do not commute.
  using Map = xl::Vec<std::uint32_t, 2>;
  const xl::Kernel kernel("compose", [](xl::InOut<Map> maps) {
    const xl::Group group(21);
    maps[xl::item()] = group.inclusive_scan(maps[xl::item()], [](const auto& a, const auto& b) {
      return xl::Value<Map>(a.x * b.x, a.y * b.x + b.y);
    });
  });
  const auto maps = tabulate<Map>(21, [](std::uint32_t i) { return Map{2 * i + 3, i}; });
  auto expected = maps;
  for (int i = 1; i < 21; ++i) {
    expected[i] = {expected[i - 1].x * maps[i].x, expected[i - 1].y * maps[i].x + maps[i].y};
  }
  for_each_device([&](const xl::Device& device) {
    const auto buffer = device.buffer(maps);
    device.launch(kernel, 21, buffer);
    CHECK_SAME(buffer.read(), expected);
  });
}

TEST_CASE("groups: a NaN wins a reduction wherever it stands") {
  using Bounds = xl::Vec<float, 2>;
  const xl::Kernel kernel("bounds", [](xl::Out<Bounds> out, xl::In<float, 2> in) {
    const xl::Group group(64);
    for (auto row : xl::range(in.height())) {
      const auto x = in(group.item() % 4, row);
      const auto bounds = group.reduce(xl::Value<Bounds>(x, x), [](const auto& a, const auto& b) {
        return xl::Value<Bounds>(xl::min(a.x, b.x), xl::max(a.y, b.y));
      });
      xl::if_(group.item() == 7 * row, [&] { out[row] = bounds; });
    }
  });
  const std::array cycle{std::numeric_limits<float>::quiet_NaN(), 4.0F, -2.0F, 7.0F};
  auto rows = tabulate<float>(16, [&](auto i) { return cycle[(i + i / 4) % 4]; });
  rows.insert(rows.end(), {1, 4, -2, 7});
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<Bounds>(5);
    device.launch(kernel, xl::Groups{1}, out, device.buffer(rows).as_2d(4, 5));
    const auto bounds = out.read();
    for (int row = 0; row < 4; ++row)
      CHECK((std::isnan(bounds[row].x) && std::isnan(bounds[row].y)));
    CHECK(bounds[4] == Bounds{-2, 7});
  });
}

}  // namespace
}  // namespace conformance
