#include "tests/compare/process.hpp"

namespace crosslane::testing {

TEST_CASE_FIXTURE(io::Scratch, "run writes the result and reports on it") {
  const Json report =
      call_tool(words("run add --backend check --json -o",
                      {path("sum.csv"), file("1,2\n3,4\n", "a"), file("10 20\n30 40.5\n", "b")}))
          .json();
  CHECK(contents("sum.csv") == "11,22\n33,44.5\n");
  CHECK(report.at("workload") == "add");
  CHECK(report.at("device") == "check:32");
  CHECK(report.at("type") == "f64");
  const Json& seconds = report.at("seconds");
  double sum = 0;
  for (const char* part : {"compile", "upload", "kernel", "download"})
    sum += seconds.at(part).get<double>();
  CHECK(seconds.at("total").get<double>() == doctest::Approx(sum));
}

TEST_CASE_FIXTURE(io::Scratch, "data on standard output is not mixed with the report") {
  const Words add = words("run add --constant -1 --backend check -o /dev/stdout", {file("1\n2\n")});
  const Outcome outcome = call_tool(add);
  outcome.expect(0, "kernel");
  CHECK(outcome.out == "0\n1\n");
  call_tool(words("run copy --size 1 --json -o /dev/stdout")).expect(2, "standard output");
}

TEST_CASE_FIXTURE(io::Scratch, "JSON spells out numbers that are not finite") {
  const std::string one = file("1", "one");
  for (const std::string& value : words("nan inf -inf")) {
    const Outcome outcome = call_tool(words("run dot --backend check --json", {one, file(value)}));
    CHECK(outcome.json()["result"]["value"] == value);
  }
}

TEST_CASE("an option wins over CROSSLANE_BACKEND, and an unread tunable draws a warning") {
  const Words environment{"CROSSLANE_BACKEND=check"};
  CHECK(call_tool(words("run copy --size 3 --json"), environment).json()["device"] == "check:32");
  const Outcome outcome =
      call_tool(words("run copy --size 3 --json --backend cpu --tune colour=2"), environment);
  CHECK(outcome.json()["device"] == "openmp:0");
  outcome.expect(0, "'colour'");
}

TEST_CASE_FIXTURE(io::Scratch, "nothing to do is an empty result, or no data") {
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (0,), }\n";
  const std::string empty =
      file(std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header);
  for (const Json& device : listed_devices().at("devices")) {
    const std::string backend = " --backend " + device.at("id").get<std::string>();
    call_tool(words("run add" + backend, {empty, empty, "-o", file("old", "sum.csv")})).expect(0);
    CHECK(contents("sum.csv") == "");
    CHECK(call_tool(words("run dot --size 0 --json" + backend)).json()["result"]["value"] == 0);
  }
  call_tool(words("compare copy --backend check", {empty})).expect(2, "no data");
}

TEST_CASE("every workload passes check at both widths, at sizes that leave partial groups") {
  const Json listed = call_tool(words("list --json")).json();
  for (const Json& workload : listed.at("workloads")) {
    const std::string name = workload.at("name");
    INFO(name);
    const Outcome outcome = call_tool(words("run " + name + " --backend check --size 9 --json"));
    outcome.expect(0);
    CHECK(outcome.json().at("lines").dump().find("include/crosslane/") == std::string::npos);
  }
}

TEST_CASE("run shows the lines that check counts as slow") {
  const Outcome outcome = call_tool(words("run convolve --backend check --size 64x16"));
  CHECK(outcome.out.find("divergent") != std::string::npos);
  CHECK(outcome.out.find(" kernels.hpp:") != std::string::npos);
  CHECK(call_tool(words("run dot --backend check --size 5000")).out.find("uncoalesced") ==
        std::string::npos);
  CHECK(call_tool(words("run copy --backend check --size 99")).out.find("uncoalesced") ==
        std::string::npos);
}

TEST_CASE("more than memory holds exits with 3") {
  call_tool(words("run triad --size 1000T --backend check")).expect(3, "memory");
  call_tool(words("compare triad --size 1000T --backend check")).expect(3, "memory");
}

TEST_CASE_FIXTURE(io::Scratch, "a run that fails leaves an older output as it was") {
  const std::string output = file("older", "out.csv");
  const auto faulty = [&](const std::string& fault) {
    return words("run faulty --backend check --fault " + fault, {"-o", output});
  };
  Process(CROSSLANE_FAULTY_TOOL, faulty("no-answer")).finish().expect(1, "there is no answer");
  Process(CROSSLANE_FAULTY_TOOL, faulty("throw")).finish().expect(3, "the device fell over");
  Process(CROSSLANE_FAULTY_TOOL, faulty("overrun")).finish().expect(1, "out of bounds: item (64,");
  Process waiting(CROSSLANE_FAULTY_TOOL, faulty("wait"));
  waiting.await("waiting");
  waiting.interrupt();
  waiting.finish().expect(130);
  call_tool(words("run add -o", {output, file("1 2", "a"), file("1 2 3", "b")}))
      .expect(2, "the shapes differ");
  CHECK(contents("out.csv") == "older");
  CHECK(file_count() == 3);
  call_tool(words("run copy -o", {path("absent/out.csv")})).expect(2, "absent/out.csv");
}

}  // namespace crosslane::testing
