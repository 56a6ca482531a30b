// The orders in which groups and items take their turns.

#include "tests/backends/check/common.hpp"

#include <algorithm>
#include <numeric>

namespace check_tests {
namespace {

/// Each item's place in the order.
std::vector<int> tickets_on(const char* name, int count, int group_size) {
  const auto device = xl::Device::open(name);
  const auto cells = device.buffer(std::vector<int>(count + 1));
  const Body draw = [=](Cells x) {
    if (group_size > 0) static_cast<void>(xl::Group(group_size));
    x[xl::item() + 1] = xl::Atomic(x[0]).add(1);
  };
  launch(device, draw, cells, count);
  return cells.slice(1, count).read();
}

TEST_CASE("orders: every item has one turn, in the order that the device's name asks for") {
  for (const int count : {1, 2, 6, 63, 64, 65, 210, 1000}) {
    for (const int group_size : {0, 1, count}) {
      CAPTURE(count);
      CAPTURE(group_size);
      std::vector<int> rising(count);
      std::iota(rising.begin(), rising.end(), 0);
      CHECK(tickets_on("check:32", count, group_size) == rising);
      const std::vector<int> falling(rising.rbegin(), rising.rend());
      CHECK(tickets_on("check:reversed", count, group_size) == falling);
      CHECK(tickets_on("check:8:reversed:lenient", count, group_size) == falling);
      const std::vector<int> shuffled = tickets_on("check:64:shuffled", count, group_size);
      CHECK(std::ranges::is_permutation(shuffled, rising));
      if (count > 2) CHECK((shuffled != rising && shuffled != falling));
    }
  }
}

TEST_CASE("orders: a fault that only another order reaches is found there") {
  const Body trusts_group_0 = [](Cells x) {
    const xl::Group group(64);
    xl::if_(xl::item() == 0, [&] { xl::Atomic(x[0]).store(1); });
    mark_next();
    xl::if_(xl::item() == 64, [&] { x[1] = 7 / xl::Atomic(x[0]).load(); });
  };
  CHECK_EQ(finding_of(trusts_group_0), "");
  check_finding(finding_of(trusts_group_0, "check:reversed"),
                "division by zero: item 0 of group (1, 0, 0)");
}

TEST_CASE("orders: races are found in each, and a hand-over is none") {
  const Body racy = [](Cells x) {
    const xl::Group group(64);
    x[group.item()] = 1;
  };
  const Body last_one_reads = [](Cells x) {
    const xl::Group group(32);
    x[xl::item() + 2] = 1;
    xl::if_(xl::Atomic(x[0], xl::Order::acquire_release).add(1) == 127, [&] {
      for (const auto k : xl::range(128)) x[1] += x[k + 2];
    });
  };
  for (const char* name : {"check:reversed", "check:shuffled"}) {
    check_finding(finding_of(racy, name), "race: ");
    CHECK_EQ(finding_of(last_one_reads, name), "");
  }
}

TEST_CASE("orders: a name has its parts once and in their order") {
  CHECK_EQ(xl::Device::open("check:shuffled").info().id, "check:32:shuffled");
  for (const char* name :
       {"check:reversed:32", "check:reversed:shuffled", "check:8:16", "check:8:"})
    CHECK_THROWS_AS(xl::Device::open(name), xl::UsageError);
}

}  // namespace
}  // namespace check_tests
