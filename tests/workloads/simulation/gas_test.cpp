#include <cmath>
#include <numbers>

#include "tests/support/skip.hpp"
#include "tests/workloads/job.hpp"
#include "workloads/simulation/gas/data.hpp"

namespace crosslane::workloads::gas_tests {

using doctest::Approx;
using doctest::Contains;
using testing::for_each_device;

/// The first device that is no interpreter, if there is one.
void on_a_real_device(const std::function<void(const Device&)>& test) {
  for (const Device& device : testing::devices()) {
    if (!device.info().simulated) return test(device);
  }
  testing::skip("it would take an interpreter too long");
}

void check_ideal(const Result& result) {
  const double nt = field<std::int64_t>(result, "particles") * field<double>(result, "temperature");
  const double pv = field<double>(result, "pressure") * field<double>(result, "volume");
  CHECK(std::abs(pv / nt - 1) < 0.1);
  CHECK(field<double>(result, "pv_over_nt") == Approx(pv / nt));
  CHECK(field<double>(result, "energy_drift") < 0.005);
}

TEST_CASE_FIXTURE(Workbench, "gas is nearly ideal at its defaults, and keeps its energy") {
  on_a_real_device([&](const Device& device) {
    const Result result = solve({"gas", {}, {}, "4096"}, device, "out.npy");
    check_ideal(result);
    CHECK(field<double>(result, "temperature") == Approx(1).epsilon(0.02));
    CHECK(4096 * std::numbers::pi / 6 / field<double>(result, "volume") < 0.01);
    CHECK(take_warnings() == "");
  });
}

TEST_CASE_FIXTURE(Workbench,
                  "gas is nearly ideal in a plane and in SI units, and follows Maxwell") {
  on_a_real_device([&](const Device& device) {
    const Options::Values options{
        {"dimensions", "2"}, {"temperature", "4e-21"}, {"diameter", "3e-10"}, {"box", "6e-8"}};
    const auto problem = Job{"gas", {}, options, "500"}.load(warnings);
    const auto run = problem->start(device);
    Progress progress;
    run->upload();
    run->solve(progress);
    run->download();
    device.finish();
    const Result result = run->result(warnings);
    check_ideal(result);
    CHECK(field<double>(result, "temperature") / 4e-21 == Approx(1).epsilon(0.02));
    CHECK(field<double>(result, "volume") / 36e-16 == Approx(1));

    // The largest gap between the two distribution functions, as Kolmogorov measures it.
    const Plot plot = problem->plot();
    const Series& bars = plot.at(1).series.at(0);
    const Series& curve = plot.at(1).series.at(1);
    double gap = 0;
    for (std::size_t k = 0; k + 1 < curve.x.size(); ++k) {
      gap += ((curve.y[k] + curve.y[k + 1]) / 2 - bars.y.at(k / 5)) * curve.x[1];
      REQUIRE(std::abs(gap) < 2 / std::sqrt(500.0));
    }
    CHECK(std::abs(plot.at(0).series.at(0).y.back()) == field<double>(result, "energy_drift"));
  });
}

TEST_CASE_FIXTURE(Workbench, "gas: a particle bounces off two walls, and they feel it") {
  const std::string particles = file("x,y,z,vx,vy,vz,mass\n9.5,0.25,5,1,-1,1,1\n");
  for_each_device([&](const Device& device) {
    const Options::Values options{{"box", "10"}, {"dt", "0.375"}, {"steps", "2"}};
    const Result result = solve({"gas", {particles}, options, "", Precision::f32}, device);
    CHECK(numbers() == std::vector<double>{9.75, 0.5, 5.75, -1, 1, 1, 1});
    CHECK(field<double>(result, "pressure") * 600 * 0.75 == Approx(4));
    CHECK(field<double>(result, "temperature") == 1);
    CHECK(field<double>(result, "energy_drift") == 0);
  });
}

TEST_CASE_FIXTURE(Workbench, "gas: unequal masses collide as elastic balls do") {
  const std::string particles = file("4 5 5 2 0 0 3\n5.5 5 5 0 0 0 1\n");
  on_a_real_device([&](const Device& device) {
    const Options::Values options{{"box", "10"}, {"dt", "0.002"}, {"steps", "400"}};
    solve({"gas", {particles}, options, "", Precision::f32}, device);
    CHECK(numbers().at(3) == Approx(1).epsilon(1e-3));
    CHECK(numbers().at(10) == Approx(3).epsilon(1e-3));
  });
}

void check_step(const Job& job, const Device& device) {
  io::Warnings warnings;
  CHECK(Workbench::measure(*job.load(warnings), device).passed());
}

TEST_CASE("a step of gas stays within its bound, dilute and dense") {
  for_each_device([](const Device& device) {
    check_step({"gas", {}, {{"box", "4"}, {"dt", "0.2"}}, "67"}, device);
    if (!device.info().simulated) check_step({"gas", {}, {{"box", "7"}}, "2501"}, device);
  });
  on_a_real_device([](const Device& device) {
    check_step({"gas", {}, {}, "20001"}, device);
    check_step({"gas", {}, {{"box", "30"}, {"dimensions", "2"}}, "1001", Precision::f64}, device);
  });
}

TEST_CASE_FIXTURE(Workbench, "gas's check passes the serial step and finds one wrong number") {
  const auto problem = Job{"gas", {}, {{"box", "2.5"}}, "20"}.load(warnings);
  Progress progress;
  problem->serial_step(progress);
  CHECK(problem->check(Rounding::defined).passed());
  for (Vec<float, 3>& triple : std::any_cast<gas::Data<float>>(problem->plain_data()).after) {
    const float right = std::exchange(triple.y, triple.y + 1e-4F);
    CHECK_FALSE(problem->check(Rounding::defined).passed());
    triple.y = right;
  }
}

TEST_CASE_FIXTURE(Workbench, "gas refuses what it cannot simulate") {
  const auto with = [&](Options::Values options) {
    return refusal_of({"gas", {}, std::move(options)});
  };
  CHECK(with({{"temperature", "0"}}) == Contains("--temperature takes a positive number"));
  CHECK(with({{"box", "0.5"}}) == Contains("narrower"));
  CHECK(with({{"box", "1e6"}}) == Contains("--precision f64"));
  CHECK(with({{"dt", "1e9"}}) == Contains("--dt"));
  CHECK(with({{"steps", "-1"}}) == Contains("--steps"));
  CHECK(refusal_of({"gas", {}, {}, "0"}) == Contains("no data"));
  CHECK(refusal_of({"gas", {}, {}, "1e12"}) == Contains("at most"));
  CHECK(refusal_of({"gas", {file("x,y,z,vx,vy,vz,m\n")}}) == Contains("no data"));
  CHECK(refusal_of({"gas", {file("1 1 1 0 0 0 1\n1 -2 1 0 0 0 1\n")}}) ==
        Contains("row 2 has y = -2"));
  CHECK(refusal_of({"gas", {file("1 1 4 0 0 0 1\n")}, {{"box", "3"}}}) == Contains("z = 4"));
  CHECK(refusal_of({"gas", {file("1 1 1 0 0 0 0\n")}}) == Contains("positive mass"));
  CHECK(refusal_of({"gas", {file("1 1 1 1e200 0 0 1\n")}}) == Contains("too large"));
  CHECK(refusal_of({"gas", {file("1 1 1 0 0 0 1\n")}, {{"dimensions", "2"}}}) == Contains("z = 0"));
}

}  // namespace crosslane::workloads::gas_tests
