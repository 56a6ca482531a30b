#include <crosslane/library.hpp>

#include <filesystem>

#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing {
namespace {

/// Every peer is right or says why it is absent. Returns the rows.
Json rows_with_peers(const Words& arguments) {
  const Outcome outcome =
      call_tool(words("compare --peers --no-ceilings --json --time-limit 4", arguments));
  outcome.expect(0);
  Json rows = outcome.json().at("rows");
  double ours = 0;
  for (const Json& row : rows) {
    INFO(row.dump());
    if (row.at("peer") == nullptr) {
      ours = row.at("status") == "ok" && !is_in_doubt(row)
                 ? row.at("seconds").at("kernel").get<double>()
                 : 0;
    } else if (row.at("status") == "unavailable") {
      CHECK(row.at("reason") != nullptr);
      skip("peer " + row.at("peer").dump() + ": " + row.at("reason").dump());
    } else if (row.at("status") == "ok" && row.at("peer") != "serial" && ours > 0 &&
               row.at("error_bound") != "inf" && !is_in_doubt(row)) {
      CHECK(row.at("ratio").get<double>() ==
            doctest::Approx(row.at("seconds").at("kernel").get<double>() / ours));
    }
  }
  return rows;
}

Json row_of_peer(const Json& rows, const std::string& peer) {
  const auto found =
      std::ranges::find_if(rows, [&](const Json& row) { return row.at("peer") == peer; });
  REQUIRE(found != rows.end());
  return *found;
}

}  // namespace

TEST_CASE("peers pass the same check as our kernels, at sizes that fill no tile") {
  for (const char* line : {"triad,dot --size 40003", "nbody --size 259 --math fast",
                           "heat --size 37x9x5", "convolve --size 47x19 --mask-size 5"}) {
    CHECK(row_of_peer(rows_with_peers(words(line)), "openmp").at("status") == "ok");
  }
}

TEST_CASE("the libraries' gray and rotate pass the check for their rounding") {
  const Json rows = rows_with_peers(words("gray,rotate --size 75x41 --backend openmp"));
  CHECK(std::ranges::count_if(rows, [](const Json& row) { return row.at("peer") == "opencv"; }) ==
        2);
}

TEST_CASE("primesieve counts as we do, and stands aside for trial division") {
  const Json sieved = rows_with_peers(words("primes --from 1000 --to 1e6 --backend openmp"));
  const Json peer = row_of_peer(sieved, "primesieve");
  if (peer.at("status") == "ok") CHECK(peer.at("output_hash") == sieved.at(1).at("output_hash"));
  const Json tried = rows_with_peers(words("primes --to 500 --method trial --backend openmp"));
  CHECK(row_of_peer(tried, "primesieve").at("status") == "unavailable");
}

TEST_CASE("the standard library's rows are right, and name the algorithm") {
  for (const auto& [line, algorithm] : {std::pair{"reduce --op min", "std::min_element"},
                                        {"scan --exclusive", "std::exclusive_scan"},
                                        {"sort", "std::sort"},
                                        {"sort --indices", "std::stable_sort"}}) {
    const Json row =
        row_of_peer(rows_with_peers(words(line, words("--size 1001 --backend openmp"))), "std");
    CHECK(row.at("status") == "ok");
    CHECK(row.at("notes").dump().find(algorithm) != std::string::npos);
  }
}

TEST_CASE("a peer that does less than a step says so") {
  const Json rows = rows_with_peers(words("jacobi --size 131 --precision f64"));
  CHECK(row_of_peer(rows, "openmp").at("status") == "ok");
  CHECK(rows.at(1).at("result").at("status") == "converged");
  CHECK(rows.at(1).at("seconds").contains("solution"));
  const Json gemv = row_of_peer(rows, "openblas");
  if (gemv.at("status") == "ok")
    CHECK(gemv.at("notes").dump().find("does less") != std::string::npos);
}

TEST_CASE("the libraries' matrix routines pass the check, and a race gets no rank") {
  const Json sweep = rows_with_peers(words("gauss-seidel --size 37 --backend openmp"));
  const Json race = row_of_peer(sweep, "openmp");
  CHECK(race.at("status") == "ok");
  CHECK(race.at("rank") == nullptr);
  CHECK(race.at("notes").dump().find("a race") != std::string::npos);
  CHECK(sweep.at(1).at("rank").is_null() == is_in_doubt(sweep.at(1)));
  rows_with_peers(words("gemm,lu --size 36 --beta 2 --backend openmp"));
}

TEST_CASE("the Kokkos versions are right at the ends of their runs and tiles") {
  const bool built = std::filesystem::exists(module_folder() + "/peers/kokkos-openmp.so");
  for (const char* line :
       {"scan --size 1001 --exclusive", "jacobi --size 131 --sparse 3",
        "convolve --size 300x29 --mask-size 5 --channels 2 --border mirror --passes 2"}) {
    const Json row = row_of_peer(rows_with_peers(words(line, words("--backend openmp"))), "kokkos");
    CHECK(row.at("status") == (built ? "ok" : "unavailable"));
    const std::string notes = row.at("notes").dump();
    CHECK((notes.find("Kokkos") != std::string::npos) == built);
    if (notes.find("Serial") != std::string::npos) {
      CHECK(notes.find("one thread") != std::string::npos);
    }
  }
}

TEST_CASE("a peer's module from another build of the same release is not started") {
  namespace fs = std::filesystem;
  const io::Scratch scratch;
  fs::copy_file(CROSSLANE_LIBRARY, scratch.path(fs::path(CROSSLANE_LIBRARY).filename().string()));
  fs::create_directories(scratch.path("crosslane/peers"));
  fs::create_directory_symlink(module_folder() + "/backends", scratch.path("crosslane/backends"));
  fs::copy_file(module_folder() + "/peers/std.so", scratch.path("fresh"));
  std::string bytes = scratch.contents("fresh");
  const std::size_t stamp = bytes.find(std::string(version()) + "+");
  REQUIRE(stamp != std::string::npos);
  bytes[stamp + version().size() + 1] = 'x';
  static_cast<void>(scratch.file(bytes, "crosslane/peers/std.so"));

  const Outcome outcome =
      call_tool(words("compare scan --size 1001 --exclusive --backend openmp --peers --json "
                      "--no-ceilings --time-limit 4"),
                {"LD_LIBRARY_PATH=" + scratch.path("")});
  outcome.expect(0);
  const Json row = row_of_peer(outcome.json().at("rows"), "std");
  CHECK(row.at("status") == "unavailable");
  CHECK(row.at("reason").dump().find("another build") != std::string::npos);
}

TEST_CASE("a peer that does not cover a case is unavailable, and the others go on") {
  const Json rows =
      rows_with_peers(words("denoise --size 9x7 --border wrap --passes 2 --backend openmp"));
  CHECK(row_of_peer(rows, "opencv").at("status") == "unavailable");
  CHECK(row_of_peer(rows, "openmp").at("status") == "ok");
}

}  // namespace crosslane::testing
