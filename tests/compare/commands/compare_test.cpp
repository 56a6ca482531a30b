#include <filesystem>

#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing {
namespace {

Words faulty_comparison(const std::string& fault) {
  return words("compare --backend check --time-limit 0.3 --json --fault " + fault);
}

/// Compares the faulty workload, and returns the device's row. The serial row is untouched.
Json faulty_row(const std::string& fault, int code) {
  const Outcome outcome =
      Process(CROSSLANE_FAULTY_TOOL, faulty_comparison(fault), {"ASAN_OPTIONS=handle_segv=0"})
          .finish();
  outcome.expect(code);
  const Json rows = outcome.json().at("rows");
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].at("status") == "ok");
  CHECK(rows[0].at("rank").is_null() == is_in_doubt(rows[0]));
  return rows[1];
}

}  // namespace

TEST_CASE("compare gives every real device the same input, and figures that agree") {
  const Outcome outcome = call_tool(words("compare copy --size 1001 --time-limit 2 --json"));
  outcome.expect(0);
  const Json document = outcome.json();
  CHECK(document.at("machine").at("cpu") != "");
  Words expected{"host"};
  for (const Json& device : listed_devices().at("devices")) {
    if (device.at("simulated") == false) expected.push_back(device.at("id"));
  }
  const Json& serial = document.at("rows").at(0);
  CHECK(serial.at("peer") == "serial");
  Words devices;
  for (const Json& row : document.at("rows")) {
    devices.push_back(row.at("device"));
    CHECK(row.at("status") == "ok");
    CHECK(row.at("size") == "1001");
    CHECK(row.at("error") == 0);
    CHECK(row.at("input_hash") == serial.at("input_hash"));
    CHECK(row.at("output_hash") == serial.at("output_hash"));
    CHECK(row.at("samples") > 0);
    CHECK(row.at("unit") == "GB/s");
    const double kernel = row.at("seconds").at("kernel");
    CHECK(row.at("rate").get<double>() * 1e9 * kernel == doctest::Approx(2 * 4 * 1001));
    REQUIRE(row.at("speedup").is_null() == (is_in_doubt(row) || is_in_doubt(serial)));
    if (row.at("speedup").is_null()) continue;
    CHECK(row.at("speedup").get<double>() ==
          doctest::Approx(serial.at("seconds").at("kernel").get<double>() / kernel));
  }
  CHECK(devices == expected);

  for (std::size_t i = 1; i < expected.size(); ++i) {
    const Json& row = document.at("rows").at(i);
    const Json& ceilings = document.at("machine").at("devices").at(i - 1).at("ceilings");
    if (ceilings.is_null()) outcome.expect(0, "disturbed the probes");
    if (ceilings.is_null() || is_in_doubt(row)) {
      CHECK(row.at("ceiling_share") == nullptr);
    } else {
      CHECK(row.at("ceiling_share").get<double>() *
                ceilings.at("memory_bytes_per_second").get<double>() ==
            doctest::Approx(row.at("rate").get<double>() * 1e9));
    }
    const Json& kernel = row.at("kernels").at(0);
    CHECK(kernel.at("source").get<std::string>().find("copy") != std::string::npos);
    if (expected[i].starts_with("cuda")) CHECK(kernel.at("registers") > 0);
  }
}

TEST_CASE("the table has a block for each workload and a line for each device") {
  const Outcome outcome =
      call_tool(words("compare copy,dot --size 9 --time-limit 1 --backend check,check"));
  outcome.expect(0);
  std::size_t at = 0;
  for (const char* part : {"For copy", "For dot", "spread", "copy, size 9, f32", "serial",
                           "check:32", "dot, size 9", "serial", "check:32"}) {
    at = outcome.out.find(part, at);
    REQUIRE_MESSAGE(at != std::string::npos, part, " is missing from\n", outcome.out);
  }
  CHECK(outcome.out.find("\n  check:32", at + 1) == std::string::npos);
  CHECK(outcome.out.find(" error\n") == std::string::npos);
  CHECK(call_tool(words("compare copy --size 9 --time-limit 1 --backend check --wide"))
            .out.find(" error\n") != std::string::npos);
}

