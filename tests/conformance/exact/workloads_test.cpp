#include "tests/conformance/exact/common.hpp"
#include "tests/workloads/io/scratch.hpp"
#include "tests/workloads/problems.hpp"
#include "workloads/catalogue.hpp"

namespace exact_tests {
namespace {

namespace workloads = crosslane::workloads;

/// Solves a workload in f32, and gives the bytes of the file that it writes.
struct Solver {
  std::string name;
  std::string size;
  workloads::Options::Values options;

  std::vector<unsigned> operator()(const xl::Device& device) const {
    const workloads::Workload& workload = workloads::find_workload(name);
    xl::io::Scratch scratch;
    const auto problem = workloads::load(workload,
                                         {.size = size,
                                          .math = xl::Math::exact,
                                          .options = workloads::Options(workload.options, options)},
                                         scratch.warnings);
    const auto run = problem->start(device);
    crosslane::compare::Progress progress;
    run->upload();
    run->solve(progress);
    run->download();
    device.finish();
    problem->write(scratch.path("out.npy"), scratch.warnings);
    const std::string bytes = scratch.contents("out.npy");
    return {bytes.begin(), bytes.end()};
  }
};

/// For sizes that would take the interpreter minutes.
void check_real_devices(const Solver& solve) {
  const auto is_real = [](const xl::Device& device) { return !device.info().simulated; };
  const auto first = std::ranges::find_if(exact_devices(), is_real);
  if (first != exact_devices().end()) check_devices(solve(*first), solve, is_real);
}

TEST_CASE("exact: nbody writes the same file everywhere") {
  check_same_bits<float>(Solver{"nbody", "5", {{"steps", "100"}, {"softening", "0.01"}}});
  check_real_devices({"nbody", "777", {{"steps", "100"}, {"softening", "0.01"}}});
}

TEST_CASE("exact: gas writes the same file everywhere") {
  check_real_devices({"gas", "300", {{"box", "9"}, {"steps", "100"}}});
}

TEST_CASE("exact: jacobi writes the same file everywhere") {
  check_same_bits<float>(Solver{"jacobi", "67", {{"max-steps", "2"}}});
  check_real_devices({"jacobi", "1031", {}});
  check_real_devices({"jacobi", "1031", {{"sparse", "5"}}});
}

TEST_CASE("exact: gemm, gauss-seidel and lu write the same file everywhere") {
  check_same_bits<float>(Solver{"gemm", "9x12x20", {{"alpha", "0.3"}, {"beta", "0.7"}}});
  check_real_devices({"gauss-seidel", "1031", {{"sparse", "5"}}});
  check_real_devices({"lu", "164", {{"dominance", "0.01"}}});
}

TEST_CASE("exact: fir and fft write the same file everywhere") {
  check_same_bits<float>(Solver{"fir", "400", {{"average", "275"}}});
  check_same_bits<float>(Solver{"fft", "600", {{"inverse", ""}}});
}

}  // namespace
}  // namespace exact_tests
