// Variables of the host that a kernel's function reads too early, or writes too often.

#include <crosslane/algorithms/reduce.hpp>

#include "tests/core/common.hpp"

namespace core_tests {
namespace {

float global_gain = 1;

TEST_CASE("host state: a capture or a global that changes is an error at its line") {
  for (const char* name : {"openmp", "check"}) {
    const auto device = xl::Device::open(name);
    const auto y = device.buffer<float>(1);
    float gain = 2;
    const std::string line = next_line();
    const xl::Kernel kernel("gain", [&](xl::Out<float> out) { out[0] = gain * global_gain * 10; });
    const auto launch = [&] { return usage_error([&] { device.launch(kernel, 1, y); }); };
    launch();
    for (const float changed : {3.F, 4.F}) {
      gain = changed;
      check_mentions(launch(), line);
      check_mentions(launch(), "xl::Value");
    }
    gain = 2;
    check_mentions(launch(), "nothing was thrown");
    CHECK_EQ(y.read()[0], 20);

    global_gain = 7;
    // Launch 3 is looked at only by the interpreter, and launch 4 everywhere.
    check_mentions(launch(), device.info().simulated ? line : "nothing was thrown");
    check_mentions(launch(), line);
    global_gain = 1;
  }
}

TEST_CASE("host state: tables, sizes, choices of arguments and an algorithm's function count") {
  const auto device = xl::Device::open("check");
  const auto y = device.buffer<int>(8);
  int host = 0;
  const auto check_noticed = [&](const auto& launch) {
    host = 1;
    launch();
    host = 2;
    check_mentions(usage_error(launch), "has changed");
  };
  using Body = std::function<void(xl::Out<int>, xl::Value<int>, xl::Value<int>)>;
  const std::vector<Body> bodies{
      [&](auto out, auto a, auto) { out[0] = xl::Table<int>(std::vector{5, host})[a]; },
      [&](auto out, auto a, auto b) { out[0] = host == 1 ? a : b; },
      [&](auto out, auto a, auto) {
        for (int k = 0; k < host; ++k) out[k] = a;
      },
      [&](auto, auto, auto) { const xl::Group group(host); }};
  for (const Body& body : bodies) {
    const xl::Kernel<void(xl::Out<int>, xl::Value<int>, xl::Value<int>)> kernel("reads", body);
    check_noticed([&] { device.launch(kernel, 1, y, 0, 1); });
  }
  xl::Reduction<int()> sum(
      device, "sum", 0, [&](xl::Index i) { return xl::cast<int>(i) * host; }, std::plus<>{});
  check_noticed([&] { sum(10); });
}

TEST_CASE("host state: the function runs at launches 1, 2, 4 and so on, or once if asked") {
  const auto device = xl::Device::open("openmp");
  for (const bool once : {false, true}) {
    int runs = 0;
    const xl::Kernel kernel("counted", [&] { ++runs; }, {.trace_once = once});
    for (int launch = 0; launch < 1000; ++launch) device.launch(kernel, 1);
    CHECK_EQ(runs, once ? 1 : 10);
  }
}

std::string first_error(const std::function<void(const xl::InOut<float>&)>& body) {
  const auto device = xl::Device::open("check");
  const xl::Kernel kernel("assigns", [&](xl::InOut<float> y) { body(y); });
  return usage_error([&] { device.launch(kernel, 1, device.buffer(std::vector<float>(4))); });
}

TEST_CASE("host state: an assignment to the host in a traced branch or loop is an error") {
  std::string line;
  const auto check_refused = [&](const auto& body) {
    const std::string error = first_error(body);
    check_mentions(error, line + " this traced");
    check_mentions(error, "xl::Var");
  };
  check_refused([&](const auto& y) {
    float w = 1;
    line = next_line();
    xl::if_(y[0] > 0, [&] { w = 0.5F; });
    y[1] = w;
  });
  check_refused([&](const auto& y) {
    bool negative = false;
    line = next_line();
    xl::if_(y[0] > 0, [&] { y[2] = 1; }).else_([&] { y[2] = 2, negative = true; });
    xl::if_(y[3] == 0, [&] { y[1] = negative ? -1.F : 1.F; });
  });
  check_refused([&](const auto& y) {
    xl::Var sum = 0.F;
    int count = 0;
    line = next_line();
    for (auto k : xl::range(y.size())) sum += y[k], ++count;
    y[0] = sum / count;
  });
  check_mentions(first_error([](const auto& y) {
                   xl::Private<float> from(1);
                   xl::Private<float> to(1);
                   xl::if_(y[0] > 0, [&] { std::swap(from, to); });
                 }),
                 "swapped");
}

TEST_CASE("host state: a body may have host variables, arrays and messages of its own") {
  check_mentions(first_error([](const auto& y) {
                   int unread = 0;
                   xl::if_(y[0] == 0, [&] {
                     const xl::Private<float> mine(1);
                     xl::Var sum = 0.F;
                     for (int k = 1; k < 3; ++k) sum += k + ++unread;
                     mine[0] = sum;
                     xl::check(mine[0] > 0, "positive");
                   });
                   const xl::Private<float> later(2);
                   xl::Var value = y[1];
                   later[0] = value;
                   xl::check(later[0] == 0, "zero");
                 }),
                 "nothing was thrown");
}

}  // namespace
}  // namespace core_tests