TEST_CASE("a row whose threads had to queue for a core wins and loses nothing") {
  if (!std::filesystem::exists("/proc/self/schedstat")) return skip("Linux keeps no statistics");
  const Json document =
      Process(CROSSLANE_FAULTY_TOOL,
              words("compare --backend check --time-limit 4 --json --fault crowded"))
          .finish()
          .json();
  const Json& row = document.at("rows").at(1);
  CHECK(row.at("status") == "ok");
  CHECK(row.at("doubt") == "disturbed");
  CHECK(row.at("rank") == nullptr);
  CHECK(row.at("speedup") == nullptr);
  const std::string verdict = document.at("verdicts").at(0).at("text");
  CHECK(verdict.starts_with("For faulty at size 64, no winner can be named: other work"));
}

TEST_CASE("a first step is no sample, even if it takes most of the time limit") {
  const Json document =
      Process(CROSSLANE_FAULTY_TOOL,
              words("compare --backend check --time-limit 4 --json --fault slow-start"))
          .finish()
          .json();
  CHECK(document.at("rows").at(1).at("samples") >= 5);
  CHECK(document.at("rows").at(1).at("doubt") != "cold");
}

TEST_CASE("an output that is left unwritten makes a wrong row, which has no rank") {
  const Json row = faulty_row("skip-last", 1);
  CHECK(row.at("status") == "wrong");
  CHECK(row.at("error") == "nan");
  CHECK(row.at("rank") == nullptr);
  CHECK(row.at("speedup") == nullptr);
}

TEST_CASE("under exact math, a row that differs from most in a last bit is wrong") {
  const std::string line =
      "compare --backend check:8,check:16,check:64 --time-limit 0.3 --json --fault drift";
  Process(CROSSLANE_FAULTY_TOOL, words(line)).finish().expect(0);
  const Outcome outcome = Process(CROSSLANE_FAULTY_TOOL, words(line + " --math exact")).finish();
  outcome.expect(1, "bits differ from those of check:16");
  const Json document = outcome.json();
  CHECK(document.at("math") == "exact");
  Words statuses;
  for (const Json& row : document.at("rows")) statuses.push_back(row.at("status"));
  CHECK(statuses == Words{"ok", "wrong", "ok", "ok"});
}

TEST_CASE("a device that fails, crashes or hangs costs only its own row") {
  const Json thrown = faulty_row("throw", 1);
  CHECK(thrown.at("status") == "failed");
  CHECK(thrown.at("reason") == "the device fell over");
  CHECK(thrown.at("seconds") == nullptr);

  const Json crashed = faulty_row("crash", 1);
  CHECK(crashed.at("status") == "failed");
  CHECK(crashed.at("reason") == "its process crashed (Segmentation fault)");

  CHECK(faulty_row("hang", 0).at("status") == "timeout");
}

TEST_CASE("what a driver prints stays out of the JSON") {
  CHECK(faulty_row("chatter", 0).at("status") == "ok");
}

TEST_CASE("a serial row that would take long is a timeout, which is no failure") {
  const Outcome outcome = Process(CROSSLANE_FAULTY_TOOL, faulty_comparison("slow-serial")).finish();
  outcome.expect(0);
  const Json rows = outcome.json().at("rows");
  CHECK(rows.at(0).at("status") == "timeout");
  CHECK(rows.at(1).at("rank") == (is_in_doubt(rows.at(1)) ? Json() : Json(1)));
  CHECK(rows.at(1).at("speedup") == nullptr);
}

TEST_CASE("rows with different inputs are not compared") {
  Process(CROSSLANE_FAULTY_TOOL, faulty_comparison("unstable-input")).finish().expect(2, "changed");
}

}  // namespace crosslane::testing
