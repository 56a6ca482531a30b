#include <cmath>

#include "tests/workloads/job.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads::solver_tests {

using doctest::Contains;
using testing::for_each_device;

constexpr const char* coordinate_header = "%%MatrixMarket matrix coordinate real general\n";
constexpr std::array iterations{"jacobi", "gauss-seidel"};
constexpr std::array solvers{"jacobi", "gauss-seidel", "lu"};

/// For tests of the host's logic, whose further kernel variants would take such a driver a minute.
bool compiles_slowly(const Device& device) {
  return device.info().backend == "opencl" && device.info().kind == DeviceKind::cpu;
}

doctest::String ending(const Result& result) {
  return (field<std::string>(result, "status") + " " +
          std::to_string(field<std::int64_t>(result, "steps")))
      .c_str();
}

TEST_CASE_FIXTURE(Workbench, "jacobi gives the textbook's iterates") {
  const Job job{"jacobi",
                {file("15 -1 2 30\n2 -10 1 23\n1 3 18 -22\n")},
                {{"tolerance", "0.01"}, {"history", path("history.csv")}}};
  for_each_device([&](const Device& device) {
    const Result result = solve(job, device);
    CHECK(ending(result) == "converged 4");
    CHECK(field<std::string>(result, "dominance") == "both");
    CHECK(distance(numbers(), {2, -2.0013, -1.0007}) < 6e-5);
    CHECK(contents("history.csv").starts_with("step,change,residual,x1,x2,x3\n"));
    const std::vector<double> history = numbers("history.csv");
    CHECK(distance(history, {1, 2.3,    0.1288, 2,      -2.3,    -1.2222,  //
                             2, 0.2778, 0.0213, 2.0096, -2.0222, -0.9500,  //
                             3, 0.0468, 0.0037, 1.9919, -1.9931, -0.9968,  //
                             4, 0.0082, 0.0005, 2.0000, -2.0013, -1.0007}) < 1e-4);
    CHECK(history[20] == field<double>(result, "residual"));
  });
}

TEST_CASE_FIXTURE(Workbench, "jacobi reports divergence, and growth alone does not stop it") {
  const std::string system = file("1 3 18 -22\n15 -1 2 30\n2 -10 1 23\n");
  for_each_device([&](const Device& device) {
    CHECK(ending(solve({"jacobi", {system}, {{"max-steps", "2"}}}, device)) == "max-steps 2");
    CHECK(numbers() == std::vector<double>{-346, -314, -233});
    CHECK(ending(solve({"jacobi", {system}, {{"max-steps", "16"}}}, device)) == "diverged 16");
    if (device.info().simulated) return;
    const Result result = solve({"jacobi", {system}}, device);
    CHECK(field<std::string>(result, "status") == "diverged");
    CHECK(field<std::int64_t>(result, "steps") < 1000);
    CHECK(field<std::string>(result, "dominance") == "none");
    CHECK_FALSE(result.has_output);
    CHECK_FALSE(result.failure.empty());
  });
}

TEST_CASE_FIXTURE(Workbench, "gauss-seidel gives the textbook's iterates") {
  const std::string system = file("15 -1 2 30\n2 -10 1 23\n1 3 18 -22\n");
  const Job job{"gauss-seidel", {system}, {{"tolerance", "0.01"}, {"history", path("h.csv")}}};
  for_each_device([&](const Device& device) {
    CHECK(ending(solve(job, device)) == "converged 3");
    CHECK(distance(numbers("h.csv"), {1, 2, 0.0234, 2, -1.9, -1.0167,               //
                                      2, 0.0999, 0.0030, 2.0089, -1.9999, -1.0005,  //
                                      3, 0.0088, 0.0000, 2.0001, -2.0000, -1.0000}) < 1e-4);
  });
}

TEST_CASE_FIXTURE(Workbench, "an iteration plots its change and residual without a history file") {
  const Workload& workload = find_workload("gauss-seidel");
  const auto problem = load(workload,
                            {.files = {file("4 1 5\n1 2 3\n")},
                             .options = Options(workload.options, {{"max-steps", "2"}}),
                             .wants_plot = true},
                            warnings);
  const auto run = problem->start(Device::open("check:32"));
  Progress progress;
  run->upload();
  run->solve(progress);
  const Chart chart = problem->plot().at(0);
  CHECK(chart.y.logarithmic);
  CHECK(chart.series.at(0).x == std::vector<double>{1, 2});
  CHECK(chart.series.at(0).y == std::vector<double>{1.25, 0.21875});
  CHECK(chart.series.at(1).y.at(0) == doctest::Approx(0.875 / std::sqrt(34)));
}

