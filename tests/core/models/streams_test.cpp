#include <crosslane/models/streams.hpp>
#include <crosslane/work_counts.hpp>

#include <numeric>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::shaped_streams {

using Ints = std::vector<int>;
using Pair = Vec<int, 2>;

Ints counted(std::int64_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

const StreamKernel mix{
    "mix", [](Value<int> a, const Value<int>& b, StreamOut<int>& total, Var<Pair>& tally) {
      total = a + 10 * b;
      tally += Value<Pair>(cast<int>(item(1)), cast<int>(item(2)));
    }};

const StreamKernel add{"add", [](Value<int> a, Value<int> b, StreamOut<int>& c) { c = a + b; }};

const StreamKernel pick{
    "pick", [](Value<int> index, In<int> table, StreamOut<int>& picked) { picked = table[index]; }};

const StreamReduction<int> total("total", 0, std::plus<>{});

TEST_CASE("a stream kernel has several inputs and outputs, and is one launch for any shape") {
  for_each_device([](const Device& device) {
    std::size_t kernels = 0;
    for (const Extent shape : {Extent{67, 5, 3}, Extent{83, 4, 3}}) {
      const Stream a(device, shape, counted(shape.x * shape.y * shape.z));
      const Stream row(device, counted(shape.x));
      const Stream<int> totals(device, shape);
      const Stream tally(device, shape, std::vector<Pair>(a.size(), {100, 200}));
      const WorkCounts before = work_counts(device);
      mix(a, row, totals, tally);
      CHECK(work_counts(device) - before == WorkCounts{.launches = 1});
      const Ints got = totals.read();
      const std::vector<Pair> pairs = tally.read();
      for (int i = 0; i < a.size(); ++i) {
        const int line = i / shape.x;
        REQUIRE(got[i] == i + 10 * (i % shape.x));
        REQUIRE((pairs[i].x == 100 + line % shape.y && pairs[i].y == 200 + line / shape.y));
      }
      if (kernels == 0) kernels = device.compiled_kernels().size();
      CHECK(device.compiled_kernels().size() == kernels);
    }
  });
}

TEST_CASE("a stream kernel gathers and scatters") {
  const StreamKernel spread{
      "spread", [](Value<int> key, In<int, 2> table, Out<int> reversed, InOut<int> bins) {
        reversed[extent() - 1 - item()] = table(key % 3, key % 2);
        Atomic(bins[key % 3]).add(1);
      }};
  for_each_device([&](const Device& device) {
    const Stream<int> reversed(device, 301);
    const Stream bins(device, Ints(3));
    spread(Stream(device, counted(301)), Stream(device, {3, 2}, counted(6)), reversed, bins);
    CHECK(reversed.block(297, 4).read() == Ints{3, 2, 4, 0});
    CHECK(bins.read() == Ints{101, 100, 100});
  });
}

TEST_CASE("a struct reduces along each axis, and as a whole") {
  const StreamReduction<Pair> sum_and_most("sum_and_most", {0, -1}, [](auto a, auto b) {
    const Value<int> sum = a.x + b.x;
    return Value<Pair>(sum, max(a.y, b.y));
  });
  for_each_device([&](const Device& device) {
    const std::array<int, 3> shape{130, 67, 2};
    std::vector<Pair> host;
    for (const int i : counted(130 * 67 * 2)) host.push_back({i, i * 7919 % 10007});
    const Stream stream(device, {shape[0], shape[1], shape[2]}, host);
    // Arrays run the other forms of these kernels on real devices.
    for (int axis = 0; axis < (device.info().simulated ? 4 : 1); ++axis) {
      const int stride = axis == 0 ? 1 : (axis == 1 ? 130 : 130 * 67);
      std::vector<Pair> right(axis == 3 ? 1 : host.size() / shape[axis], {0, -1});
      for (int i = 0; i < stream.size(); ++i) {
        Pair& to = right[axis == 3 ? 0 : i / stride / shape[axis] * stride + i % stride];
        to = {to.x + host[i].x, std::max(to.y, host[i].y)};
      }
      CHECK((axis == 3 ? std::vector{sum_and_most(stream)}
                       : sum_and_most(stream, static_cast<Axis>(axis)).read()) == right);
    }
  });
}

TEST_CASE("blocks of streams are inputs, outputs and results") {
  const Device device = Device::open("check");
  const Stream grid(device, {4, 3}, counted(12));
  add(grid.block({0, 0}, {1, 3}), 100, grid.block({2, 0}, {2, 3}));
  CHECK(grid.read() == Ints{0, 1, 100, 100, 4, 5, 104, 104, 8, 9, 108, 108});
  CHECK(total(grid.block({0, 1}, {2, 2})) == 26);
  total(grid, Axis::x, grid.block({3, 0}, {1, 3}));
  grid.block({0, 0}, {3, 3}).fill(1);
  CHECK(grid.read() == Ints{1, 1, 1, 201, 1, 1, 1, 217, 1, 1, 1, 233});

  const Stream<int> row(device, 3);
  total(grid, Axis::x, row);
  total(row, row.block(0, 1));
  CHECK(row.read() == Ints{660, 220, 236});
  CHECK(total(row, Axis::y).read() == row.read());
  CHECK(Stream(device, grid.view<2>().block(3, 1, {1, 2})).read() == Ints{217, 233});

  const Stream<int> nothing(device, {0, 2});
  add(nothing, 1, nothing);
  CHECK(total(nothing) == 0);
  CHECK(total(nothing, Axis::x).read() == Ints{0, 0});
  CHECK(total(nothing, Axis::y).size() == 0);
}

TEST_CASE("a stream kernel reads its inputs as they were before the call") {
  const Device device = Device::open("check");
  const Stream u(device, counted(5));
  WorkCounts before = work_counts(device);
  add(u, u, u);
  CHECK(work_counts(device) - before == WorkCounts{.launches = 1});
  add(u.block(0, 4), 1, u.block(1, 4));
  CHECK(u.read() == Ints{0, 1, 3, 5, 7});
  const Stream order(device, Ints{4, 3, 2, 1, 0});
  before = work_counts(device);
  pick(order, u, u);
  CHECK(work_counts(device) - before == WorkCounts{.launches = 1, .copies = 1});
  CHECK(u.read() == Ints{7, 5, 3, 1, 0});
}

TEST_CASE("streams that do not fit are refused with the kernel and the line") {
  const Device device = Device::open("check");
  const Stream three(device, counted(3));
  const Stream square(device, {2, 2}, counted(4));
  const Stream other(Device::open("check"), counted(3));
  const Stream<Pair> pairs(device, 4);
  const auto refuses = [](const std::string& part, const std::function<void()>& action,
                          Location here = Location::current()) {
    check_mentions(usage_error(action), part, here);
    check_mentions(usage_error(action), file_and_line(here), here);
  };
  refuses("\"add\": argument 2 has the shape 2x2", [&] { add(three, square, three); });
  refuses("outputs must have one shape", [&] { mix(1, 2, three, pairs); });
  refuses("argument 2 belongs to another device", [&] { add(three, other, three); });
  refuses("argument 1 is a stream of no device", [&] { add(Stream<int>(), 1, three); });
  refuses("argument 2: the shape 2x2 has more than 1", [&] { pick(three, square, three); });
  refuses("reduces to 1x2, and the result has", [&] { total(square, Axis::x, three); });
  refuses("belongs to another device", [&] { total(three, other.block(0, 1)); });
  refuses("3 elements, and the host 4", [&] { three.write(counted(4)); });
  refuses("out of range", [&] { static_cast<void>(three.block(2, 2)); });
  refuses("negative", [&] { Stream<int>(device, -1).fill(0); });
  const StreamKernel both{"both", [](Value<int> a, Out<int> b, InOut<int> c) { b[a] = c[0]; }};
  refuses("arguments 2 and 3 overlap", [&] { both(three, three, three); });
  refuses("needs one", [&] { both(1, three, Stream<int>(device, 1)); });
  check_mentions(usage_error([&] { add(three, std::int64_t{1} << 40, three); }),
                 "1099511627776 does not fit");
  CHECK_THROWS_AS(pick(7, three, Stream<int>(device, 1)), FindingError);
  CHECK(three.read() == counted(3));
}

}  // namespace crosslane::testing::shaped_streams
