// Reductions over views of two and three dimensions, whole and along an axis.

#include <doctest/doctest.h>
#include <crosslane/algorithms/reduce.hpp>

#include <cmath>
#include <numeric>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing {
namespace {

/// Scattered numbers, also in the gaps between its rows and planes.
struct PitchedBox {
  explicit PitchedBox(Extent size)
      : extent(size), pitch(size.x + 3), plane(pitch * (size.y + 1)), host(plane * size.z + 1) {
    for (std::size_t i = 0; i < host.size(); ++i) host[i] = (i * 2'654'435'761U >> 7U) + 1;
  }

  /// The sums along `axis`, in rows with one untouched element after each.
  [[nodiscard]] std::vector<std::uint32_t> sums(Axis axis) const {
    const Extent kept = without(axis);
    std::vector<std::uint32_t> result((kept.x + 1) * kept.y);
    for (std::int64_t i = 0; i < extent.x * extent.y * extent.z; ++i) {
      const std::int64_t x = i % extent.x, y = i / extent.x % extent.y, z = i / extent.x / extent.y;
      result[(axis == Axis::x ? y : x) + (axis == Axis::z ? y : z) * (kept.x + 1)] +=
          host[x + y * pitch + z * plane];
    }
    return result;
  }

  [[nodiscard]] std::uint32_t total() const {
    const auto rows = sums(Axis::x);
    return std::accumulate(rows.begin(), rows.end(), 0U);
  }

  [[nodiscard]] Extent without(Axis axis) const {
    return {axis == Axis::x ? extent.y : extent.x, axis == Axis::z ? extent.y : extent.z};
  }

  Extent extent;
  std::int64_t pitch, plane;
  std::vector<std::uint32_t> host;
};

TEST_CASE(
    "sums over pitched rows are right, whole and along either axis, for every kind of shape") {
  for_each_device([](const Device& device) {
    Sum<std::uint32_t> sum(device);
    std::vector<Extent> shapes{{0, 5},   {5, 0},   {1, 1},    {3, 2100},  {64, 65},
                               {65, 17}, {513, 5}, {8191, 1}, {16'385, 2}};
    if (!device.info().simulated)
      shapes.insert(shapes.end(), {{2, 300'000}, {1'100'000, 3}, {700, 2500}});
    for (const Extent shape : shapes) {
      INFO(shape.x, "x", shape.y);
      const PitchedBox box(shape);
      const auto rows = device.buffer(box.host).as_2d(shape.x, shape.y, box.pitch);
      CHECK(sum(rows) == box.total());
      for (const Axis axis : {Axis::x, Axis::y}) {
        const std::int64_t count = box.without(axis).x;
        const auto result = device.buffer(std::vector<std::uint32_t>(count + 1));
        result.slice(0, count).fill(7);
        sum.enqueue(device.queue(), result.slice(0, count), rows, axis);
        CHECK(result.read() == box.sums(axis));
      }
    }
  });
}

TEST_CASE("sums over planes are right along each axis, into a pitched result") {
  for_each_device([](const Device& device) {
    Sum<std::uint32_t> sum(device);
    for (const Extent shape : {Extent{3, 2, 130}, {66, 67, 2}, {8192, 2, 2}, {4, 3, 0}}) {
      INFO(shape.x, "x", shape.y, "x", shape.z);
      const PitchedBox box(shape);
      const auto planes = device.buffer(box.host).as_3d(shape, box.pitch, box.plane);
      CHECK(sum(planes) == box.total());
      for (const Axis axis : {Axis::x, Axis::y, Axis::z}) {
        const Extent kept = box.without(axis);
        const auto result = device.buffer(std::vector<std::uint32_t>((kept.x + 1) * kept.y));
        sum.enqueue(device.queue(), result.as_2d(kept.x, kept.y, kept.x + 1), planes, axis);
        CHECK(result.read() == box.sums(axis));
      }
    }
  });
}

TEST_CASE("a reduction along an axis takes a struct, an operator and arguments of the program's") {
  using Span = Vec<int, 2>;
  for_each_device([](const Device& device) {
    Reduction<Span(Value<int>, Fixed<int>), 2> spans(
        device, "spans", Span{INT32_MAX, INT32_MIN},
        [](const Index& x, const Index& y, const Value<int>& offset, const Fixed<int>& slope) {
          const Value<int> height = cast<int>(x - y * *slope) + offset;
          return Value<Span>(height, height);
        },
        [](const auto& a, const auto& b) {
          return Value<Span>(crosslane::min(a.x, b.x), crosslane::max(a.y, b.y));
        });
    const auto result = device.buffer<Span>(2);
    spans.enqueue(device.queue(), {2, 100}, Axis::y, result, 5, 3);
    CHECK(result.read() == std::vector<Span>{{-292, 5}, {-291, 6}});
    CHECK(spans({9000, 2}, 5, 3) == Span{2, 9004});
    CHECK(spans({9000, 0}, 5, 3) == Span{INT32_MAX, INT32_MIN});
  });
}

TEST_CASE("dot products down a long column keep their bound") {
  for_each_device([](const Device& device) {
    const std::int64_t height = device.info().simulated ? 5000 : 3'000'000;
    const auto tenths = device.buffer(std::vector<float>(2 * height, 0.1F)).as_2d(2, height);
    const double right = double{0.1F * 0.1F} * height;
    const double bound = (std::log2(height) + 16) * 0x1p-24 * right;
    Dot<float> dot(device);
    const auto columns = device.buffer<float>(2);
    dot.enqueue(device.queue(), columns, tenths, tenths, Axis::y);
    CHECK(std::abs(columns.read()[1] - right) <= bound);
    CHECK(std::abs(dot(tenths, tenths) - 2 * right) <= 2 * bound);
  });
}

TEST_CASE("a reduction over rows refuses what makes no sense") {
  const Device& device = devices().front();
  const Queue queue = device.queue();
  const auto six = device.buffer(std::vector<float>(6));
  const auto rows = six.as_2d(3, 2);
  const auto three = device.buffer<float>(3);
  Sum<float> sum(device);
  check_mentions(usage_error([&] { sum.enqueue(queue, three, rows, Axis::x); }),
                 "along x must have 2 elements, not 3");
  check_mentions(usage_error([&] { sum.enqueue(queue, three, rows, Axis::z); }), "no axis z");
  check_mentions(usage_error([&] { sum.enqueue(queue, three, rows); }), "one element");
  check_mentions(usage_error([&] { sum.enqueue(queue, six.slice(0, 3), rows, Axis::y); }),
                 "overlap");
  check_mentions(usage_error([&] { Dot<float>{device}(rows, six.as_2d(2, 3)); }), "3x2 and 2x3");
  Reduction<int(), 2> count(
      device, "count", 0, [](const Index&, const Index&) { return 1; }, std::plus<>{});
  check_mentions(usage_error([&] { count({-1, 2}); }), "negative");
  check_mentions(usage_error([&] { count({INT64_MAX, 2}); }), "2^62");
}

}  // namespace
}  // namespace crosslane::testing
