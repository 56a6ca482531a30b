// Shared arrays get the room that the device reports. They take each other's place, but only where
// a barrier lies between their accesses.

#include <set>

#include "tests/conformance/common.hpp"
#include "tests/support/errors.hpp"

namespace conformance {
namespace {

/// Each item gets the `value` of its right neighbour, through an array of `count` elements.
template <class T>
xl::Value<int> from_neighbour(const xl::Group& group, std::int64_t count, xl::Value<int> value) {
  const xl::Shared<T> ring(count);
  ring[count - 1 - group.item()] = xl::cast<T>(value);
  group.barrier();
  return xl::cast<int>(ring[count - 1 - (group.item() + 1) % group.size()]);
}

TEST_CASE("shared arrays: those that a barrier separates take the room of the largest") {
  constexpr int size = 32;
  const xl::Kernel kernel("in_turn", [](xl::Out<int> out) {
    const xl::Group group(size);
    const std::int64_t bytes = xl::traits().max_shared_bytes / 4 * 3;
    xl::Var<int> value = group.item();
    value = from_neighbour<int>(group, bytes / 4, value);
    group.barrier();
    for ([[maybe_unused]] auto turn : xl::range(2)) {
      value = from_neighbour<float>(group, bytes / 4, value);
      group.barrier();
      value = from_neighbour<std::int16_t>(group, bytes / 2, value);
      group.barrier();
    }
    out[xl::item()] = value;
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(size);
    device.launch(kernel, size, out);
    CHECK_SAME(out.read(), tabulate<int>(size, [&](auto i) { return (i + 5) % size; }));
  });
}

/// Three arrays of different types that are in use together, and have `bytes` in all.
void fill_three_arrays(xl::InOut<int> sums, xl::Fixed<int> bytes) {
  const xl::Group group(128);
  const xl::Shared<std::uint8_t> small(1001);  // It takes 1008.
  const xl::Shared<std::int64_t> wide(1024);
  const xl::Shared<int> large((bytes - 1008 - 8192) / 4);
  const auto for_share_of = [&](const auto& array, auto visit) {
    for (auto k : xl::range(xl::Index(group.item()), array.size(), group.size())) visit(k);
  };
  for_share_of(small, [&](auto k) { small[k] = 3; });
  for_share_of(wide, [&](auto k) { wide[k] = group.index(); });
  for_share_of(large, [&](auto k) { large[k] = xl::cast<int>(k); });
  group.barrier();
  xl::Var<int> sum;
  for_share_of(small, [&](auto k) { sum += small[1000 - k]; });
  for_share_of(wide, [&](auto k) { sum += xl::cast<int>(wide[1023 - k]); });
  for_share_of(large, [&](auto k) { sum += large[large.size() - 1 - k] + xl::cast<int>(k); });
  xl::Atomic(sums[group.index()]).add(sum);
}

TEST_CASE("shared arrays: several fill all that the device reports, and more is refused") {
  const xl::Kernel kernel("three_arrays", fill_three_arrays);
  for_each_device([&](const xl::Device& device) {
    const xl::Traits& traits = device.traits();
    const auto sums = device.buffer<int>(3);
    for (const std::int64_t bytes :
         std::set{traits.preferred_shared_bytes(), traits.max_shared_bytes,
                  std::min(traits.preferred_shared_bytes() + 16, traits.max_shared_bytes)}) {
      INFO(bytes, " bytes");
      sums.write(std::vector<int>(3));
      device.launch(kernel, xl::Groups{3}, sums, bytes);
      const std::int64_t count = (bytes - 1008 - 8192) / 4;
      CHECK_SAME(sums.read(), tabulate<int>(3, [&](auto group) {
                   return 3003 + 1024 * group + count * (count - 1);
                 }));
    }
    const std::int64_t beyond = traits.max_shared_bytes + 16;
    xl::testing::check_mentions(
        xl::testing::usage_error([&] { device.launch(kernel, xl::Groups{3}, sums, beyond); }),
        "needs " + std::to_string(beyond) + " bytes of shared memory; the limit is " +
            std::to_string(traits.max_shared_bytes));
  });
}

TEST_CASE("shared arrays: many scans need no more than one") {
  const xl::Kernel kernel("scans", [](xl::Out<std::int64_t> out) {
    const xl::Group group(std::min(xl::traits().max_group_size, 1024));
    xl::Value<std::int64_t> total = 0;
    for (int k = 1; k <= 7; ++k)
      total += group.inclusive_scan(xl::Value<std::int64_t>(k), std::plus<>{});
    out.store_if(xl::item(), total);
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<std::int64_t>(64);
    device.launch(kernel, out.size(), out);
    CHECK_SAME(out.read(), tabulate<std::int64_t>(64, [](auto i) { return 28 * (i + 1); }));
  });
}

TEST_CASE("shared arrays: one that may still be in use keeps its place") {
  constexpr int size = 96;
  const xl::Kernel kernel("in_use", [](xl::Out<int> out, xl::Value<int> turns) {
    const xl::Group group(size);
    const auto me = group.item();
    const auto pass_on = [&](const xl::Value<int>& value) {
      return from_neighbour<int>(group, size, value);
    };
    // No barrier follows the first one's read, or none that every path meets.
    xl::Var value = pass_on(pass_on(me));
    xl::if_(turns < 0, [&] { group.barrier(); });
    for (auto turn : xl::range(turns)) {
      value = pass_on(value);
      xl::if_(turn == 0, [] { xl::break_(); });
      group.barrier();
    }
    value = pass_on(value);
    group.barrier();
    // This one carries its contents into the next turn.
    const xl::Shared<int> carried(size);
    for (auto turn : xl::range(turns)) {
      xl::if_(turn > 0, [&] { value += carried[me]; });
      carried[me] = 1000;
      group.barrier();
      value = pass_on(value);
      group.barrier();
    }
    out[xl::item()] = value;
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(size);
    device.launch(kernel, size, out, 3);
    CHECK_SAME(out.read(), tabulate<int>(size, [&](auto i) { return 2000 + (i + 7) % size; }));
  });
}

}  // namespace
}  // namespace conformance
