// The workloads reduce, scan and sort.

#include <algorithm>
#include <cmath>

#include "tests/workloads/job.hpp"
#include "workloads/arrays/data.hpp"

namespace crosslane::workloads::sequences {
namespace {

using testing::for_each_device;
using Numbers = std::vector<double>;

TEST_CASE_FIXTURE(Workbench, "reduce finds the first of tied extremes, and a NaN wherever it is") {
  for_each_device([&](const Device& device) {
    const auto reduced = [&](const std::string& text, const std::string& op) {
      return solve({"reduce", {file(text, "x.txt")}, {{"op", op}}}, device);
    };
    CHECK(field<double>(reduced("1,2\n3,4.5\n", "sum"), "value") == 10.5);
    CHECK(numbers() == Numbers{10.5});
    const Result least = reduced("4.5 -2 7 -2 7", "min");
    CHECK(field<double>(least, "value") == -2);
    CHECK(field<std::int64_t>(least, "index") == 1);
    CHECK(field<std::int64_t>(reduced("4 -2 7 -2 7", "max"), "index") == 2);
    CHECK(field<std::int64_t>(reduced("inf inf", "min"), "index") == 0);

    std::int64_t place = 0;
    for (const char* text : {"NaN 4 -2 7", "7 NaN 4 -2", "-2 7 NaN NaN", "4 -2 7 NaN"}) {
      for (const char* op : {"min", "max"}) {
        const Result result = reduced(text, op);
        CHECK(std::isnan(field<double>(result, "value")));
        CHECK(field<std::int64_t>(result, "index") == place);
      }
      ++place;
    }
  });
}

TEST_CASE_FIXTURE(Workbench, "scan and sort give their known answers") {
  const std::string terms = file("3 -1 4 1.5", "terms.txt");
  const std::string keys = file("2 nan 0 -inf -0 2 -1", "keys.txt");
  for_each_device([&](const Device& device) {
    if (device.info().simulated && device.traits().subgroup_width != 64) return;
    solve({"scan", {terms}}, device);
    CHECK(numbers() == Numbers{3, 2, 6, 7.5});
    solve({"scan", {terms}, {{"exclusive", ""}}}, device);
    CHECK(numbers() == Numbers{0, 3, 2, 6});
    solve({"sort", {keys}, {{"indices", ""}}}, device);
    CHECK(numbers() == Numbers{3, 6, 2, 4, 0, 5, 1});
    solve({.workload = "sort", .files = {keys}, .precision = Precision::f32}, device);
    const Numbers sorted = numbers();
    CHECK(Numbers(sorted.begin(), sorted.end() - 1) == Numbers{-INFINITY, -1, 0, 0, 2, 2});
    CHECK((!std::signbit(sorted[2]) && std::signbit(sorted[3]) && std::isnan(sorted[6])));
  });
}

TEST_CASE_FIXTURE(Workbench, "an empty sequence has a sum, but no least element") {
  const std::string empty = file("height\n", "empty.csv");
  for_each_device([&](const Device& device) {
    CHECK(solve({"reduce", {empty}}, device).failure == "");
    CHECK(numbers() == Numbers{0});
    for (const Job& job : {Job{"scan", {empty}}, Job{"sort", {empty}, {{"indices", ""}}}}) {
      CHECK(field<std::int64_t>(solve(job, device, "out.npy"), "elements") == 0);
      CHECK(numbers("out.npy").empty());
    }
  });
  CHECK(refusal_of({"reduce", {empty}, {{"op", "min"}}}) ==
        doctest::Contains("empty.csv: no data"));
}

TEST_CASE_FIXTURE(Workbench, "a matrix is sorted as one sequence, with a warning") {
  solve({"sort", {file("4,3\n2,1\n", "m.csv")}}, testing::devices().front());
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("2x2 numbers are taken as one sequence") != std::string::npos);
  CHECK(numbers() == Numbers{1, 2, 3, 4});
}

TEST_CASE_FIXTURE(Workbench, "steps pass their checks, and spoiled ones fail") {
  const auto passes_until = [&](Job job, const std::function<void(const std::any&)>& spoil) {
    job.size = "40001";
    job.precision = Precision::f32;
    job.goal = Goal::measure;
    CAPTURE(job.workload);
    const std::unique_ptr<Problem> problem = job.load(warnings);
    CHECK(measure(*problem, Device::open("cpu")).passed());
    problem->poison();
    CHECK_FALSE(problem->check(Rounding::defined).passed());
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).passed());
    spoil(problem->plain_data());
    CHECK_FALSE(problem->check(Rounding::defined).passed());
  };
  using std::any_cast;
  passes_until({"reduce"}, [](auto data) { any_cast<reduce::Data<float>>(data).sum[0] += 0.1F; });
  passes_until({"reduce", {}, {{"op", "max"}}},
               [](auto data) { any_cast<reduce::Data<float>>(data).extreme[0].index += 1; });
  passes_until({"scan"}, [](auto data) { any_cast<scan::Data<float>>(data).sums.back() += 0.3F; });
  passes_until({"sort"}, [](auto data) {
    const std::span<float> sorted = any_cast<sort::Data<float>>(data).sorted;
    sorted.front() = -2;
  });
  passes_until({"sort", {}, {{"indices", ""}}}, [](auto data) {
    const std::span<std::uint64_t> indices = any_cast<sort::Data<float>>(data).indices;
    indices[9] = indices[8];
  });

  const Job ties{"sort", {file("0 -0.0 1", "ties.txt")}};
  const std::unique_ptr<Problem> problem = ties.load(warnings);
  std::ranges::copy(Numbers{-0.0, 0, 1},
                    any_cast<sort::Data<double>>(problem->plain_data()).sorted.begin());
  CHECK_FALSE(problem->check(Rounding::defined).passed());
}

}  // namespace
}  // namespace crosslane::workloads::sequences
