// A fault inside a routine of the library is reported at the user's line.

#include <crosslane/algorithms/axpy.hpp>
#include <crosslane/algorithms/gemv.hpp>
#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/algorithms/scan.hpp>
#include <crosslane/models/arrays.hpp>
#include <crosslane/models/pipelines.hpp>
#include <crosslane/models/streams.hpp>

#include "tests/backends/check/common.hpp"

namespace check_tests {
namespace {

using xl::testing::check_mentions;

/// The error leads with the line that was marked last, and has the first as well as all `parts`.
void check_leads(const std::function<void()>& action, const std::vector<std::string>& parts,
                 xl::Location where = xl::Location::current()) {
  marked_lines.clear();
  const std::string error = xl::testing::usage_error(action);
  REQUIRE_FALSE(marked_lines.empty());
  check_mentions(error, "on check:32: " + marked_lines.back() + ": ", where);
  check_mentions(error, marked_lines.front(), where);
  for (const std::string& part : parts) check_mentions(error, part, where);
}

void check_leads_in_kernel(const Body& body, const std::vector<std::string>& parts,
                           xl::Location where = xl::Location::current()) {
  const auto device = xl::Device::open("check:32");
  const auto cells = device.buffer(std::vector<int>(cell_count));
  check_leads([&] { launch(device, body, cells, 64); }, parts, where);
}

TEST_CASE("lines: each call of an algorithm answers for the kernel that they share") {
  const auto device = xl::Device::open("check:32");
  const auto unwritten = device.buffer<float>(10);
  const auto zeros = device.buffer(std::vector<float>(10));
  xl::Sum<float> sum(device);
  CHECK_EQ(sum(zeros), 0);
  check_leads(
      [&] {
        mark_next();
        sum(unwritten);
      },
      {"unwritten memory", "(inside ", "reduce.hpp:"});
  check_leads(
      [&] {
        mark_next();
        sum.enqueue(device.queue(), zeros.slice(0, 1), unwritten);
      },
      {"unwritten memory"});
  check_leads(
      [&] {
        mark_next();
        xl::axpy(device.queue(), 2, unwritten, zeros);
      },
      {"unwritten memory", "axpy.cpp:"});
  check_leads(
      [&] {
        mark_next();
        xl::Scan<float>(device).inclusive(device.queue(), zeros.slice(0, 5), zeros.slice(1, 5));
      },
      {"overlap"});
}

TEST_CASE("lines: a sparse matrix with a column beyond its vector") {
  const auto device = xl::Device::open("check:32");
  const auto ones = device.buffer(std::vector<float>(2, 1));
  const xl::CsrView<float> a{device.buffer(std::vector<std::uint32_t>{0, 2}),
                             device.buffer(std::vector<std::uint32_t>{0, 2}), ones, 2};
  check_leads(
      [&] {
        mark_next();
        xl::gemv(device.queue(), 1, a, ones, 0, device.buffer<float>(1));
      },
      {"out of bounds", "gemv.cpp:"});
}

TEST_CASE("lines: the user's function inside an algorithm") {
  const auto device = xl::Device::open("check:32");
  const auto difference = [](xl::Index i, xl::In<float> x) {
    mark_next();
    return x[i + 1] - x[i];
  };
  xl::Reduction<float(xl::In<float>)> total(device, "total", 0, difference, std::plus<>{});
  const auto x = device.buffer(std::vector<float>(10));
  check_leads(
      [&] {
        mark_next();
        total(10, x);
      },
      {"out of bounds", "(called from "});
}

TEST_CASE("lines: group routines") {
  check_leads_in_kernel(
      [](Cells x) {
        const xl::Group group(64);
        const auto race = [&](xl::Value<int> a, xl::Value<int> b) {
          mark_next();
          x[0] = a;
          return b;
        };
        mark_next();
        static_cast<void>(group.reduce(group.item(), race));
      },
      {"race", "(called from "});
  check_leads_in_kernel(
      [](Cells x) {
        const xl::Group group(64);
        xl::if_(group.item() < 5, [&] {
          mark_next();
          x[0] = group.inclusive_scan(group.item(), std::plus<>{});
        });
      },
      {"group-uniform", "group.hpp:"});
  // The line of std::divides is not the user's.
  check_leads_in_kernel(
      [](Cells x) {
        const xl::Group group(64);
        mark_next();
        x[xl::item()] = group.reduce(group.item(), std::divides<>{});
      },
      {"division by zero"});
}

TEST_CASE("lines: a sampled image") {
  const auto device = xl::Device::open("check:32");
  const xl::Kernel kernel{"planted", [](xl::Out<float> out, xl::In<float, 2> pixels) {
                            const xl::SampledImage image(pixels, 1);
                            mark_next();
                            out[0] = image.sample_inside(3, 0, 0.5f, 0.5f)[0];
                          }};
  const auto pixels = device.buffer(std::vector<float>(16)).as_2d(4, 4);
  check_leads([&] { device.launch(kernel, 1, device.buffer<float>(1), pixels); },
              {"x is 4, and the width is 4", "sampled_image.hpp:"});
}

TEST_CASE("lines: operators") {
  using Pair = xl::Value<xl::Vec<int, 2>>;
  check_leads_in_kernel(
      [](Cells x) {
        const Pair pair(x[0], x[1]);
        mark_next();
        const Pair ratio = 1 / pair;
        x[xl::item() + 2] = ratio.y;
      },
      {"division by zero"});
  check_leads_in_kernel(
      [](Cells x) {
        xl::Var<xl::Vec<int, 2>> pair = Pair(x[0], x[1]);
        mark_next();
        pair /= pair;
        x[xl::item() + 2] = pair.y;
      },
      {"division by zero"});
  check_leads_in_kernel(
      [](Cells) {
        xl::Var<std::uint8_t> small;
        mark_next();
        small = 300;
      },
      {"300 does not fit"});
  check_leads_in_kernel(
      [](Cells x) {
        mark_next();
        swap(x[xl::item()], x[xl::item() + 1]);
      },
      {"race"});
}

TEST_CASE("lines: a short circuit's branch is counted at its own line") {
  const auto device = xl::Device::open("check:32");
  marked_lines.clear();
  const Body body = [](Cells x) {
    const auto odd = xl::item() % 2 == 1;
    const auto even = [&] { return !odd; };
    mark_next();
    const auto either = odd || even;
    x[xl::item()] = xl::cast<int>(either);
  };
  launch(device, body, device.buffer<int>(64), 64);
  std::string divergent;
  for (const xl::LineCounts& counts : device.line_counts()) {
    if (counts.divergent > 0) divergent += counts.file + ":" + std::to_string(counts.line);
  }
  CHECK_EQ(divergent, marked_lines.front());
}

TEST_CASE("lines: streams, arrays and pipelines") {
  const auto device = xl::Device::open("check:32");
  const xl::Stream<float> unwritten(device, 10);
  const xl::StreamKernel twice{"twice", [](xl::Var<float>& x) { x *= 2; }};
  check_leads(
      [&] {
        mark_next();
        twice(unwritten);
      },
      {"unwritten memory"});
  const xl::StreamReduction<float> total("total", 0, std::plus<>{});
  check_leads(
      [&] {
        mark_next();
        static_cast<void>(total(unwritten));
      },
      {"unwritten memory"});

  const xl::Array<int> ones(device, std::vector<int>(10, 1));
  const xl::Array<int> zeros(device, std::vector<int>(10));
  CHECK_EQ(xl::Array<int>(zeros / ones).read()[0], 0);
  check_leads(
      [&] {
        mark_next();
        const xl::Array<int> ratios = ones / zeros;
        static_cast<void>(ratios.read());
      },
      {"division by zero"});

  const auto doubling = [](xl::pipelines::Input<float> in, xl::pipelines::Output<float> out) {
    mark_next();
    out.push(2 * in.pop());
  };
  xl::pipelines::Runner<float> runner(device, xl::pipelines::filter("doubling", {}, doubling));
  check_leads(
      [&] {
        mark_next();
        runner.enqueue(device.queue(), device.buffer<float>(10), unwritten.view());
      },
      {"unwritten memory"});
}

}  // namespace
}  // namespace check_tests