TEST_CASE_FIXTURE(Workbench, "solvers read rows as rows, dense or sparse") {
  const std::string dense = file("4 1 0\n2 5 1\n0 3 6\n");
  const std::string sparse = file(
      std::string(coordinate_header) + "3 3 7\n1 1 4\n1 2 1\n2 1 2\n2 2 5\n2 3 1\n3 2 3\n3 3 6\n",
      "a");
  const std::string b = file("6 15 24\n", "b");
  for_each_device([&](const Device& device) {
    for (const std::string& a : {dense, sparse}) {
      const auto one_step = [&](const char* solver, const char* ordering) {
        const Job job{solver, {a, b}, {{"max-steps", "1"}, {"ordering", ordering}}};
        CHECK(solve(job, device).has_output);
        return numbers();
      };
      CHECK(one_step("jacobi", "") == std::vector<double>{1.5, 3, 4});
      CHECK(distance(one_step("gauss-seidel", "sequential"), {1.5, 2.4, 2.8}) < 1e-15);
      // Rows 1 and 3 share a colour, and go before row 2.
      CHECK(distance(one_step("gauss-seidel", "colour"), {1.5, 1.6, 4}) < 1e-15);
      if (!compiles_slowly(device)) CHECK(distance(one_step("lu", ""), {1, 2, 3}) < 1e-15);
    }
  });
}

TEST_CASE_FIXTURE(Workbench, "solvers add repeated entries, with b beside A or in it") {
  const std::string entries = "1 1 3\n1 2 1\n2 1 1\n2 2 3\n1 1 1\n";
  const std::vector beside{file(coordinate_header + ("2 2 5\n" + entries)), file("6\n7\n", "b")};
  const std::vector within{file(coordinate_header + ("2 3 7\n1 3 6\n2 3 7\n" + entries), "ab")};
  for_each_device([&](const Device& device) {
    if (compiles_slowly(device)) return;
    for (const char* solver : solvers) {
      for (const auto& files : {beside, within}) {
        CHECK(solve({solver, files}, device).failure == "");
        CHECK(distance(numbers(), {1, 2}) < 1e-5);
      }
    }
  });
}

TEST_CASE_FIXTURE(Workbench, "solvers are not misled by an odd b") {
  const std::string a = file("4 1\n3.5 4\n");
  for_each_device([&](const Device& device) {
    if (compiles_slowly(device)) return;
    for (const char* solver : solvers) {
      CAPTURE(solver);
      const auto with = [&](const std::string& b) {
        return solve({solver, {a, file(b, "b")}}, device);
      };
      CHECK(ending(with("1 nan\n")) == "diverged 1");
      CHECK(ending(with("nan 1\n")) == "diverged 1");
      CHECK(with("1 inf\n").failure.ends_with("b holds a NaN or an infinity"));
      CHECK(field<double>(with("0 0\n"), "residual") == 0);
      if (device.info().simulated) continue;
      for (const std::string power : {"e200", "e-200"}) {
        CHECK(with("5" + power + " 7.5" + power).failure == "");
        CHECK(numbers()[1] / std::stod("1" + power) == doctest::Approx(1).epsilon(1e-5));
      }
    }
  });
}

TEST_CASE_FIXTURE(Workbench, "one line of two numbers is one equation") {
  for (const char* solver : solvers) {
    solve({solver, {file("2 6\n")}}, testing::devices().front());
    CHECK(numbers() == std::vector<double>{3});
  }
}

TEST_CASE_FIXTURE(Workbench, "lu pivots past a zero diagonal, and writes nothing if singular") {
  for_each_device([&](const Device& device) {
    if (compiles_slowly(device)) return;
    CHECK(ending(solve({"lu", {file("0 2 4\n1 1 3\n")}}, device)) == "solved 1");
    CHECK(numbers() == std::vector<double>{1, 2});
    const Result singular = solve({"lu", {file("1 2 3\n2 4 5\n")}}, device);
    CHECK(ending(singular) == "singular 1");
    CHECK(singular.failure.ends_with("column 2"));
    CHECK_FALSE(singular.has_output);
    CHECK(ending(solve({"lu", {file("1e-200 0 1e200\n0 1 1\n")}}, device)) == "diverged 1");
  });
}

TEST_CASE_FIXTURE(Workbench, "small steps do not pass for convergence") {
  const std::string slow = io::corpus_file("mtx/orsirr_1.mtx");
  if (slow.empty()) return;
  for_each_device([&](const Device& device) {
    if (compiles_slowly(device)) return;
    for (const std::string solver : iterations) {
      const Result first =
          solve({solver, {slow}, {{"tolerance", "0.01"}, {"max-steps", "1"}}}, device);
      CHECK(ending(first) == "max-steps 1");
      CHECK(std::abs(field<double>(first, "residual") - (solver == "jacobi" ? 1.1 : 1.19)) < 0.05);
      CHECK(take_warnings() == Contains("b = A*1"));
    }
  });
}

