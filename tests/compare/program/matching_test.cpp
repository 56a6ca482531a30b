#include "compare/program/matching.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/runtime/observe/layout.hpp"

namespace crosslane::testing::matching {

using observation::Snapshot;
using tool::programs::Match;
using tool::programs::Observations;

template <class T>
Snapshot snapshot_of(const std::vector<T>& numbers, std::int64_t most_sums = 1 << 20,
                     std::int64_t launch = 0) {
  const auto bytes = std::as_bytes(std::span(numbers));
  const observation::Layout layout{sizeof(T), {{0, builder::literal(T()).type}}};
  return {.writer = {.launch = launch},
          .bytes = std::ssize(bytes),
          .hash = std::hash<std::string_view>()(
              {reinterpret_cast<const char*>(bytes.data()), bytes.size()}),
          .series = observation::series_of(bytes, layout, 0, most_sums)};
}

/// The two are summed up in blocks of different lengths.
template <class T>
bool agree(const std::vector<T>& a, const std::vector<T>& b, std::int64_t most_sums) {
  const auto deviation = tool::programs::deviation_between(snapshot_of(a, most_sums),
                                                           snapshot_of(b, 4 * most_sums), {});
  REQUIRE(deviation);
  return deviation->is_tolerated();
}

TEST_CASE("program: in sums of blocks, rounding passes and one wrong number does not") {
  std::mt19937 random(17);
  std::uniform_real_distribution<float> uniform(-1, 1);
  for (int turn = 0; turn < 60; ++turn) {
    const std::size_t count = 2 + random() % 5000;
    const std::int64_t most_sums = std::int64_t{1} << (2 + random() % 11);
    const std::size_t place = random() % count;
    CAPTURE(turn);
    std::vector<float> right(count);
    for (float& number : right) number = 2 + uniform(random);
    std::vector<float> rounded = right;
    for (float& number : rounded) number *= 1 + 1e-6F * uniform(random);
    CHECK(agree(right, rounded, most_sums));
    for (const float fault : {right[place] + 0.5F, NAN, INFINITY}) {
      std::vector<float> wrong = rounded;
      wrong[place] = fault;
      CHECK_FALSE(agree(right, wrong, most_sums));
    }
    right[place] = rounded[place] = NAN;
    CHECK(agree(right, rounded, most_sums));
    for (float& number : rounded) number *= 1.01F;
    CHECK_FALSE(agree(right, rounded, most_sums));

    const std::vector<std::int64_t> whole(count, std::int64_t{1} << 60);
    std::vector<std::int64_t> off_by_one = whole;
    ++off_by_one[place];
    CHECK_FALSE(agree(whole, off_by_one, most_sums));
  }
}

TEST_CASE("program: a huge number that marks an absent one does not hide an error beside it") {
  CHECK_FALSE(agree<float>({3e38F, 1, 2}, {3e38F, 1, 2.5F}, 16));
  CHECK(agree<float>({1000, 1e-9F}, {1000, -1e-9F}, 16));
}

TEST_CASE("program: reads are matched in any order, and a solver may take another step") {
  const auto run_of = [](const std::vector<float>& values) {
    Observations run;
    for (const float value : values)
      run.snapshots.push_back(snapshot_of<float>({value}, 16, std::ssize(run.snapshots)));
    return run;
  };
  const auto count = [&](const std::vector<float>& a, const std::vector<float>& b, auto kind) {
    const Observations found = run_of(b);
    return std::ranges::count_if(match_snapshots(run_of(a), found, {}), kind);
  };
  std::vector<float> values(500);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::pow(1.01F, k);
  std::vector<float> shuffled = values;
  for (float& value : shuffled) value *= 1.000001F;
  std::ranges::shuffle(shuffled, std::mt19937(3));
  CHECK(count(values, shuffled, &Match::agrees) == 500);
  shuffled[77] = -1;
  CHECK(count(values, shuffled, &Match::differs) == 1);
  CHECK(count({4, 2, 1}, {4, 2}, &Match::differs) == 0);
  CHECK(count({4, 2, 1}, {4, 3}, &Match::differs) == 1);
  CHECK(count({1, 1, 0}, {1, 0, 0}, &Match::differs) == 1);
}

}  // namespace crosslane::testing::matching
