#include "compare/results/lines.hpp"

#include <map>

#include "compare/peers/registry.hpp"
#include "tests/compare/process.hpp"

namespace crosslane::testing::lines {

TEST_CASE("lines of code leave out blanks, comments and the frame of a file") {
  CHECK(tool::lines_of_code("#pragma once\r\n\r\n#include <a>\nnamespace b {\n  /// A comment.\n"
                            "#pragma unroll\nfor (;;) {  // A remark.\n}\n}  // namespace b") == 3);
}

TEST_CASE("a version's helpers count with it, each once, and the library's files do not") {
  const std::string folder = "compare/peers/cuda/versions/";
  tool::Row row{.kernel_files = tool::files_of_version(folder + "dot")};
  CHECK(row.kernel_files ==
        Words{folder + "wide.cuh", folder + "products.cuh", folder + "dot.cuh"});
  const std::string text = tool::counted_text(row);
  CHECK(text.find("block_sum(T value)") < text.find("void dot_parts("));

  row.kernel_files.push_back("/elsewhere/" + folder + "dot.cuh");
  row.kernel_files.emplace_back("/elsewhere/core/algorithms/scan.cpp");
  CHECK(tool::counted_text(row) == text);

  row.kernel_files = {"core/algorithms/scan.cpp"};
  tool::count_lines(row);
  CHECK(!row.lines_of_code);
}

TEST_CASE("every version that is written out has its lines counted, and no library has") {
  const Words written_out = words("cuda opencl openmp kokkos");
  int versions = 0;
  for (const std::string& workload : listed_workloads()) {
    for (const char* backend : {"cuda", "opencl", "openmp"}) {
      for (const std::string& peer : peers::peers_for(workload, backend)) {
        INFO(workload, " by ", peer);
        // The race is another algorithm than ours.
        const bool counts = std::ranges::count(written_out, peer) > 0 && workload != "gauss-seidel";
        CHECK(tool::files_of_version(peers::version_stem(workload, peer)).empty() != counts);
        versions += counts ? 1 : 0;
      }
    }
  }
  CHECK(versions >= 6 * 2 + 5 * 3);
}

TEST_CASE("our lines are those of the files in which the step's kernels are written") {
  const Outcome outcome = call_tool(words(
      "compare triad,nbody,jacobi,heat,convolve,scan --size 32 --backend check --peers --json"));
  outcome.expect(0);
  const Json document = outcome.json();
  std::map<std::string, Json> lines;
  for (const Json& row : document.at("rows")) {
    if (row.at("peer") == nullptr) lines[row.at("workload")] = row.at("lines_of_code");
    if (row.at("peer") == "serial") CHECK(row.at("lines_of_code") == nullptr);
  }
  for (const std::string& workload : words("triad nbody jacobi heat convolve")) {
    CHECK_MESSAGE(lines.at(workload) > 0, workload);
  }
  CHECK(lines.at("scan") == nullptr);
}

}  // namespace crosslane::testing::lines
