#include "tests/backends/check/common.hpp"

namespace check_tests {
namespace {

using xl::Order;
using xl::Scope;

TEST_CASE("races: each barrier around a shared tile is needed") {
  const auto reversing = [](bool after_write, bool after_read) {
    return [=](Cells x) {
      const xl::Group group(64);
      const xl::Shared<int> tile(64);
      for (const auto turn : xl::range(2)) {
        mark_next();
        tile[group.item()] = xl::cast<int>(turn);
        if (after_write) group.barrier();
        mark_next();
        x[xl::item()] += tile[63 - group.item()];
        if (after_read) group.barrier();
      }
    };
  };
  check_clean(reversing(true, true));
  check_found(
      "race: item 0 of group (0, 0, 0) reads i32 number 63 of a shared array, which item 63 of "
      "group (0, 0, 0) writes at",
      reversing(false, true));
  check_found("which item 63 of group (0, 0, 0) reads at", reversing(true, false));
}

TEST_CASE("races: a shuffle is no barrier, and a writer's own read hides no other") {
  check_found("race", [](Cells x) {
    const xl::Group group(64);
    x[xl::item()] = 1;
    const auto one = group.subgroup().shuffle(group.item(), 1);
    x[xl::item() + 128] = x[xl::item() ^ 1] + one;
  });
  for (const int writer : {0, 1, 63}) {
    check_found("race", [=](Cells x) {
      const xl::Group group(64);
      const xl::Value<int> seen = x[group.index()];
      xl::if_(group.item() == writer, [&] { x[group.index()] = seen + 1; });
    });
  }
}

TEST_CASE("races: between items of an item kernel, and between groups") {
  check_found(
      "item (1, 0, 0) writes i32 number 0 of buffer argument 1, which item (0, 0, 0) writes",
      [](Cells x) { x[xl::item() / 2] = 1; });
  check_found("which item (0, 0, 0) reads", [](Cells x) { x[xl::item()] = x[xl::item() + 100]; });
  check_found("item 0 of group (1, 0, 0) reads", [](Cells x) {
    const xl::Group group(64);
    mark_next();
    x[xl::item()] = 1;
    group.barrier();
    mark_next();
    x[xl::item() + 128] = x[group.item()];
  });
  check_clean([](Cells x) {
    const xl::Group group(64);
    x[xl::item()] = 1;
    group.barrier();
    x[xl::item() + 128] = x[xl::item() ^ 1];
  });
}

TEST_CASE("races: atomics race with plain accesses and outside their scope") {
  check_clean([](Cells x) { xl::Atomic(x[0]).add(1); });
  check_clean([](Cells x) { x[xl::item() + 1] = xl::Atomic(x[0]).load() + x[0]; });
  check_found("atomically writes", [](Cells x) {
    xl::Atomic(x[0]).add(1);
    x[xl::item() + 1] = x[0];
  });
  check_found("no common scope", [](Cells x) {
    const xl::Group group(64);
    xl::Atomic(x[0], Order::relaxed, Scope::group).add(1);
  });
}

/// How an item passes data on through a flag.
struct HandOver {
  Order store = Order::relaxed;
  Order load = Order::relaxed;
  bool fence_before_store = false;
  bool fence_after_load = false;
  Scope scope = Scope::device;
  int receiver = 100;
  bool writes_late = false;

  void operator()(Cells x) const {
    const xl::Group group(64);
    xl::if_(xl::item() == 0, [&] {
      x[1] = 7;
      if (fence_before_store) xl::fence(scope);
      xl::Atomic(x[0], store, store == Order::relaxed ? Scope::device : scope).store(1);
      if (writes_late) x[1] = 8;
    });
    xl::if_(xl::item() == receiver, [&] {
      xl::if_(xl::Atomic(x[0], load).load() == 1, [&] {
        if (fence_after_load) xl::fence(scope);
        x[2] = x[1];
      });
    });
  }
};

TEST_CASE("races: a hand-over takes a release and an acquire, in a scope that holds both") {
  for (const int receiver : {5, 100}) {
    for (int ways = 0; ways < 16; ++ways) {
      INFO("receiver ", receiver, ", ways ", ways);
      const HandOver hand_over{.store = (ways & 1) != 0 ? Order::release : Order::relaxed,
                               .load = (ways & 2) != 0 ? Order::acquire : Order::relaxed,
                               .fence_before_store = (ways & 4) != 0,
                               .fence_after_load = (ways & 8) != 0,
                               .receiver = receiver};
      const bool releases = (ways & 5) != 0;
      const bool acquires = (ways & 10) != 0;
      CHECK_EQ(finding_of(hand_over).empty(), releases && acquires);
    }
  }
  HandOver narrow{.fence_before_store = true, .fence_after_load = true, .scope = Scope::group};
  check_found("no release and acquire", narrow);
  narrow.receiver = 5;
  check_clean(narrow);
  check_found("race",
              HandOver{.store = Order::release, .load = Order::acquire, .writes_late = true});
}

TEST_CASE("races: the last group to arrive may read what all have written, and reset the count") {
  const auto summing = [](bool barrier_before_release) {
    return [=](Cells x) {
      const xl::Group group(32);
      const xl::Shared<int> arrived(1);
      x[xl::item()] = 1;
      if (barrier_before_release) group.barrier();
      xl::if_(group.item() == 0,
              [&] { arrived[0] = xl::Atomic(x[255], Order::acquire_release).add(1); });
      group.barrier();
      xl::if_(arrived[0] == 3, [&] {
        x[128 + group.item()] = x[group.item()] + x[32 + group.item()];
        xl::if_(group.item() == 1, [&] { x[255] = 0; });
      });
    };
  };
  check_clean(summing(true));
  check_found("race", summing(false));
}

TEST_CASE("races: a lock orders the groups that take it") {
  const auto locking = [](Order take, Order give) {
    return [=](Cells x) {
      const xl::Group group(8);
      xl::if_(group.item() == 0, [&] {
        xl::while_([&] { return xl::Atomic(x[0], take).compare_exchange(0, 1) != 0; }, [] {});
        x[1] += 1;
        xl::Atomic(x[0], give).store(0);
      });
    };
  };
  check_clean(locking(Order::acquire, Order::release));
  check_found("race", locking(Order::relaxed, Order::release));
  check_found("race", locking(Order::acquire, Order::relaxed));
}

}  // namespace
}  // namespace check_tests
