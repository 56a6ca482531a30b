// Bounds, unwritten memory, division by zero and divergent barriers.

#include "tests/backends/check/common.hpp"

namespace check_tests {
namespace {

TEST_CASE("bounds: buffers and arrays, on every form of the device") {
  for (const char* name : {"check", "check:64", "check:8:lenient", "check:lowered"}) {
    const Body overrun = [](Cells x) {
      mark_next();
      x[xl::item() + 129 + x[0]] = 1;
    };
    check_finding(finding_of(overrun, name), "out of bounds");
  }
  check_found("item (0, 0, 0) reads i32 number -1 of buffer argument 1, which has 256",
              [](Cells x) { x[xl::item()] = x[xl::item() - 1] + 1; });
  check_found("item 63 of group (0, 0, 0) writes i32 number 63 of a shared array", [](Cells) {
    const xl::Group group(64);
    const xl::Shared<int> tile(63);
    mark_next();
    tile[group.item()] = 1;
  });
}

TEST_CASE("bounds: the gaps between rows and planes") {
  const auto device = xl::Device::open("check");
  const auto box = device.buffer<int>(cell_count).as_3d({4, 3, 2}, 5, 20);
  const xl::Kernel kernel{
      "planted", [](xl::Out<int, 3> out) { out(xl::item(0), xl::item(1), xl::item(2)) = 1; }};
  CHECK_EQ(finding_in([&] { device.launch(kernel, box.extent(), box); }), "");
  check_finding(finding_in([&] { device.launch(kernel, {5, 1, 1}, box); }),
                "item (4, 0, 0) writes element (4, 0, 0) of buffer argument 1: x is 4");
  check_finding(finding_in([&] { device.launch(kernel, {4, 4, 1}, box); }), "item (0, 3, 0)");
}

TEST_CASE("unwritten: a buffer remembers its launches and copies") {
  const auto device = xl::Device::open("check");
  const auto increment = [&](const xl::View<int>& cells) {
    const Body body = [](Cells x) {
      mark_next();
      x[xl::item()] += 1;
    };
    return finding_in([&] { launch(device, body, cells, cells.size()); });
  };
  const auto cells = device.buffer<int>(100);
  check_finding(increment(cells), "unwritten memory: item (0, 0, 0) reads i32 number 0 of buffer");

  launch(device, [](Cells x) { x[xl::item()] = 1; }, cells, 70);
  check_finding(increment(cells), "item (70, 0, 0)");

  const auto copy = device.buffer(std::vector<int>(100));
  device.queue().copy(copy, cells);
  check_finding(increment(copy), "item (70, 0, 0)");

  // These are the very bytes that unwritten memory holds.
  const std::vector<int> rest = cells.slice(70, 30).read();
  copy.slice(70, 30).write(rest);
  CHECK_EQ(increment(copy), "");
  std::vector<int> host = rest;
  CHECK_EQ(increment(device.wrap(host)), "");
}

TEST_CASE("unwritten: shared and private arrays start anew in each group") {
  check_found("item 0 of group (1, 0, 0) reads i32 number 0 of a shared array", [](Cells x) {
    const xl::Group group(64);
    const xl::Shared<int> tile(64);
    xl::if_(group.index() == 0, [&] { tile[group.item()] = 1; });
    group.barrier();
    mark_next();
    x[xl::item()] = tile[group.item()];
  });
  check_found("item (77, 0, 0) reads i32 number 1 of a private array", [](Cells x) {
    const xl::Private<int> own(2);
    xl::if_(xl::item() != 77, [&] { own[1] = 1; });
    mark_next();
    const xl::Var<int> kept = own[1];
    x[xl::item()] = kept * 2;
  });
}

TEST_CASE("unwritten: a branch, an index, a shuffle and an atomic use the value") {
  const auto with_array = [](void (*use)(Cells, const xl::Group&, const xl::Shared<int>&)) {
    return [use](Cells x) {
      const xl::Group group(64);
      use(x, group, xl::Shared<int>(1));
    };
  };
  check_found("unwritten", with_array([](Cells x, auto&, auto& array) {
                xl::if_(array[0] > 0, [&] { x[xl::item()] = 1; });
              }));
  check_found("unwritten", with_array([](Cells x, auto&, auto& array) { x[array[0]] = 1; }));
  check_found("unwritten", with_array([](Cells x, auto& group, auto& array) {
                x[xl::item()] = group.subgroup().shuffle(array[0], 0);
              }));
  check_found("unwritten",
              with_array([](Cells, auto&, auto& array) { xl::Atomic(array[0]).add(1); }));
  check_clean(with_array([](Cells, auto&, auto& array) { xl::Atomic(array[0]).exchange(1); }));
  check_clean(with_array([](Cells x, auto&, auto& array) {
    x[xl::item()] = xl::select(xl::item() < 0, array[0] + 1, 0);
  }));
}

TEST_CASE("unwritten: a struct may be copied with fields that are never used") {
  using Pair = xl::Vec<int, 2>;
  const auto copying = [](bool writes_x, bool uses_y) {
    return [=](Cells x) {
      const xl::Private<Pair> pairs(2);
      if (writes_x) pairs[0].x = 1;
      pairs[1] = pairs[0];
      if (uses_y) x[xl::item()] = pairs[1].y;
    };
  };
  check_clean(copying(true, false));
  check_found("i32 number 3 of a private array", copying(true, true));
  check_found("i32 number 0 of a private array", copying(false, false));
}

TEST_CASE("division: by zero is found, unless the quotient is discarded") {
  const Body divide = [](Cells x) {
    mark_next();
    x[xl::item()] = 7 / xl::cast<int>(xl::item() - 99);
  };
  check_found("division by zero: item (99, 0, 0)", divide);
  CHECK_EQ(finding_of(divide, "check:32:lenient"), "");
  check_found("division by zero", [](Cells x) { x[xl::item()] = 7 % x[255]; });
  check_clean([](Cells x) { x[xl::item()] = xl::select(x[255] != 0, 7 / x[255] + 1, 0); });
  check_clean([](Cells x) { xl::if_((x[255] != 0) & (7 / x[255] > 1), [&] { x[0] = 1; }); });
  check_clean([](Cells x) { x[xl::item()] = xl::cast<int>(7.0F / xl::cast<float>(x[255])); });
}

TEST_CASE("barriers: one that only some items reach is refused") {
  const Body divergent = [](Cells) {
    const xl::Group group(64);
    mark_next();
    xl::if_(group.item() < 32, [&] { group.barrier(); });
  };
  check_finding(xl::testing::usage_error([&] { finding_of(divergent); }), "group-uniform");
}

}  // namespace
}  // namespace check_tests
