// The scales of equations and of unknowns change no solver's verdict.

#include <cmath>
#include <random>

#include "tests/workloads/job.hpp"

namespace crosslane::workloads::scaling_tests {

using Numbers = std::vector<double>;

/// [A | b] of small integers, with a solution of ones and twos.
struct System {
  std::size_t order;
  Numbers entries = Numbers(order * (order + 1));
  Numbers x = Numbers(order);

  double& at(std::size_t row, std::size_t column) { return entries[row * (order + 1) + column]; }
};

enum class Kind : std::uint8_t { dominant, shuffled, singular, divergent };

/// b is zero in the first row, so that nothing but A tells that row's scale.
System seeded_system(Kind kind, std::mt19937& random) {
  System system{3 + random() % 5};
  const std::size_t n = system.order;
  std::ranges::generate(system.x, [&] { return 1 + random() % 2; });
  system.x[0] = system.x[1] = 1;
  for (std::size_t i = 1; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j) {
      system.at(i, j) = random() % 3 == 0 ? 0 : static_cast<double>(random() % 7) - 3;
    }
    system.at(i, i) = 37;
  }
  system.at(0, 0) = 3;
  system.at(0, 1) = -3;
  if (kind == Kind::divergent) system.at(1, 0) = -900;
  for (std::size_t j = 0; j < n; ++j) {
    if (kind == Kind::singular) system.at(n - 1, j) = 3 * system.at(0, j) - system.at(1, j);
    if (kind == Kind::shuffled) std::swap(system.at(1, j), system.at(n - 1, j));
    for (std::size_t i = 0; i < n; ++i) system.at(i, n) += system.at(i, j) * system.x[j];
  }
  return system;
}

struct ScaleBench : Workbench {
  /// Multiplies rows and columns by seeded powers of ten, and gives the status. A solution must be
  /// right.
  std::string verdict(const char* solver, System system, double row_digits, double column_digits) {
    const auto scale = [&](double digits) {
      return std::pow(10, digits * std::uniform_real_distribution<>(-1, 1)(random));
    };
    const std::size_t n = system.order;
    Numbers units(n + 1, 1);
    std::generate_n(units.begin(), n, [&] { return scale(column_digits); });
    for (std::size_t i = 0; i < n; ++i) {
      const double factor = scale(row_digits);
      for (std::size_t j = 0; j <= n; ++j) system.at(i, j) *= factor * units[j];
    }
    io::write_array<double>(path("a.npy"), system.entries, {n, n + 1});
    const Job job{solver, {path("a.npy")}, {{"max-steps", "90"}}};
    const Result result = solve(job, device);
    if (result.failure.empty()) {
      Numbers found = numbers();
      for (std::size_t j = 0; j < n; ++j) found[j] *= units[j];
      CHECK(distance(found, system.x) < (job.workload == "lu" ? 1e-12 : 1e-4));
      if (column_digits == 0) CHECK(measure(*job.load(warnings), device).passed());
    }
    return field<std::string>(result, "status");
  }

  Device device = Device::open("cpu");
  std::mt19937 random{14};
};

TEST_CASE_FIXTURE(ScaleBench, "lu's verdict depends on no scale") {
  for (int trial = 0; trial < 12; ++trial) {
    const bool is_singular = trial % 2 == 1;
    const System system = seeded_system(is_singular ? Kind::singular : Kind::shuffled, random);
    for (const auto& [rows, columns] : {std::pair(20, 0), {300, 0}, {0, 60}, {60, 60}}) {
      INFO(trial, " ", rows, " ", columns);
      CHECK(verdict("lu", system, rows, columns) == (is_singular ? "singular" : "solved"));
    }
  }
}

TEST_CASE_FIXTURE(ScaleBench, "an iteration's verdict depends on no equation's scale") {
  for (const char* solver : {"jacobi", "gauss-seidel"}) {
    for (int trial = 0; trial < 8; ++trial) {
      const bool diverges = trial % 4 == 3;
      const System system = seeded_system(diverges ? Kind::divergent : Kind::dominant, random);
      for (const int rows : {0, 20, 300}) {
        INFO(std::string(solver), " ", trial, " ", rows);
        CHECK(verdict(solver, system, rows, 0) == (diverges ? "diverged" : "converged"));
      }
      if (!diverges) CHECK(verdict(solver, system, 0, 20) == "converged");
    }
  }
}

TEST_CASE_FIXTURE(ScaleBench, "lu mends an x that growth has spoiled, or gives none") {
  for (const std::size_t order : {60, 300}) {
    // Each step of the elimination doubles the last column.
    System system{order};
    for (std::size_t i = 0; i < order; ++i) {
      system.x[i] = 1 + std::sin(i) / 2;
      for (std::size_t j = 0; j < i; ++j) system.at(i, j) = -1;
      system.at(i, i) = system.at(i, order - 1) = 1;
    }
    for (std::size_t i = 0; i < order; ++i) {
      for (std::size_t j = 0; j < order; ++j) system.at(i, order) += system.at(i, j) * system.x[j];
    }
    io::write_array<double>(path("a.npy"), system.entries, {order, order + 1});
    const Result result = solve({"lu", {path("a.npy")}}, device);
    CHECK(result.has_output == (order == 60));
    CHECK(field<std::string>(result, "status") == (order == 60 ? "solved" : "diverged"));
    if (result.has_output) CHECK(distance(numbers(), system.x) < 1e-11);
  }
}

TEST_CASE_FIXTURE(ScaleBench, "a large equation that holds does not hide the others") {
  const std::string slow = file("1e20 0 0 1e20\n0 1 -0.9999 1e-4\n0 -0.9999 1 1e-4\n");
  const Result result =
      solve({"jacobi", {slow}, {{"tolerance", "1.2e-4"}, {"max-steps", "9"}}}, device);
  CHECK(field<std::string>(result, "status") == "max-steps");
  CHECK(field<double>(result, "residual") < 1e-20);
  CHECK(field<double>(result, "scaled_residual") ==
        doctest::Approx(1.413e-4).scale(0).epsilon(1e-3));
}

TEST_CASE_FIXTURE(ScaleBench,
                  "each solver takes a tiny equation, and lu's check sees an error in it") {
  const std::string tiny = file("5,1,2,13\n1e-20,6e-20,1e-20,16e-20\n2,1,7,25\n");
  for (const char* solver : {"lu", "jacobi", "gauss-seidel"}) {
    CHECK(solve({solver, {tiny}}, device).failure == "");
    CHECK(distance(numbers(), {1, 2, 3}) < 1e-5);
  }
  const auto problem = Job{"lu", {tiny}}.load(warnings);
  Progress progress;
  problem->serial_step(progress);
  CHECK(problem->check(Rounding::defined).passed());
  // This x meets the first and the last equation.
  std::ranges::copy(Numbers{6, -29, 6}, reinterpret_cast<double*>(step_output(*problem).data()));
  CHECK_FALSE(problem->check(Rounding::defined).passed());
}

}  // namespace crosslane::workloads::scaling_tests
