// Shared arrays take each other's place, but only where a barrier lies between their accesses.

#include "tests/conformance/common.hpp"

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
