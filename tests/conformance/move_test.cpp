// Traced values behave as C++ values when they are moved, swapped and handed to algorithms.

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

/// `shuffle` takes a vector of ints or of their traced kind, and a function that runs its argument
/// three times. It must leave the same in both.
template <class Traced, class Shuffle>
void check_as_on_host(Shuffle shuffle) {
  const std::vector<int> start{3, 8, -1, 20, 5, 13};
  std::vector<int> expected = start;
  shuffle(expected, [](auto body) {
    for (int turn = 0; turn < 3; ++turn) body();
  });
  const xl::Kernel kernel("moves", [&](xl::Out<int> out, xl::In<int> in) {
    std::vector<Traced> row;
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): growing moves the elements.
    for (std::size_t k = 0; k < start.size(); ++k) row.emplace_back(in[k]);
    shuffle(row, [](auto body) {
      if constexpr (std::is_same_v<Traced, xl::Var<int>>) {
        for ([[maybe_unused]] auto turn : xl::range(3)) body();
      } else {
        for (int turn = 0; turn < 3; ++turn) body();
      }
    });
    for (std::size_t k = 0; k < row.size(); ++k) out[k] = row[k];
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(std::ssize(expected));
    device.launch(kernel, 1, out, device.buffer(start));
    CHECK_SAME(out.read(), expected);
  });
}

TEST_CASE("moves: swaps, exchanges and the standard algorithms") {
  const auto shuffle = [](auto& row, auto repeat) {
    std::swap(row[0], row[1]);
    repeat([&] {
      row[0] = std::exchange(row[1], row[0] + row[1]);
      std::rotate(row.begin(), row.begin() + 2, row.end());
      std::ranges::reverse(row.begin() + 1, row.end());
      std::swap_ranges(row.begin(), row.begin() + 2, row.begin() + 3);
      std::swap(row[2], row[2]);
      auto taken = std::move(row[4]);
      row[4] = row[5] * 2;
      taken += 1;
      row[5] = std::move(taken);
      std::tie(row[0], row[3]) = std::pair(row[3], row[0] - row[3]);
    });
    row.insert(row.begin() + 1, row[4] + 7);
    row.erase(row.begin() + 3);
    std::partial_sum(row.begin(), row.end(), row.begin());
    std::adjacent_difference(row.begin() + 2, row.end(), row.begin() + 2);
    std::shift_right(row.begin(), row.begin() + 3, 1);
    row[0] = std::accumulate(row.begin() + 2, row.end(), row[1]);
    std::optional kept(std::move(row[1]));
    row[1] = row[2];
    row.push_back(*std::move(kept));
  };
  check_as_on_host<xl::Var<int>>(shuffle);
  check_as_on_host<xl::Value<int>>(shuffle);
}

TEST_CASE("moves: structs, elements and arrays change places") {
  using Pair = xl::Vec<int, 2>;
  const xl::Kernel kernel("swaps", [](xl::InOut<Pair> pairs, xl::InOut<int> x) {
    xl::Var<Pair> a = pairs[0];
    xl::Var<Pair> b = pairs[1];
    xl::if_(x[0] < x[1], [&] {
      std::swap(a, b);
      std::swap(a.x, a.y);
      swap(x[0], x[1]);
    });
    pairs[0] = a;
    pairs[1] = b;
    swap(pairs[1], pairs[2]);
    xl::Private<int> left(1);
    xl::Private<int> right(1);
    left[0] = 30;
    right[0] = 40;
    std::swap(left, right);
    x[2] = left[0] - right[0];
  });
  for_each_device([&](const xl::Device& device) {
    const auto pairs = device.buffer(std::vector<Pair>{{1, 2}, {3, 4}, {5, 6}});
    const auto x = device.buffer(std::vector{3, 8, 0});
    device.launch(kernel, 1, pairs, x);
    CHECK_SAME(pairs.read(), std::vector<Pair>{{4, 3}, {5, 6}, {1, 2}});
    CHECK_SAME(x.read(), std::vector{8, 3, 10});
  });
}

TEST_CASE("moves: a vector that grows inside a branch keeps its variables") {
  const xl::Kernel kernel("growth", [](xl::InOut<int> x) {
    std::vector<xl::Var<int>> row;
    row.emplace_back(1);
    xl::if_(x[xl::item()] > 0, [&] {
      row.reserve(100);
      row[0] = 2;
    });
    x[xl::item()] = row[0];
  });
  for_each_device([&](const xl::Device& device) {
    const auto x = device.buffer(std::vector{0, 7});
    device.launch(kernel, 2, x);
    CHECK_SAME(x.read(), std::vector{1, 2});
  });
}

}  // namespace
}  // namespace conformance
