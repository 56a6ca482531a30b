// Every workload's kernels compile for GPUs that need not be present, and fit them.

#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::porting_report {
namespace {

bool has_compiler(const std::string& target) {
  const Outcome probe = call_tool(words("emit copy --size 1 --json --target " + target));
  // A compiler that is there, and fails, does so on a kernel.
  const bool is_absent = probe.code == 3 && probe.err.find("kernel \"") == std::string::npos;
  if (is_absent) skip(probe.err);
  return !is_absent;
}

void check_fit(const std::string& target, const Words& workload) {
  INFO(Json(workload).dump(), " for ", target);
  const Outcome outcome = call_tool(words("emit --json --target " + target, workload));
  outcome.expect(0);
  if (outcome.code != 0) return;
  const Json kernels = outcome.json().at("kernels");
  CHECK(!kernels.empty());
  for (const Json& kernel : kernels) {
    const Json& used = kernel.at("resources");
    INFO(kernel.at("name").dump(), ": ", used.dump());
    CHECK(kernel.at("binary_bytes") > 0);
    CHECK(used.at("registers") > 0);
    CHECK(used.at("spilled_bytes") == 0);
    CHECK(used.at("shared_bytes") <= 64 * 1024);
    CHECK(used.at("occupancy") > 0);
  }
}

void check_catalogue(const std::string& target) {
  if (!has_compiler(target)) return;
  for (const std::string& name : listed_workloads()) check_fit(target, {name});
}

TEST_CASE("every workload fits gfx90a as HIP") { check_catalogue("hip --arch gfx90a"); }

TEST_CASE("every workload fits gfx1030 as HIP") { check_catalogue("hip --arch gfx1030"); }

TEST_CASE("every workload fits gfx90a as OpenCL") { check_catalogue("opencl --arch gfx90a"); }

TEST_CASE("every workload fits gfx1030 as OpenCL") { check_catalogue("opencl --arch gfx1030"); }

TEST_CASE("every workload fits sm_90") { check_catalogue("cuda --arch sm_90"); }

TEST_CASE("kernels that only some options and inputs need fit too") {
  const io::Scratch scratch;
  const std::string sparse =
      scratch.file("%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 2\n1 2 1\n2 2 2\n");
  for (const char* target : {"hip --arch gfx90a", "cuda --arch sm_90"}) {
    if (!has_compiler(target)) continue;
    check_fit(target, {"jacobi", sparse});
    for (const char* line : {"dot --size 1M --precision f64", "nbody --size 300 --precision f64",
                             "nbody --size 300 --math fast --softening 0.1", "heat --size 9x9x9",
                             "convolve --size 300 --mask-size 11"})
      check_fit(target, words(line));
  }
}

TEST_CASE("emit writes the source and the code object, and prints what each kernel takes") {
  const std::string target = "hip --arch gfx90a";
  if (!has_compiler(target)) return;
  const std::string emit = "emit dot --size 300 --target " + target;
  const Json kernel = call_tool(words(emit + " --json")).json().at("kernels").at(0);
  const std::string name = kernel.at("name");
  const io::Scratch scratch;
  const Outcome saved = call_tool(words(emit + " -o", {scratch.path("")}));
  saved.expect(0);
  CHECK(scratch.contents(name + ".hip") == kernel.at("source").get<std::string>());
  CHECK(scratch.contents(name + ".hsaco").starts_with("\177ELF"));

  const auto figure = [&](const char* member) { return kernel.at("resources").at(member).dump(); };
  const std::size_t row = saved.out.find('\n' + name + ' ');
  REQUIRE(row != std::string::npos);
  CHECK(words(saved.out.substr(row, saved.out.find('%', row) - row)) ==
        Words{name, figure("group_size"), figure("registers"), figure("scalar_registers"), "0", "B",
              "0", "B", figure("shared_bytes"), "B", "100"});
  // Beside the source, the table is a comment.
  CHECK(call_tool(words(emit)).out.find("\n// " + name + ' ') != std::string::npos);
  CHECK(call_tool(words("emit dot --size 300 --target hip --json"))
            .json()["kernels"][0]["resources"]
            .is_null());
  call_tool(words("emit dot --size 300 --target hip --arch sm_90")).expect(2, "gfx90a");
}

}  // namespace
}  // namespace crosslane::testing::porting_report
