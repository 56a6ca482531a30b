// The pages as a browser lays them out.

#include <fstream>

#include "compare/report/html/markup.hpp"
#include "compare/report/html/page.hpp"
#include "compare/results/split_list.hpp"
#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::browser {

using tool::SavedComparison;

/// Every column, and long names everywhere.
SavedComparison crowded(SavedComparison run) {
  const std::string long_name = "a_long_name_without_any_blank_" + std::string(70, 'n');
  run.machine.cpu = run.machine.devices.devices[0].driver = run.file = long_name;
  for (tool::Row& row : run.rows) {
    if (row.device == "openmp:0") row.device = "openmp:0+opencl:1+cuda:0+check:32:shuffled:lenient";
    if (row.peer == "cuda") row.peer = long_name;
    row.varied.push_back({"mask", row.facts.size + long_name});
    row.solution_seconds = 123.4;
    row.notes.push_back(long_name);
    row.standing.bound_with_transfers = tool::Bound::transfers;
    for (tool::KernelReport& kernel : row.kernels) kernel.source += long_name + long_name;
  }
  return run;
}

SavedComparison of_a_program(SavedComparison run) {
  run.rows.clear();
  const std::string stencil =
      "void solver::stencil<solver::Grid<double,3>," + std::string(80, 'B') + ">(double*)";
  for (const std::string& name : Words{stencil, "axpy", "(program)"}) {
    run.rows.push_back(
        {.workload = name, .device = "cuda:0", .samples = 1, .seconds = {0.2, 0.1, 1e-6}});
    run.rows.push_back({.workload = name,
                        .device = "openmp:0",
                        .samples = 3,
                        .seconds = {.kernel = 30},
                        .spread = 187});
  }
  for (tool::Row& row : run.rows) row.launches = 123456789;
  return run;
}

/// What inspect_page.js finds in each page, on a laptop, a tablet and a phone.
Words faults_in(const std::vector<std::pair<std::string, std::string>>& pages) {
  const io::Scratch scratch;
  std::string frames = "<!DOCTYPE html><meta charset='utf-8'><script>";
  frames.append(std::istreambuf_iterator<char>(std::ifstream(CROSSLANE_PAGE_INSPECTOR).rdbuf()),
                {});
  frames += "</script>";
  for (const auto& [name, page] : pages) {
    for (const char* width : {"1280", "800", "360"}) {
      frames += "<iframe height='800'" + tool::attribute("name", name) +
                tool::attribute("width", width) + tool::attribute("srcdoc", page) + "></iframe>";
    }
  }
  // The sandbox does not start under root or in most containers. Nothing needs the network.
  const Outcome outcome =
      Process(
          "/usr/bin/env",
          {"DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:",
           "HOME=" + scratch.path(""), "chromium", "--headless", "--no-sandbox", "--disable-gpu",
           "--disable-dev-shm-usage", "--no-first-run", "--disable-background-networking",
           "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
           "--user-data-dir=" + scratch.path("profile"), "--dump-dom",
           "file://" + scratch.file(frames, "frames.html")})
          .finish();
  const std::size_t first = outcome.out.find("<body>FAULTS\n");
  REQUIRE_MESSAGE(first != std::string::npos, outcome.err);
  const Words lines =
      tool::split_list(outcome.out.substr(first, outcome.out.rfind("\nEND") - first), '\n');
  return {lines.begin() + 1, lines.end()};
}

TEST_CASE_FIXTURE(io::Scratch,
                  "in a browser, pages open with a chart, export each, and cut nothing off") {
  if (Process("/bin/sh", {"-c", "chromium --version"}).finish().code != 0) {
    return skip("there is no browser; install chromium");
  }
  const SavedComparison run = tool::read_comparison(CROSSLANE_SAVED_SCHEMA_1);
  const SavedComparison released = tool::read_comparison(CROSSLANE_SAVED_BY_0_1_0);
  call_tool(words("survey triad --size 37 --backend check --time-limit 1 --report",
                  {path("survey.html")}))
      .expect(0);
  std::string planted = tool::page_of({run});
  planted.insert(planted.find("</style>"), "table { min-width: 1500px; }");
  std::string unexpected;
  int found_planted = 0;
  for (const std::string& fault :
       faults_in({{"one", tool::page_of({run})},
                  {"merged", tool::page_of({run, released, run})},
                  {"crowded", tool::page_of({crowded(run), crowded(run)})},
                  {"program", tool::page_of({of_a_program(run)})},
                  {"survey", contents("survey.html")},
                  {"planted", planted}})) {
    if (fault.starts_with("planted")) {
      found_planted += fault.ends_with("hides some of its content") ? 1 : 0;
    } else {
      unexpected += fault + '\n';
    }
  }
  CHECK(unexpected == "");
  CHECK(found_planted >= 3);
}

}  // namespace crosslane::testing::browser
