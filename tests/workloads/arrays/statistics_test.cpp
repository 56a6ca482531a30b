#include <cmath>
#include <random>

#include "tests/workloads/job.hpp"
#include "workloads/arrays/data.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/io/images/image.hpp"

namespace crosslane::workloads::statistics_tests {

using doctest::Contains;
using testing::for_each_device;
using Numbers = std::vector<double>;

bool step_passes(Job job, const Device& device) {
  io::Warnings warnings;
  job.goal = Goal::measure;
  return Workbench::measure(*job.load(warnings), device).passed();
}

TEST_CASE_FIXTURE(Workbench, "histogram has NumPy's edges and edge cases") {
  for_each_device([&](const Device& device) {
    const auto counts = [&](const char* text, const Options::Values& options) {
      solve({"histogram", {file(text)}, options}, device);
      return numbers();
    };
    CHECK(counts("0 1 2 3 4", {{"bins", "4"}}) == Numbers{1, 1, 1, 2});
    CHECK(counts("5 5 5", {{"bins", "2"}}) == Numbers{0, 3});
    CHECK(counts("x\n", {{"bins", "2"}}) == Numbers{0, 0});
    // The fourth edge is 0.30000000000000004, and the eighth 0.7000000000000001.
    CHECK(counts("0 0.3 0.5 0.7 1", {}) == Numbers{1, 0, 1, 0, 0, 1, 1, 0, 0, 1});
    CHECK(counts("nan -inf -1.5 -1 1 1.0000001 inf 1e300", {{"bins", "2"}, {"range", "-1:1"}}) ==
          Numbers{1, 1});
    CHECK(counts("1 2", {{"bins", "1"}, {"range", "1:1"}, {"with-edges", ""}}) ==
          Numbers{0.5, 1.5, 1});
    // The reciprocal of this range is too large for any number.
    CHECK(counts("0 1e-320 3e-320 4e-320", {{"bins", "2"}}) == Numbers{2, 2});
  });
}

TEST_CASE_FIXTURE(Workbench, "columns that may not belong together are not pooled in silence") {
  for (const std::string workload : {"reduce", "histogram", "equalize"}) {
    CAPTURE(workload);
    const auto warning = [&](const char* table) {
      const auto problem = Job{workload, {file(table)}}.load(warnings);
      return take_warnings();
    };
    CHECK(warning("time,value\n0.5,7\n1.5,9\n") == Contains("2x2 numbers are taken as one"));
    CHECK(warning("1,5\n2,25\n") == Contains("--decimal-comma"));
    CHECK(warning("1,5\n2,-25\n") == "");
    CHECK(warning("value\n7\n9\n") == "");
  }
}

TEST_CASE_FIXTURE(Workbench, "histogram puts each edge and its two neighbours in their bins") {
  std::minstd_rand random(11);
  for_each_device([&](const Device& device) {
    for (int trial = 0; trial < (device.info().simulated ? 2 : 20); ++trial) {
      const int bins = 1 + random() % 256;
      const int low = static_cast<int>(random() % 2000) - 1000;
      const int high = low + 2 + static_cast<int>(random() % 90);
      const Options::Values options{{"bins", std::to_string(bins)},
                                    {"range", std::to_string(low) + ".1:" + std::to_string(high)}};
      const auto empty = Job{"histogram", {}, options, "0"}.load(warnings);
      std::vector<float> values;
      for (const float edge : std::any_cast<histogram::Data<float>>(empty->plain_data()).edges) {
        values.insert(values.end(),
                      {std::nextafter(edge, -1e9F), edge, std::nextafter(edge, 1e9F)});
      }
      io::write_array<float>(path("x.npy"), values, {values.size()});
      const Result result = solve({"histogram", {path("x.npy")}, options}, device);
      Numbers expected(bins, 3);
      expected.back() = 4;
      CHECK(numbers() == expected);
      CHECK(field<std::int64_t>(result, "left_out") == 2);
    }
    CHECK(step_passes({"histogram", {}, {}, device.info().simulated ? "8300" : "1000003"}, device));
  });
}

TEST_CASE_FIXTURE(Workbench, "histogram refuses what NumPy does, and plots its counts") {
  CHECK(refusal_of({"histogram", {file("1 nan 3")}}) == Contains("value 2 is nan"));
  CHECK(refusal_of({"histogram", {file("1 -inf")}}) == Contains("give --range"));
  CHECK(refusal_of({"histogram", {file("1e300 1e300")}}) == Contains("too narrow for 10 bins"));
  CHECK(refusal_of({"histogram", {}, {{"range", "0:1e39"}}}) == Contains("too wide for f32"));
  CHECK(refusal_of({"histogram", {}, {{"range", "2:1"}}}) == Contains("below its start"));
  CHECK(refusal_of({"histogram", {}, {{"bins", "0"}}}) == Contains("--bins"));
  for (const char* range : {"1", "0:", "0:inf", "a:b", "0:1:2"}) {
    CHECK(refusal_of({"histogram", {}, {{"range", range}}}) == Contains("two finite numbers"));
  }

  const auto problem = Job{"histogram", {file("0 1 4")}, {{"bins", "2"}}}.load(warnings);
  Progress progress;
  problem->serial_step(progress);
  CHECK(problem->plot().at(0).series.at(0).x == Numbers{0, 2, 4});
  CHECK(problem->plot().at(0).series.at(0).y == Numbers{2, 1});
}

TEST_CASE_FIXTURE(Workbench,
                  "the checks of statistics pass the serial step and find one wrong number") {
  for (const Job& job :
       {Job{"histogram", {}, {}, "100"}, Job{"equalize", {}, {{"levels", "7"}}, "50"},
        Job{"equalize", {file("1 2 2 2 nan 3 3 4")}, {{"levels", "300"}}},
        Job{"random", {}, {}, "8"}, Job{"random", {}, {{"distribution", "bits"}}, "8"},
        Job{"random", {}, {{"distribution", "normal"}}, "8"}}) {
    const auto problem = job.load(warnings);
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).passed());
    const std::span<std::byte> output = step_output(*problem);
    const bool are_floats = job.workload == "random";
    for (std::size_t at = are_floats ? 2 : 0; at < output.size(); at += are_floats ? 4 : 1) {
      output[at] ^= std::byte{1};
      CHECK_FALSE(problem->check(Rounding::defined).passed());
      output[at] ^= std::byte{1};
    }
  }
}

