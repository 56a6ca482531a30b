#include <doctest/doctest.h>
#include <crosslane/algorithms/sort.hpp>
#include <crosslane/vec.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "tests/support/devices.hpp"

namespace crosslane::testing::sorts {
namespace {

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// Keys of any bits; a quarter repeat an earlier one, and reals include the special ones.
template <class Key>
std::vector<Key> seeded_keys(int count) {
  std::mt19937_64 random(count);
  using Limits = std::numeric_limits<Key>;
  const std::array special{Key{0},
                           static_cast<Key>(-Key{0}),
                           Limits::lowest(),
                           Limits::max(),
                           Limits::denorm_min(),
                           Limits::infinity(),
                           Limits::quiet_NaN(),
                           static_cast<Key>(-Limits::infinity()),
                           static_cast<Key>(-Limits::quiet_NaN())};
  std::vector<Key> keys(count);
  for (int i = 0; i < count; ++i) {
    const std::uint64_t bits = random();
    std::memcpy(&keys[i], &bits, sizeof(Key));
    if (random() % 4 == 0) keys[i] = keys[random() % (i + 1)];
    if (random() % 8 == 0) keys[i] = special[random() % special.size()];
  }
  return keys;
}

template <class Key>
bool comes_before(Key a, Key b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

template <class Key>
void check_keys(const Device& device, std::initializer_list<int> sizes) {
  Sort<Key> sort(device);
  for (const int n : sizes) {
    std::vector<Key> keys = seeded_keys<Key>(n);
    const auto buffer = device.buffer(keys);
    sort.enqueue(device.queue(), buffer);
    std::stable_sort(keys.begin(), keys.end(), comes_before<Key>);
    CAPTURE(n);
    CHECK(same_bits(buffer.read(), keys));
  }
}

/// The interpreter is slow, and no width of a subgroup matters to a sort.
bool is_worth_a_turn(const Device& device) {
  return !device.info().simulated || device.traits().subgroup_width == 32;
}

TEST_CASE("a sort of floats is stable, with NaN last and the two zeros equal") {
  for_each_device([](const Device& device) {
    if (device.info().simulated) return check_keys<float>(device, {0, 4609});
    check_keys<float>(device, {0, 1, 2, 33, 4607, 4608, 4609, 16'385, 300'001, 7});
  });
}

TEST_CASE("keys of one byte sort in place in one pass") {
  for_each_device([](const Device& device) {
    if (is_worth_a_turn(device)) check_keys<std::int8_t>(device, {1, 6000});
  });
}

TEST_CASE("both ways of moving a tile are right for long keys, with many tiles to a stretch") {
  for (const int group_size : {1, 40}) {
    const int keys = group_size == 1 ? 20 : 1;
    const Device device = Device::open(
        "check:32", {.tunables = {{"sort.group_size", group_size}, {"sort.keys", keys}}});
    check_keys<std::int64_t>(device, {group_size == 1 ? 50 : 1100});
  }
}

TEST_CASE("the largest group size for all kernels leaves a sort within shared memory") {
  check_keys<std::int8_t>(Device::open("check:32", {.tunables = {{"group_size", 1024}}}), {100});
}

TEST_CASE("values follow their keys, by a range of bits, in place or not") {
  using Colour = Vec<std::uint16_t, 3>;
  for_each_device([](const Device& device) {
    if (!is_worth_a_turn(device)) return;
    Sort<std::uint32_t, double, Colour> sort(device);
    const int n = device.info().simulated ? 1100 : 70'001;
    const std::vector<std::uint32_t> keys = seeded_keys<std::uint32_t>(n);
    std::vector<double> places(n);
    std::iota(places.begin(), places.end(), 0.1);
    const auto colour_of = [](double place) {
      const auto low = static_cast<std::uint16_t>(static_cast<int>(place));
      return Colour{low, 7, static_cast<std::uint16_t>(~low)};
    };
    std::vector<Colour> colours(n);
    std::transform(places.begin(), places.end(), colours.begin(), colour_of);

    for (const BitRange bits : {BitRange{3, 3}, {29, 32}, {0, 9}, {5, 24}}) {
      const auto key_of = [&](double place) { return keys[static_cast<int>(place)]; };
      const auto field = [&](double place) {
        return key_of(place) >> bits.begin & ((1U << (bits.end - bits.begin)) - 1);
      };
      std::vector<double> right = places;
      std::stable_sort(right.begin(), right.end(),
                       [&](double a, double b) { return field(a) < field(b); });

      const auto unsorted = device.buffer(keys);
      const auto sorted = device.buffer<std::uint32_t>(n);
      const auto moved_places = device.buffer<double>(n);
      const auto moved_colours = device.buffer(colours);
      sort.enqueue(device.queue(), sorted, moved_places, moved_colours, unsorted,
                   device.buffer(places), moved_colours, bits);
      CAPTURE(bits.end);
      CHECK(moved_places.read() == right);
      CHECK(std::ranges::equal(sorted.read(), right, {}, {}, key_of));
      CHECK(std::ranges::equal(moved_colours.read(), right, {}, {}, colour_of));
      CHECK(unsorted.read() == keys);
    }
  });
}

TEST_CASE("a sort refuses what makes no sense") {
  const Device& device = devices().front();
  const auto keys = device.buffer(std::vector<float>{3, 2, 1});
  Sort<float> sort(device);
  CHECK_THROWS_WITH_AS(sort.enqueue(device.queue(), keys.slice(0, 2), keys),
                       doctest::Contains("3 and 2"), UsageError);
  for (const BitRange bits : {BitRange{-1, 8}, {9, 8}, {0, 33}}) {
    CHECK_THROWS_WITH_AS(sort.enqueue(device.queue(), keys, bits), doctest::Contains("no range"),
                         UsageError);
  }
  CHECK(keys.read() == std::vector<float>{3, 2, 1});
}

}  // namespace
}  // namespace crosslane::testing::sorts
