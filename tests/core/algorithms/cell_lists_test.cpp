#include <doctest/doctest.h>
#include <crosslane/algorithms/cell_lists.hpp>
#include <crosslane/crosslane.hpp>

#include <algorithm>
#include <random>

#include "tests/support/devices.hpp"

namespace cell_lists_tests {

namespace xl = crosslane;
using Indices = std::vector<std::uint32_t>;
using xl::testing::for_each_device;

constexpr int most_listed = 24;

/// Notes the number of each particle's neighbours, and the first of them as they are visited.
template <class T, int D>
void list_neighbours(xl::Out<std::uint32_t> counts, xl::Out<std::uint32_t, 2> lists,
                     xl::Value<xl::CellGrid<T, D>> grid, xl::In<std::uint32_t> starts,
                     xl::In<xl::CellEntry<T, D>> entries, xl::Value<T> radius) {
  const auto own = entries[xl::item()];
  xl::Var<std::uint32_t> count;
  xl::for_each_neighbour(grid, starts, entries, own.position, radius, [&](auto index, auto) {
    lists.row(own.index).store_if(count, index);
    count += 1;
  });
  counts[own.index] = count;
}

template <class T, int D>
class Searcher {
 public:
  using Point = xl::Vec<T, D>;

  explicit Searcher(const xl::Device& device) : device_(device), cells_(device) {}

  /// Coordinates must be short enough for distances to be exact.
  void check(const std::vector<Point>& points, Point low, Point high, T cell_size, T radius) {
    INFO(points.size(), " points, cells of ", cell_size, ", radius ", radius);
    const auto n = std::ssize(points);
    const auto counts = device_.buffer<std::uint32_t>(n);
    const auto lists = device_.buffer<std::uint32_t>(n * most_listed);
    cells_.build(device_.queue(), device_.buffer(points), low, high, cell_size);
    device_.launch(list_, n, counts, lists.as_2d(most_listed, n), cells_.grid(), cells_.starts(),
                   cells_.entries(), radius);

    const Indices order = checked_order(n);
    const Indices got_counts = counts.read();
    const Indices got_lists = lists.read();
    int wrong = 0;
    for (std::int64_t i = 0; i < n; ++i) {
      Indices right;
      for (const std::uint32_t j : order) {
        if (distance(points[i], points[j]) < radius) right.push_back(j);
      }
      if (got_counts[i] != right.size()) ++wrong;
      right.resize(std::min<std::size_t>(right.size(), most_listed));
      if (!std::equal(right.begin(), right.end(), &got_lists[i * most_listed])) ++wrong;
    }
    CHECK(wrong == 0);
  }

 private:
  static double distance(const Point& a, const Point& b) {
    double square = std::pow(a.x - b.x, 2) + std::pow(a.y - b.y, 2);
    if constexpr (D == 3) square += std::pow(a.z - b.z, 2);
    return std::sqrt(square);
  }

  /// The indices of the entries, which must hold each particle once, in order within a cell.
  [[nodiscard]] Indices checked_order(std::int64_t count) const {
    Indices order;
    for (const auto& entry : cells_.entries().read()) order.push_back(entry.index);
    const Indices starts = cells_.starts().read();
    CHECK(std::ssize(starts) <= 8 * count + 65);
    REQUIRE(std::ranges::is_sorted(starts));
    REQUIRE(starts.back() == count);
    bool by_index = true;
    for (std::size_t c = 0; c + 1 < starts.size(); ++c) {
      by_index &= std::is_sorted(order.begin() + starts[c], order.begin() + starts[c + 1]);
    }
    CHECK(by_index);
    Indices sorted = order;
    std::ranges::sort(sorted);
    REQUIRE(std::ranges::adjacent_find(sorted) == sorted.end());
    REQUIRE((sorted.empty() || sorted.back() == count - 1));
    return order;
  }

  xl::Device device_;
  xl::CellLists<T, D> cells_;
  xl::Kernel<decltype(list_neighbours<T, D>)> list_{"list_neighbours", list_neighbours<T, D>};
};

TEST_CASE("cell lists find what a look at all pairs finds, in the order of their entries") {
  for_each_device([](const xl::Device& device) {
    std::mt19937 random(5);
    // Eighths, so that many points lie on the edges of cells and at exactly the radius. Some lie
    // outside the box.
    const auto coordinate = [&] { return static_cast<float>(random() % 81) / 8 - 3; };
    Searcher<float, 3> searcher(device);
    for (const int count : {0, 1, 67, device.info().simulated ? 2 : 1100}) {
      std::vector<xl::Vec<float, 3>> points(count);
      for (auto& point : points) point = {coordinate(), coordinate(), coordinate()};
      searcher.check(points, {-2, -2, -2}, {6, 5, 6.5}, 1, 1);
      if (device.info().simulated && count != 67) continue;
      searcher.check(points, {-2, -2, -2}, {6, 5, 6.5}, 0.7F, 2.5);
      if (device.info().simulated) continue;
      searcher.check(points, {-2, -2, 0}, {1e30F, 5, 0}, 1e-30F, 0.75);
      searcher.check(points, {0, 0, 0}, {1, 1, 1}, 100, 0.75);
    }
  });
}

TEST_CASE("cell lists in two dimensions: points that coincide, and points that are not finite") {
  constexpr double inf = std::numeric_limits<double>::infinity();
  for_each_device([&](const xl::Device& device) {
    if (!device.traits().has_double) return;
    Searcher<double, 2> searcher(device);
    std::vector<xl::Vec<double, 2>> points{{NAN, 1}, {1, inf}, {-inf, 0}, {1e100, 0}, {2, 2}};
    for (int k = 0; k < 40; ++k) points.push_back({k % 7 * 0.5, k % 5 * 0.75});
    for (const double radius : {1.25, -1.0}) searcher.check(points, {0, 0}, {3, 3}, 1, radius);
  });
}

TEST_CASE("cell lists refuse a box or a cell that has no size") {
  const xl::Device& device = xl::testing::devices().front();
  xl::CellLists<float, 3> cells(device);
  const auto build = [&](xl::Vec<float, 3> high, float size) {
    cells.build(device.queue(), device.buffer<xl::Vec<float, 3>>(0), {0, 0, 0}, high, size);
  };
  for (const float bad : {-1.0F, NAN, INFINITY}) {
    CHECK_THROWS_WITH_AS(build({1, bad, 1}, 1), doctest::Contains("the box"), xl::UsageError);
    CHECK_THROWS_WITH_AS(build({1, 1, 1}, bad), doctest::Contains("a cell"), xl::UsageError);
  }
  CHECK_THROWS_AS(build({1, 1, 1}, 0), xl::UsageError);
}

}  // namespace cell_lists_tests