TEST_CASE_FIXTURE(Workbench, "random gives the same stream on every device") {
  std::string first_normals;
  for_each_device([&](const Device& device) {
    const Workload& workload = find_workload("random");
    const auto problem = load(
        workload,
        {.size = "5", .seed = 0, .options = Options(workload.options, {{"distribution", "bits"}})},
        warnings);
    CHECK(measure(*problem, device).passed());
    problem->write(path("bits.npy"), warnings);
    CHECK(numbers("bits.npy") ==
          Numbers{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0xf8e4cca4});
    CHECK(contents("bits.npy").find("u4") != std::string::npos);

    CHECK(step_passes({"random", {}, {}, "0", Precision::f64}, device));
    CHECK(step_passes({"random", {}, {}, "333", Precision::f64}, device));
    const Job normal{"random", {}, {{"distribution", "normal"}}, "333"};
    CHECK(step_passes(normal, device));
    solve(normal, device);
    if (first_normals.empty()) first_normals = contents("out.csv");
    CHECK(contents("out.csv") == first_normals);
  });
}

TEST_CASE_FIXTURE(Workbench, "equalize gives its known answers") {
  for_each_device([&](const Device& device) {
    const auto levels = [&](const char* text) {
      solve({"equalize", {file(text)}, {{"levels", "4"}}}, device);
      return numbers();
    };
    CHECK(levels("15 10 5 1 2 4 3 6 8 7 9 12 13 11 14 0") ==
          Numbers{3, 2, 1, 0, 0, 1, 0, 1, 2, 1, 2, 3, 3, 2, 3, 0});
    CHECK(levels("nan 7 -inf 0 -0 nan") == Numbers{0, 3, 0, 1, 1, 0});
    solve({"equalize", {file("x\n")}}, device);
    CHECK(contents("out.csv").empty());
    CHECK(take_warnings() == "");
    CHECK(levels("3 nan 3") == Numbers{0, 0, 0});
    CHECK(take_warnings() == Contains("the input is constant"));
    CHECK(levels("nan nan") == Numbers{0, 0});
    CHECK(take_warnings() == Contains("every sample is NaN"));
  });
}

TEST_CASE_FIXTURE(Workbench, "one infinite pixel does not blacken an image") {
  for_each_device([&](const Device& device) {
    solve({"equalize", {file("0 0.01 1 100 inf")}, {}, "", Precision::f32}, device);
    CHECK(numbers() == Numbers{0, 51, 102, 153, 204});
    if (device.info().simulated) return;
    CHECK(step_passes({"equalize", {}, {}, "1001x333"}, device));
  });
}

TEST_CASE_FIXTURE(Workbench, "equalize pools an image's colours and passes its alpha through") {
  using Bytes = std::vector<std::uint8_t>;
  const Device device = Device::open("check:32");
  io::write_image(path("in.png"), {2, 1, 4, 255, Bytes{10, 11, 12, 7, 13, 14, 15, 200}}, warnings);
  const Job job{"equalize", {path("in.png")}, {{"levels", "3"}}};
  solve(job, device, "out.png");
  CHECK(std::get<Bytes>(io::read_image(path("out.png"), warnings).samples) ==
        Bytes{0, 0, 128, 7, 128, 255, 255, 200});
  solve(job, device, "out.npy");
  CHECK(numbers("out.npy") == Numbers{0, 0, 1, 1, 2, 2});
  CHECK(io::read_array(path("out.npy"), {}, warnings).shape == std::vector<std::size_t>{1, 2, 3});

  CHECK(io::refusal([&] { return solve(job, device); }) == Contains("only .npy"));
  CHECK(io::refusal([&] {
          return solve({"equalize", {file("1 2")}, job.options}, device, "out.png");
        }) == Contains("an image needs the shape"));
  CHECK(refusal_of({"equalize", {}, {{"levels", "1"}}}) == Contains("--levels"));
}

TEST_CASE_FIXTURE(Workbench, "equalize makes an image of 16 bits for more than 256 levels") {
  solve({"equalize", {file("1 2\n3 4\n")}, {{"levels", "65536"}}, "", Precision::f32},
        Device::open("cpu"), "out.png");
  CHECK(std::get<1>(io::read_image(path("out.png"), warnings).samples) ==
        std::vector<std::uint16_t>{0, 16384, 32768, 49152});
}

}  // namespace crosslane::workloads::statistics_tests
