#include <cmath>
#include <numbers>

#include "tests/workloads/job.hpp"
#include "workloads/simulation/heat/data.hpp"

namespace crosslane::workloads {
namespace {

using doctest::Contains;
using testing::for_each_device;

void check_heat_step(const char* size, Precision precision, const Device& device) {
  INFO("size ", doctest::String(size));
  io::Warnings warnings;
  const auto problem = Job{"heat", {}, {}, size, precision, Goal::measure}.load(warnings);
  CHECK(Workbench::measure(*problem, device).passed());
}

TEST_CASE_FIXTURE(Workbench, "heat spreads a hot cell and keeps the edges") {
  const std::string grid = file("0 0 0 0 0\n0 16 0 0 8\n0 0 0 0 0\n0 0 0 0 -3\n");
  for_each_device([&](const Device& device) {
    const auto after = [&](const char* steps) {
      solve({"heat", {grid}, {{"rate", "0.25"}, {"steps", steps}}, "", Precision::f32}, device);
      return numbers();
    };
    using Cells = std::vector<double>;
    CHECK(after("0") == Cells{0, 0, 0, 0, 0, 0, 16, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0, -3});
    CHECK(after("1") == Cells{0, 0, 0, 0, 0, 0, 0, 4, 2, 8, 0, 4, 0, 0, 0, 0, 0, 0, 0, -3});
    CHECK(after("2") == Cells{0, 0, 0, 0, 0, 0, 2, 0.5, 3, 8, 0, 0, 2, 0.5, 0, 0, 0, 0, 0, -3});
    CHECK(take_warnings() == "");
  });
}

TEST_CASE_FIXTURE(Workbench, "heat damps a sine wave in three dimensions by its eigenvalue") {
  const std::vector<std::size_t> shape{6, 9, 19};
  const auto angle = [&](int d) { return std::numbers::pi / static_cast<double>(shape[d] - 1); };
  const double factor =
      1 + 0.1 * (2 * (std::cos(angle(0)) + std::cos(angle(1)) + std::cos(angle(2))) - 6);
  std::vector<double> wave;
  std::vector<double> damped;
  for (std::size_t k = 0; k < shape[0] * shape[1] * shape[2]; ++k) {
    const std::size_t row = k / shape[2];
    const std::size_t plane = row / shape[1];
    wave.push_back(std::sin(angle(0) * plane) * std::sin(angle(1) * (row % shape[1])) *
                   std::sin(angle(2) * (k % shape[2])));
    damped.push_back(wave.back() * std::pow(factor, 5));
  }
  io::write_array<double>(path("wave.npy"), wave, shape);
  for_each_device([&](const Device& device) {
    const Result result = solve({"heat", {path("wave.npy")}, {{"steps", "5"}}}, device, "out.npy");
    CHECK(field<std::int64_t>(result, "width") == 19);
    CHECK(field<std::int64_t>(result, "depth") == 6);
    CHECK(field<std::int64_t>(result, "steps") == 5);
    CHECK(io::read_array(path("out.npy"), {}, warnings).shape == shape);
    CHECK(distance(numbers("out.npy"), damped) < 1e-14);
  });
}

TEST_CASE("heat stays within its bound at sizes that leave partial groups") {
  for_each_device([](const Device& device) {
    for (const char* size : {"1", "2x7", "3", "16x3", "261x11"}) {
      check_heat_step(size, Precision::f32, device);
    }
    for (const char* size : {"5x4x1", "4x1x5", "3x3x3", "67x10x6"}) {
      check_heat_step(size, Precision::f64, device);
    }
  });
}

TEST_CASE("heat's tunables leave its result right") {
  const DeviceOptions options{
      .tunables = {{"items_x", 8}, {"items_y", 2}, {"items_z", 2}, {"heat.group_size", 6}}};
  check_heat_step("50x7x5", Precision::f32, Device::open("check:lowered", options));
  CHECK(io::refusal([] {
          check_heat_step("9", Precision::f32,
                          Device::open("check", {.tunables = {{"items_x", 3}}}));
        }) == Contains("items_x"));
}

TEST_CASE_FIXTURE(Workbench, "heat's check passes the serial step and finds one wrong cell") {
  for (const char* size : {"5x4", "5x4x3"}) {
    const auto problem = Job{"heat", {}, {}, size}.load(warnings);
    const auto grid = std::any_cast<heat::Data<float>>(problem->plain_data());
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).passed());
    for (float& cell : grid.next) {
      const float right = std::exchange(cell, cell + 1e-5F);
      CHECK_FALSE(problem->check(Rounding::defined).passed());
      cell = right;
    }
  }
}

TEST_CASE_FIXTURE(Workbench, "heat refuses what is no grid, and warns of an unstable rate") {
  CHECK(refusal_of({"heat", {file("1\n2\n3\n")}}) == Contains("2 or 3 dimensions, not 1"));
  CHECK(refusal_of({"heat", {}, {}, "2x2x2x2"}) == Contains("not 4"));
  CHECK(refusal_of({"heat", {}, {}, "4x0"}) == Contains("needs a cell"));
  CHECK(refusal_of({"heat", {}, {}, "4x"}) == Contains("--size"));
  CHECK(refusal_of({"heat", {}, {}, "1e9x1e9x1e9"}) == Contains("any memory"));
  CHECK(refusal_of({"heat", {}, {}, "1e9"}) == Contains("any memory"));
  CHECK(refusal_of({"heat", {}, {{"rate", "-1"}}}) == Contains("negative"));
  CHECK(refusal_of({"heat", {}, {{"rate", "1e300"}}}) == Contains("f32"));
  CHECK(refusal_of({"heat", {}, {{"rate", "0.2"}}, "3x3x3"}) == "(accepted)");
  CHECK(take_warnings() == Contains("above 1/6"));
}

}  // namespace
}  // namespace crosslane::workloads