TEST_CASE_FIXTURE(Workbench, "matrices from the field are solved, or the cause is named") {
  const auto corpus = [](const std::string& name) {
    return io::corpus_file("mtx/" + name + ".mtx");
  };
  if (corpus("karate").empty()) return;
  CHECK(refusal_of({"lu", {corpus("lp_afiro")}}) == Contains("27x51, but must be square"));
  CHECK(refusal_of({"gauss-seidel", {corpus("west0067")}}) == Contains("row 1 has a zero"));
  for_each_device([&](const Device& device) {
    if (device.info().simulated || compiles_slowly(device)) return;
    for (const char* name : {"karate", "array_skew-symmetric"}) {
      CHECK(ending(solve({"lu", {corpus(name)}}, device)) == "singular 1");
    }
    const auto check_ones = [&](const char* solver, const char* name, double bound) {
      INFO(solver, " ", name);
      CHECK(solve({solver, {corpus(name)}}, device).failure == "");
      CHECK(distance(numbers(), std::vector<double>(numbers().size(), 1)) < bound);
    };
    for (const char* name : {"full", "Trefethen_20b", "west0067", "bcsstk03"}) {
      check_ones("lu", name, 1e-8);
    }
    for (const char* solver : solvers) check_ones(solver, "gr_30_30", 2e-4);
  });
}

TEST_CASE_FIXTURE(Workbench, "generated systems are solved, and their step keeps its bound") {
  // The large sparse ones have levels of several groups, and a stop test of several launches.
  for (const Job& job :
       {Job{"jacobi", {}, {}, "37"}, Job{"jacobi", {}, {{"sparse", "5"}}, "301"},
        Job{"gauss-seidel", {}, {}, "36"}, Job{"gauss-seidel", {}, {}, "532"},
        Job{"gauss-seidel", {}, {{"sparse", "5"}}, "300"},
        Job{"gauss-seidel", {}, {{"sparse", "3"}}, "17004"},
        Job{"gauss-seidel", {}, {{"sparse", "3"}, {"ordering", "colour"}}, "17004"},
        Job{"lu", {}, {}, "36"}, Job{"lu", {}, {{"dominance", "0.01"}}, "164"}}) {
    INFO(job.workload, " ", job.size);
    const int order = std::stoi(job.size);
    const auto problem = job.load(warnings);
    for_each_device([&](const Device& device) {
      if (device.info().simulated && order > (job.options.contains("sparse") ? 301 : 37)) return;
      CHECK(measure(*problem, device).passed());
      if (device.info().simulated && job.workload != "jacobi") return;
      CHECK(solve(job, device).failure == "");
      CHECK(distance(numbers(), std::vector<double>(order, 1)) <
            (job.workload == "lu" ? 1e-2 : 2e-4));
    });
    Progress progress;
    problem->serial_step(progress);
    CHECK(problem->check(Rounding::defined).passed());
    reinterpret_cast<float*>(step_output(*problem).data())[order - 1] +=
        order < 100 ? 1e-4F : 0.01F;
    CHECK_FALSE(problem->check(Rounding::defined).passed());
  }
}

TEST_CASE_FIXTURE(Workbench, "the check of gauss-seidel tells a sweep from a Jacobi step") {
  const auto sweep = Job{"gauss-seidel", {}, {}, "37"}.load(warnings);
  const auto jacobi = Job{"jacobi", {}, {}, "37"}.load(warnings);
  Progress progress;
  jacobi->serial_step(progress);
  std::ranges::copy(step_output(*jacobi), step_output(*sweep).begin());
  CHECK_FALSE(sweep->check(Rounding::defined).passed());
}

TEST_CASE_FIXTURE(Workbench, "solvers refuse what they cannot work on") {
  const std::string header = coordinate_header;
  for (const std::string solver : solvers) {
    CAPTURE(solver);
    const auto refused = [&](const std::string& a) { return refusal_of({solver, {file(a)}}); };
    CHECK(refused(header + "2000000000 2000000000 1\n1 1 1\n") == Contains("row 2 is empty"));
    CHECK(refused(header + "4294967298 4294967298 2\n1 1 1\n2 2 1\n") == Contains("4294967298"));
    const doctest::String cut = refused(header + "2 2 5\n1 1 3\n1 2 1\n2 1 1\n2 2 3\n");
    CHECK(cut == Contains(" 5"));
    CHECK(cut == Contains(" 4"));
    CHECK(refused("1 2\n3 4\n5 6\n") == Contains("3x2"));
    CHECK(refused("1 2 3\n") == Contains("1x3"));
    CHECK(refused("2\n6\n") == Contains("2x1"));
    CHECK(refusal_of({solver, {file("2 1\n1 2\n"), file("1 2 3\n", "b")}}) ==
          Contains("a vector of 2"));
    CHECK(refusal_of({solver, {}, {}, "0"}) == Contains("--size"));
    if (solver == "lu") continue;
    CHECK(refused("0 2 4\n1 1 3\n") == Contains("row 1 has a zero on the diagonal"));
    CHECK(refused(header + "2 2 2\n1 1 1\n2 1 1\n") ==
          Contains("row 2 has a zero on the diagonal"));
    CHECK(refusal_of({solver, {}, {{"tolerance", "-1"}}}) == Contains("--tolerance"));
    CHECK(refusal_of({solver, {}, {{"history", path("absent/h.csv")}}}) == Contains("h.csv"));
  }
}

}  // namespace crosslane::workloads::solver_tests
