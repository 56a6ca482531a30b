#include "tests/compare/process.hpp"

namespace crosslane::testing::expectation {

Outcome run(const std::string& line, const Words& more) {
  return call_tool(words("run --backend check " + line, more));
}

TEST_CASE_FIXTURE(io::Scratch, "--expect names the worst place, and takes a tolerance") {
  const std::string input = file("1 2\n3 4\n5 nan\n");
  const auto copy = [&](const std::string& expected, const std::string& options = "") {
    return run("copy " + options, {input, "--expect", file(expected, "old")});
  };
  CHECK(copy("a;b\r\n1;2\r\n3,0;4\r\n5;nan\r\n", "--json").json()["result"]["expect_error"] == 0);
  const std::string off = "1 2.001\n3 4\n5.05 nan\n";
  copy(off).expect(1, "in 2 of 6 places, most at row 3, column 1: it is 5, not 5.05");
  copy(off, "--expect-within 0.009").expect(1, "in 1 of 6 places");
  copy(off, "--expect-within 0.01").expect(0);
  copy("1 2\n3 4\n5 6\n", "--expect-within 1e300").expect(1, "it is nan, not 6");
  copy("1 2 3\n4 5 6\n").expect(1, "the result has the shape 3x2, but");
  copy("P2 1 1 255 0\n").expect(2, "holds an image, which copy does not give");
  copy(off, "--expect-within -1").expect(2, "from 0 up");
  run("copy --expect-within 1", {input}).expect(2, "needs --expect");
  const std::string kept = file("7\n", "kept.csv");
  run("copy", {input, "-o", kept, "--expect", kept}).expect(2, "would replace");
  CHECK(contents("kept.csv") == "7\n");
}

TEST_CASE_FIXTURE(io::Scratch, "--expect lets no large column hide a small one") {
  const Words files{file("1 2 1e30\n3 4 1e30\n"), "--expect", file("1 2 1e30\n3 5 1e30\n", "old")};
  run("copy", files).expect(1, "row 2, column 2");
}

TEST_CASE_FIXTURE(io::Scratch, "--expect holds integers, pixels and bytes exactly") {
  run("primes --from 1000000 --to 1000035 --expect", {file("1000003\n1000034\n")})
      .expect(1, "number 2: it is 1000033, not 1000034");
  const std::string gray = file("P2 2 1 255 10 20\n", "in.pgm");
  const Words off{gray, "--expect", file("P2 2 1 255 10 21\n", "old.pgm")};
  run("gray", off).expect(1, "row 1, column 2, channel 1: it is 20, not 21");
  run("gray --expect-within 1", off).expect(0);
  run("gray", {gray, "--expect", file("P2 1 2 255 10 20\n", "tall.pgm")}).expect(1, "1x2 pixels");
  run("base64", {file("abc"), "--expect", file("YWJk", "old")}).expect(1);
}

TEST_CASE_FIXTURE(io::Scratch, "--expect reads what -o wrote, and notices another seed") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"heat --size 5", "a.mtx"},  {"fft --size 8", "a.npy"},    {"fft --size 8", "a.csv"},
      {"nbody --size 5", "a.tsv"}, {"gray --size 9x5", "a.ppm"}, {"base64 --size 50", "a"}};
  const io::Scratch temporary;
  for (const auto& [line, name] : cases) {
    run(line, {"-o", path(name)}).expect(0);
    call_tool(words("run --backend check " + line, {"--expect", path(name)}),
              {"TMPDIR=" + temporary.path("")})
        .expect(0);
    run(line + " --seed 2", {"--expect", path(name)}).expect(1, "differs");
  }
  CHECK(temporary.file_count() == 0);
}

}  // namespace crosslane::testing::expectation
