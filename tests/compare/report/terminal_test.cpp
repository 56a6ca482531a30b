#include <doctest/doctest.h>

#include <random>

#include "compare/report/text/comparison_table.hpp"
#include "compare/report/text/difference_table.hpp"
#include "compare/report/text/fitting.hpp"
#include "compare/report/text/verdicts.hpp"
#include "compare/results/split_list.hpp"
#include "compare/results/standings.hpp"

namespace crosslane::tool::terminal_test {

void check_fits(const std::string& text) {
  for (const std::string& line : split_list(text, '\n')) REQUIRE_MESSAGE(line.size() <= 80, text);
}

void check_holds_in_order(const std::string& text, const Cells& parts) {
  std::size_t at = 0;
  for (const std::string& part : parts) {
    at = text.find(part, at);
    REQUIRE_MESSAGE(at != std::string::npos, part, " is missing from\n", text);
  }
}

TEST_CASE("text is broken at blanks, or else between characters") {
  CHECK(broken_into_lines("one two three", 7) == Cells{"one two", "three"});
  CHECK(broken_into_lines("abcdefgh i", 5) == Cells{"abcde", "fgh i"});
  CHECK(broken_into_lines("\u00e9\u00e9\u00e9", 3) == Cells{"\u00e9", "\u00e9", "\u00e9"});
  CHECK(broken_into_lines("a\nb\x1b", 9) == Cells{"a b\\x1b"});
  CHECK(broken_into_lines("", 9) == Cells{""});
}

TEST_CASE("the verdict leads, the table fits, and a wide one has every column") {
  const SavedComparison run = read_comparison(CROSSLANE_SAVED_SCHEMA_1);
  const std::string text = comparison_table(run, Math::standard, false);
  check_fits(text);
  CHECK(text.starts_with("By kernel time, cuda:0 is fastest.\n"));
  check_holds_in_order(text, {"kernel", "speed-up", "peer/ours", "20.0 us", "100 (0.788)", "1.25",
                              "unavailable [1]", "[1] Kokkos was not found", "Example GPU"});
  check_holds_in_order(
      comparison_table(run, Math::standard, true),
      {"rank", "status", "kernel", "spread", " n ", "rate", "ceiling", "bound by", "speed-up",
       "peer/ours", "lines", "compile", "upload", "download", "error"});
}

TEST_CASE("whatever the names and figures, the tables fit and keep each row's time") {
  std::mt19937 random(3);
  const auto name = [&] {
    std::string text;
    for (auto count = 1 + random() % (random() % 3 == 0 ? 200 : 30); count > 0; --count) {
      text += std::array{"x", "y", "z", "::", " ", "\u00e9", "\x1b"}[random() % 7];
    }
    return text;
  };
  const SavedComparison stored = read_comparison(CROSSLANE_SAVED_SCHEMA_1);
  for (int trial = 0; trial < 30; ++trial) {
    SavedComparison run = stored;
    run.machine.cpu = run.machine.devices.devices[0].id = name();
    const std::string workload = name();
    for (Row& row : run.rows) {
      row.workload = workload;
      if (random() % 3 == 0) row.device = name();
      if (random() % 3 == 0) row.notes = {name(), name(), name()};
      if (random() % 3 == 0) row.spread = 187.82;
      if (random() % 3 == 0) row.solution_seconds = 1234567;
      if (random() % 3 == 0) row.standing.speedup_with_transfers = 1.234e-9;
    }
    run.verdicts = verdicts_of(run.rows);
    for (const std::string& text :
         {comparison_table(run, Math::exact, false), survey_table(run, Math::fast, false),
          difference_table(difference_of(run, run, 0.03))}) {
      check_fits(text);
      check_holds_in_order(text, {"10.0 us", "200 us", "25.0 us", "400 us"});
    }
  }
}

TEST_CASE("a program leads its kernels, which share one sentence") {
  const std::string stencil = "solver::stencil<" + std::string(90, 'T') + ">";
  Comparison comparison;
  const auto add = [&](const std::string& workload, double gpu, double cpu, double upload) {
    std::vector<Row> rows{
        {.workload = workload, .device = "gpu", .samples = 3, .seconds = {0, upload, gpu}},
        {.workload = workload, .device = "cpu", .samples = 3, .seconds = {.kernel = cpu}}};
    for (Row& row : rows) row.launches = 1234;
    work_out_standings(rows);
    comparison.rows.insert(comparison.rows.end(), rows.begin(), rows.end());
  };
  add(stencil, 1, 18, 0);
  add("axpy", 2, 1, 0);
  add("fill", 1, 1, 0);
  add("(program)", 4, 20, 36);
  comparison.verdicts = verdicts_of(comparison.rows);
  REQUIRE(comparison.verdicts.size() == 2);
  CHECK(comparison.verdicts[0].text ==
        "For the whole program, by kernel time gpu is fastest, 5.00 times as fast as cpu. With the "
        "transfers from the program's own memory, cpu is fastest, 2.00 times as fast as gpu.");
  CHECK(comparison.verdicts[1].text ==
        "Of its 3 kernels, 1 is fastest on gpu, 1 is fastest on cpu and 1 has no clear winner.");
  const std::string text = comparison_table(comparison, Math::standard, false);
  check_fits(text);
  check_holds_in_order(text,
                       {"launches", "share", "over best", "transfers", "\n(program)\n", "36.0 s",
                        "solver::stencil<", "1234", "25%", "90%", "18.0", "\naxpy\n"});
  check_holds_in_order(comparison_table(comparison, Math::standard, true), {"total", "40.0 s"});
  for (const char* absent : {"size", "serial", "speed-up", "ceiling", "flushed"}) {
    CHECK_MESSAGE(text.find(absent) == std::string::npos, absent);
  }
}

TEST_CASE("a rank shows a tie, an order that noise hides, and a time in doubt") {
  Comparison comparison;
  for (const auto& [seconds, spread] :
       {std::pair(1., .1), {1.01, .1}, {10, .9}, {12, .9}, {50, 187.82}}) {
    comparison.rows.push_back({.workload = "w",
                               .device = "d",
                               .samples = 9,
                               .seconds = {.kernel = seconds},
                               .spread = spread});
  }
  work_out_standings(comparison.rows);
  check_holds_in_order(
      comparison_table(comparison, Math::standard, false),
      {"=1  ok", "1.01 s", "3?  ok", "12.0 s", " ?  ok [1]", "18782%", "[1] too noisy to tell"});
}

}  // namespace crosslane::tool::terminal_test
