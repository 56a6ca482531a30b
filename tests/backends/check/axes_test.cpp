// An index beyond its own axis, although the element that it lands on is in the view.

#include "tests/backends/check/common.hpp"

namespace check_tests {
namespace {

/// Runs one item on a packed box of 4x3x2 elements, or on its first plane.
template <class T, int Dimensions>
std::string finding_on_box(const std::function<void(xl::InOut<T, Dimensions>)>& body,
                           const char* device_name = "check") {
  const auto device = xl::Device::open(device_name);
  const xl::Kernel kernel{"planted", [&](xl::InOut<T, Dimensions> box) { body(box); }};
  const auto cells = device.buffer(std::vector<T>(24));
  return finding_in([&] {
    if constexpr (Dimensions == 2) {
      device.launch(kernel, 1, cells.as_2d(4, 3));
    } else {
      device.launch(kernel, 1, cells.as_3d({4, 3, 2}));
    }
  });
}

TEST_CASE("axes: a stencil at the last column") {
  const xl::Kernel shift{"planted", [](xl::Out<float, 2> out, xl::In<float, 2> a) {
                           const auto x = xl::item(0), y = xl::item(1);
                           mark_next();
                           out(x, y) = a(x + 1, y);
                         }};
  const auto device = xl::Device::open("check");
  const auto out = device.buffer<float>(32).as_2d(8, 4);
  const auto a = device.buffer(std::vector<float>(32)).as_2d(8, 4);
  CHECK_EQ(finding_in([&] { device.launch(shift, {7, 4}, out, a); }), "");
  check_finding(finding_in([&] { device.launch(shift, {8, 3}, out, a); }),
                "out of bounds: item (7, 0, 0) reads element (8, 0) of buffer argument 2: x is 8, "
                "and the width is 8");
}

TEST_CASE("axes: rows, planes, fields and atomics") {
  using Plane = xl::InOut<int, 2>;
  using Box = xl::InOut<int, 3>;
  check_finding(finding_on_box<int, 2>([](Plane m) {
                  const xl::InOutSpan<int> row = m.row(1);
                  mark_next();
                  row[-1] = 1;
                }),
                "writes element (-1, 1) of buffer argument 1: x is -1, and the width is 4");
  check_finding(finding_on_box<int, 2>([](Plane m) { xl::Atomic(m(4, 0)).add(1); }),
                "atomically writes element (4, 0)");
  check_finding(finding_on_box<int, 3>([](Box v) { v(0, 3, 0) = 1; }),
                "y is 3, and the height is 3");
  check_finding(finding_on_box<int, 3>([](Box v) { v.row(-1, 1)[0] = 1; }), "y is -1");
  check_finding(finding_on_box<int, 3>([](Box v) { v(0, 0, 2) = 1; }),
                "z is 2, and the depth is 2");
  using Point = xl::Vec<float, 3>;
  check_finding(finding_on_box<Point, 2>([](xl::InOut<Point, 2> m) { m(4, 1).z = 1; }),
                "element (4, 1) of buffer argument 1: x is 4");
}

TEST_CASE("axes: what stays within each axis is clean") {
  CHECK_EQ(finding_on_box<int, 3>([](xl::InOut<int, 3> v) { v(3, 2, 1) = v(0, 0, 0) + 1; }), "");
  CHECK_EQ(finding_on_box<int, 2>([](xl::InOut<int, 2> m) {
             const auto unused = m.row(7);
             m(0, 0) = m.row(0).load_or(4, 1) + xl::cast<int>(unused.size());
           }),
           "");
}

TEST_CASE("axes: the lenient forms only keep an access within its memory") {
  for (const char* name : {"check:32:lenient", "check:lowered"})
    CHECK_EQ(finding_on_box<int, 2>([](xl::InOut<int, 2> m) { m(4, 0) = 1; }, name), "");
}

}  // namespace
}  // namespace check_tests
