#include "compare/peers/lines.hpp"

#include <filesystem>

#include "compare/peers/registry.hpp"
#include "tests/compare/process.hpp"

namespace crosslane::testing::lines {

Outcome count_in(const io::Scratch& scratch, const std::string& sources) {
  return Process(CROSSLANE_CMAKE, {"-DSOURCES=" + sources, "-DOUTPUT=" + scratch.path("counts"),
                                   "-P", CROSSLANE_COUNT_LINES})
      .finish();
}

TEST_CASE("lines of code are those of marked regions, without blanks and comments") {
  const io::Scratch scratch;
  std::filesystem::create_directories(scratch.path("compare/peers/rival"));
  const std::string ours = scratch.file(
      "before();\n// lines: one two\nfor (;;) a[b[\n\n  /// A comment.\n  // lines: two\n"
      "#define A \\\n  b  // A remark.\n// lines: end\nafter();\n");
  const std::string theirs =
      scratch.file("// lines: one\r\na();\r\n\r\n}\r\n// lines: end\r\n", "compare/peers/rival/a");
  count_in(scratch, ours + ";" + theirs).expect(0);
  CHECK(scratch.contents("counts") ==
        "{\"one\", \"\", 1},\n{\"one\", \"rival\", 2},\n{\"two\", \"\", 3},\n");

  count_in(scratch, scratch.file("// lines: one\na();\n")).expect(1, "input");
  count_in(scratch, scratch.file("a();  // lines: one\n")).expect(1, "input");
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
        CHECK(peers::lines_of_code(workload, peer).has_value() == counts);
        if (counts) CHECK(peers::lines_of_code(workload, "") > 0);
        versions += counts ? 1 : 0;
      }
    }
  }
  CHECK(versions >= 6 * 2 + 5 * 3);
  CHECK(!peers::lines_of_code("triad", "serial"));
}

}  // namespace crosslane::testing::lines
