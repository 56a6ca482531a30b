#include <doctest/doctest.h>

#include "compare/report/text/fitting.hpp"
#include "compare/report/text/pairing_table.hpp"
#include "compare/results/doubt.hpp"

namespace crosslane::tool {
namespace {

/// Two views of one card, another card, and a CPU.
Comparison comparison_of(std::vector<Row> rows) {
  Comparison comparison{.rows = std::move(rows)};
  comparison.machine.devices.devices = {{.id = "cuda:0", .backend = "cuda", .name = "Card"},
                                        {.id = "opencl:0", .backend = "opencl", .name = "Card"},
                                        {.id = "opencl:1", .backend = "opencl", .name = "Other"},
                                        {.id = "openmp:0", .backend = "openmp", .name = "Other"}};
  return comparison;
}

Row timed(const char* workload, const char* device, const char* peer, double seconds,
          Status status = Status::ok) {
  return {.workload = workload,
          .device = device,
          .peer = peer,
          .status = status,
          .seconds = {.kernel = seconds}};
}

TEST_CASE("a mean counts no ratio above 4, and the worst is the least") {
  const auto pairings =
      pairings_of(comparison_of({timed("a", "cuda:0", "", 1), timed("a", "cuda:0", "plain", 100),
                                 timed("b", "cuda:0", "", 4), timed("b", "cuda:0", "plain", 2),
                                 timed("c", "cuda:0", "", 1), timed("c", "cuda:0", "plain", 4)}));
  REQUIRE(pairings.size() == 1);
  CHECK(pairings[0].ratios.at(0).value == 100);
  CHECK(pairings[0].mean() == doctest::Approx(2));
  CHECK(pairings[0].worst().workload == "b");
  CHECK(pairings[0].worst().value == 0.5);
}

TEST_CASE("opencl is held against our kernels on cuda, on the same card alone") {
  const auto pairings = pairings_of(comparison_of(
      {timed("a", "cuda:0", "", 1), timed("a", "cuda:0", "plain", 3), timed("a", "opencl:0", "", 2),
       timed("a", "opencl:1", "", 5), timed("a", "openmp:0", "", 7)}));
  REQUIRE(pairings.size() == 2);
  CHECK(pairings[1].device == "opencl:0");
  CHECK(pairings[1].rival_device == "cuda:0");
  CHECK(pairings[1].rival_peer.empty());
  CHECK(pairings[1].mean() == doctest::Approx(0.5));
}

TEST_CASE("a row that is not right gives no ratio, and the table says how many are counted") {
  const auto pairings = pairings_of(comparison_of(
      {timed("a", "cuda:0", "", 1, Status::wrong), timed("a", "cuda:0", "plain", 9),
       timed("b", "cuda:0", "", 1), timed("b", "cuda:0", "plain", 3), timed("b", "openmp:0", "", 1),
       timed("b", "openmp:0", "plain", 0, Status::unavailable)}));
  CHECK(pairing_cells(pairings) == std::vector<Cells>{{"ours on", "cuda:0"},
                                                      {"against", "plain"},
                                                      {"  a", "none"},
                                                      {"  b", "3.00"},
                                                      {"kernels counted", "1 of 2"},
                                                      {"geometric mean", "3.00"},
                                                      {"worst", "3.00"},
                                                      {"worst kernel", "b"}});
  CHECK(pairing_table({}).empty());
}

TEST_CASE("a disturbed row gives no ratio, and many pairings still fit the terminal") {
  std::vector<Row> rows{timed("a", "cuda:0", "", 1)};
  for (char peer = 'a'; peer <= 'l'; ++peer) {
    rows.push_back(timed("a", "cuda:0", std::string(12, peer).c_str(), 2));
  }
  add_doubt(rows[1], Doubt::disturbed);
  const std::string table = pairing_table(pairings_of(comparison_of(rows)));
  CHECK(fits_terminal(table));
  CHECK(table.find("aaaa") == std::string::npos);
  CHECK(table.find("llll") != std::string::npos);
}

}  // namespace
}  // namespace crosslane::tool
