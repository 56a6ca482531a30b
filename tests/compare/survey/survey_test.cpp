#include <map>

#include "tests/compare/process.hpp"

namespace crosslane::testing::survey {

TEST_CASE("the survey runs each problem in each model that suits it, against one reference") {
  const io::Scratch scratch;
  const Outcome outcome = call_tool(
      words("survey --size 37 --group-size 32 --backend check --time-limit 1 --json --report",
            {scratch.path("s.html")}));
  outcome.expect(0);
  const Json document = outcome.json();
  std::map<std::string, std::string> inputs;
  for (const Json& row : document.at("serial")) inputs[row.at("problem")] = row.at("input_hash");
  std::map<std::string, std::string> launches;
  std::map<std::string, int> lines;
  for (const Json& row : document.at("rows")) {
    const std::string problem = row.at("problem");
    const std::string model = row.at("model");
    INFO(problem, " in ", model);
    CHECK(row.at("status") == "ok");
    CHECK(row.at("peer") == nullptr);
    CHECK(row.at("input_hash") == inputs.at(problem));
    CHECK(row.at("error") <= row.at("error_bound"));
    CHECK(row.at("seconds").at("kernel") > 0);
    // Those of the other models on the device are not its own.
    CHECK(row.at("kernels").size() == row.at("launches"));
    launches[problem] += " " + model + " " + row.at("launches").dump();
    lines[problem + " " + model] = row.at("lines_of_code");
  }
  CHECK(launches == std::map<std::string, std::string>{
                        {"matrix-add", " kernel 1 streams 1 arrays 1 library 1"},
                        {"triad", " kernel 1 streams 1 arrays 1 library 1"},
                        {"moving-average", " kernel 1 streams 1 arrays 1 pipeline 1 library 1"},
                        {"jacobi", " kernel 1 streams 3 arrays 2 library 2"},
                        {"nbody", " kernel 1 streams 1 arrays 1"}});
  CHECK(lines.at("jacobi arrays") == 4);
  CHECK(lines.at("nbody kernel") > lines.at("nbody streams"));

  const std::string page = scratch.contents("s.html");
  for (const std::string part :
       {"return [=, &#38;c] { c = a + b; };", "sums[i] = left[i] + right[i];", "void pull_bodies(",
        "check:32 pipeline", "<th>launches</th>"}) {
    CHECK_MESSAGE(page.find(part) != std::string::npos, part);
  }
}

TEST_CASE("the survey takes every real device, where exact math gives one answer") {
  const Outcome outcome =
      call_tool(words("survey matrix-add --size 35x3 --math exact --time-limit 2"));
  outcome.expect(0);
  CHECK(outcome.out.find("matrix-add, size 35x3") != std::string::npos);
  CHECK(outcome.out.find("timeout") == std::string::npos);
  CHECK(outcome.out.find("1 + 1 copy") != std::string::npos);
  for (const Json& device : listed_devices().at("devices")) {
    const std::string id = device.at("id");
    int rows = 0;
    for (std::size_t at = 0;
         (at = outcome.out.find("\n  " + id + " ", at + 1)) != std::string::npos;)
      ++rows;
    CHECK_MESSAGE(rows == (device.at("simulated") == true ? 0 : 4), id);
  }
}

TEST_CASE("the survey refuses what it cannot do") {
  call_tool(words("survey gemm")).expect(2, "moving-average");
  call_tool(words("survey jacobi matrix.mtx")).expect(2, "takes none");
  call_tool(words("survey --precision f64")).expect(2, "f32");
  call_tool(words("survey --report page.txt")).expect(2, ".html");
  call_tool(words("survey --backend check+check")).expect(2, "one device at a time");
  call_tool(words("survey triad --size 0 --backend check")).expect(2, "no data");
}

}  // namespace crosslane::testing::survey
