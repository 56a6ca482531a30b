// Plain `check` runs each launch with subgroups of 32 and of 64.

#include "tests/backends/check/common.hpp"

namespace check_tests {
namespace {

/// Takes the first lane of each subgroup to be every 32nd item.
template <class T>
void sum_by_32(xl::InOut<T> x) {
  const xl::Group group(64);
  const auto sum = group.subgroup().reduce(xl::Value<T>(1), std::plus<>{});
  xl::if_(group.item() % 32 == 0, [&] { x[xl::item() / 32] = sum; });
}

TEST_CASE("widths: a result that differs is found, and the program gets the first") {
  check_found("byte number 0 of buffer argument 1 is 32 with subgroups of 32, and 64 with",
              sum_by_32<int>);
  CHECK_EQ(finding_of(sum_by_32<int>, "check:32"), "");
  CHECK_EQ(finding_of(sum_by_32<int>, "check:64"), "");

  const auto device = xl::Device::open("check");
  const auto sums = device.buffer<float>(2);
  const xl::Kernel kernel{"planted", &sum_by_32<float>};
  check_finding(finding_in([&] { device.launch(kernel, 64, sums); }), "f32 number 0");
  CHECK(sums.read() == std::vector<float>{32, 32});
}

TEST_CASE("widths: a kernel that fails only at 64 says so") {
  check_found("(with subgroups of 64)", [](Cells x) {
    const xl::Group group(32);
    x[xl::item()] = group.subgroup().shuffle(group.item(), 0);
  });
  check_found("which has 32 (with subgroups of 64)", [](Cells) {
    const xl::Group group(64);
    const xl::Private<int> by_lane(32);
    mark_next();
    by_lane[group.subgroup().lane()] = 1;
  });
}

TEST_CASE("widths: groups may follow the width, and in-place work is done once") {
  const auto device = xl::Device::open("check");
  const auto cells = device.buffer(std::vector<int>(100, 1));
  const Body increment = [](Cells x) {
    const xl::Group group(xl::traits().subgroup_width);
    xl::if_(x.contains(xl::item()), [&] { x[xl::item()] += 1; });
  };
  launch(device, increment, cells, 100);
  CHECK(cells.read() == std::vector<int>(100, 2));
}

TEST_CASE("widths: a sum may round differently, even where it cancels") {
  const xl::Kernel kernel{"total", [](xl::Out<float> total, xl::In<float> x) {
                            const xl::Group group(64);
                            const auto sum = group.reduce(x[xl::item()], std::plus<>{});
                            xl::if_(group.item() == 0, [&] { total[0] = sum; });
                          }};
  std::vector<float> terms(64);
  terms[0] = 1e8F;
  terms[1] = 1;
  terms[32] = -1e8F;
  const auto total_on = [&](const char* name) {
    const auto device = xl::Device::open(name);
    const auto total = device.buffer<float>(1);
    device.launch(kernel, 64, total, device.buffer(terms));
    return total.read()[0];
  };
  CHECK_NE(total_on("check:32"), total_on("check:64"));
  CHECK_EQ(total_on("check"), total_on("check:32"));
}

TEST_CASE("widths: halves may differ by a step, and no more") {
  const xl::Kernel kernel{"planted", [](xl::Out<xl::half> out, xl::Value<float> at_64) {
                            const xl::Group group(64);
                            const auto lanes = xl::popcount(group.subgroup().ballot(true));
                            out[xl::item()] = xl::select(lanes == 64, at_64, 1024);
                          }};
  const auto device = xl::Device::open("check");
  const auto out = device.buffer<xl::half>(64);
  CHECK_NOTHROW(device.launch(kernel, 64, out, 1025));
  check_finding(finding_in([&] { device.launch(kernel, 64, out, 1026); }), "f16 number 0");
}

}  // namespace
}  // namespace check_tests
