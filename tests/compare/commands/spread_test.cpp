// The tool on several devices and on several ranks.

#include "tests/compare/process.hpp"

namespace crosslane::testing::spreading {

TEST_CASE_FIXTURE(io::Scratch, "a run on several devices says who did what") {
  const std::string job = "run heat --size 9x40 --steps 3 --math exact --backend ";
  call_tool(words(job + "check -o", {path("one.npy")})).expect(0);
  const Json report = call_tool(words(job + "check=3+check=1 --json -o", {path("two.npy")})).json();
  CHECK(contents("two.npy") == contents("one.npy"));
  CHECK(report.at("device") == "check:32=3+check:32=1");
  CHECK(
      report.at("shares").at(1) ==
      Json{{"rank", 0}, {"device", "check:32"}, {"share", 0.25}, {"first_row", 30}, {"rows", 10}});
  const std::string text = call_tool(words(job + "check=1+check=0")).out;
  CHECK(text.find("100% of the work") != std::string::npos);
  CHECK(text.find("none of the work") != std::string::npos);
}

TEST_CASE("what cannot be spread is refused") {
  call_tool(words("run dot --backend check+check")).expect(2, "nbody, jacobi, heat, primes");
  call_tool(words("compare heat,dot --backend check,check+check")).expect(2, "dot runs on one");
  call_tool(words("run heat --size 3 --backend check+")).expect(2, "lacks a name");
  call_tool(words("run heat --size 3 --backend check+check:99")).expect(3, "check:99");
  call_tool(words("run jacobi --size 1e7 --backend check+check")).expect(3, "needs 3.725e+05 GiB");
}

TEST_CASE("compare takes several devices as one row") {
  const Json rows =
      call_tool(words("compare nbody,jacobi,heat,primes --size 20 --math exact --json "
                      "--time-limit 1 --no-ceilings --backend check:32,check:32+check:32"))
          .json()
          .at("rows");
  REQUIRE(rows.size() == 12);
  for (std::size_t i = 2; i < rows.size(); i += 3) {
    CHECK(rows[i].at("device") == "check:32+check:32");
    CHECK(rows[i].at("status") == "ok");
    CHECK(rows[i].at("output_hash") == rows[i - 1].at("output_hash"));
  }
}

#ifdef CROSSLANE_MPIRUN

/// `ranks` holds mpirun's arguments, in which TOOL stands for the tool.
Outcome call_on_ranks(const std::string& ranks, const Words& more = {}) {
  Words arguments = words(CROSSLANE_MPIRUN " --timeout 120 " + ranks, more);
  std::ranges::replace(arguments, std::string("TOOL"), std::string(CROSSLANE_TOOL));
  return Process(arguments[0].c_str(), {arguments.begin() + 1, arguments.end()}).finish();
}

void expect_one_message(const Outcome& outcome, int code, const std::string& part) {
  outcome.expect(code, part);
  INFO(outcome.err);
  CHECK(outcome.err.find("crosslane: ") == outcome.err.rfind("crosslane: "));
  CHECK(outcome.out.empty());
}

TEST_CASE_FIXTURE(io::Scratch, "ranks plot the field that one process does") {
  const std::string job = "run heat --size 9x7x5 --steps 2 --backend check --plot";
  call_tool(words(job, {path("one.svg")})).expect(0);
  call_on_ranks("-n 3 TOOL " + job, {path("three.svg")}).expect(0);
  CHECK(contents("one.svg").find("in the plane z = 2") != std::string::npos);
  CHECK(contents("three.svg") == contents("one.svg"));
}

TEST_CASE_FIXTURE(io::Scratch, "ranks write one output and one report, those of one process") {
  const std::string job =
      " run nbody --size 11 --steps 2 --softening 0.5 --backend check --json -o";
  const Json alone = call_tool(words(job, {path("alone.csv")})).json();
  for (const std::size_t ranks : {1, 2, 3}) {
    const Json report = call_on_ranks("-n " + std::to_string(ranks) + " TOOL" + job,
                                      {file("", "out.csv"), "--expect", path("alone.csv")})
                            .json();
    CHECK(contents("out.csv") == contents("alone.csv"));
    CHECK(report.at("result").at("energy_after") == alone.at("result").at("energy_after"));
    CHECK(report.at("result").at("expect_error") < 1e-7);
    CHECK(report.at("shares").size() == (ranks > 1 ? ranks : 0));
  }
}

TEST_CASE_FIXTURE(io::Scratch, "a failure ends all ranks with one message") {
  expect_one_message(call_on_ranks("-n 3 TOOL run heat", {path("absent.npy")}), 2, "absent.npy");
  expect_one_message(call_on_ranks("-n 2 TOOL run dot"), 2, "runs on one device");

  const std::string job = " TOOL run heat --size 8 --backend ";
  expect_one_message(call_on_ranks("-n 1" + job + "check --steps 2 : -n 1" + job + "check"), 2,
                     "the ranks differ in their options");

  // Only the last rank's kernel is refused, while the others wait for its rows.
  const std::string output = file("old", "out.csv");
  Words last = words(": -n 1" + job + "check --tune heat.group_size=100000 -o", {output});
  last.insert(last.begin(), output);
  expect_one_message(call_on_ranks("-n 2" + job + "check -o", last), 2, "rank 2: kernel \"heat\"");
  CHECK(contents("out.csv") == "old");
}

#endif

}  // namespace crosslane::testing::spreading
