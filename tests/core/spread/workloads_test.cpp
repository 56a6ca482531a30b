// Under exact math, a team gives the bytes and the figures that one device gives.

#include <filesystem>

#include "tests/support/devices.hpp"
#include "tests/workloads/io/scratch.hpp"
#include "tests/workloads/problems.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/framework/problem.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/input.hpp"

namespace crosslane::workloads::spread_test {

struct Case {
  std::string workload;
  std::string size;
  Options::Values options;
  std::vector<std::string> files;
  std::string output = "out.npy";
};

/// Gives the devices other shares at each report.
class Reshuffle final : public Progress {
 public:
  explicit Reshuffle(Spread spread) : spread_(std::move(spread)) {}

  void report(double /*done*/, double /*total*/) override {
    std::vector<double> weights(spread_.team().devices().size(), ++reports_ % 3);
    weights[reports_ % weights.size()] += 1;
    spread_.fix_shares(weights);
  }

 private:
  Spread spread_;
  std::size_t reports_ = 0;
};

class Bench : public io::Scratch {
 public:
  /// `with_devices` adds teams of each real device under test to those of interpreters.
  void check(const Case& job, bool with_devices = false) {
    INFO(job.workload, " of size ", job.size);
    const Workload& workload = find_workload(job.workload);
    const Request request{.files = job.files,
                          .size = job.size,
                          .math = Math::exact,
                          .options = Options(workload.options, job.options),
                          .output = path(job.output)};
    const auto whole = load(workload, request, warnings);
    Progress unwatched;
    const Team one({Device::open("check:32", options)}, Ranks{});
    const Outcome expected = solve(*whole, *whole->start(one.lead()), one, unwatched, request);

    std::vector<std::string> teams{"check:32=3+check:64=1+check:32=2"};
    if (Ranks::world().count() > 1) teams.emplace_back("check:32");
    for (const std::string& name : testing::device_names()) {
      if (with_devices && !name.starts_with("check")) teams.push_back(name + "=2+openmp=1");
    }
    for (const std::string& names : teams) {
      INFO("on ", names);
      const Team team = Team::open(names, options);
      Request of_rank = request;
      of_rank.ranks = team.ranks();
      const auto own = load(workload, of_rank, warnings);
      const std::unique_ptr<Run> run = own->start(team);
      Reshuffle reshuffle(*run->spread());
      const Outcome got =
          solve(*own, *run, team, job.workload == "jacobi" ? reshuffle : unwatched, request);
      CHECK((got.result.fields == expected.result.fields));
      CHECK(got.result.failure == expected.result.failure);
      CHECK((got.output == (team.ranks().index() == 0 ? expected.output : "")));
    }
  }

 private:
  struct Outcome {
    Result result;
    std::string output;
  };

  static inline const DeviceOptions options{.math = Math::exact, .threads = 1};

  Outcome solve(const Problem& problem, Run& run, const Team& team, Progress& progress,
                const Request& request) {
    std::vector<std::string> outputs{request.output};
    if (request.options.has("history")) outputs.push_back(request.options.text("history"));
    for (const std::string& output : outputs) std::remove(output.c_str());
    run.upload();
    run.solve(progress);
    run.download();
    team.finish();
    Outcome outcome{run.result(warnings)};
    if (outcome.result.has_output) problem.write(request.output, warnings);
    for (const std::string& output : outputs) {
      if (std::filesystem::exists(output)) outcome.output += io::read_bytes(output);
    }
    return outcome;
  }
};

TEST_SUITE_BEGIN("ranks");

TEST_CASE_FIXTURE(Bench, "nbody spreads") {
  check({"nbody", "37", {{"steps", "3"}, {"softening", "0.1"}}}, true);
  check({"nbody", "263", {{"steps", "1"}}});
  check({"nbody", "7", {{"steps", "7"}, {"integrator", "leapfrog"}, {"every", "3"}}});
  for (const char* size : {"0", "1", "2"}) check({"nbody", size});
}

TEST_CASE_FIXTURE(Bench, "heat spreads") {
  check({"heat", "19x23", {{"steps", "5"}}}, true);
  check({"heat", "5x7x11", {{"steps", "4"}}}, true);
  check({"heat", "32x10", {{"steps", "3"}}, {}, "out.csv"});
  check({"heat", "4x5", {{"steps", "0"}}, {}, "out.mtx"});
  for (const char* size : {"1", "5x2", "3x3x1"}) check({"heat", size, {{"steps", "2"}}});

  std::vector<double> cells(7 * 4);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = static_cast<double>(i * i % 11);
  for (const char* name : {"grid.npy", "grid.csv"}) {
    io::write_array<double>(path(name), cells, {7, 4});
    check({"heat", name, {{"steps", "3"}}, {path(name)}});
  }
}

TEST_CASE_FIXTURE(Bench, "jacobi spreads") {
  check({"jacobi", "23", {{"history", path("history.csv")}}}, true);
  check({"jacobi", "101", {{"sparse", "3"}}}, true);
  check({"jacobi", "5", {{"max-steps", "3"}}});
  check({"jacobi", "1"});
  check({"jacobi", "2", {{"sparse", "1"}}});

  const std::vector<double> augmented{15, -1, 2, 30, 2, -10, 1, 23, 1, 3, 18, -22};
  io::write_array<double>(path("ab.npy"), augmented, {3, 4});
  check({"jacobi", "[A | b]", {{"tolerance", "0.01"}}, {path("ab.npy")}});
  check({"jacobi", "diverging", {{"max-steps", "9"}}, {file("1 3 18\n15 -1 2\n2 -10 1\n")}});
  const std::string sparse =
      "%%MatrixMarket matrix coordinate real general\n4 5 9\n1 1 4\n1 4 1\n"
      "1 5 2\n2 2 5\n3 1 1\n3 2 1\n3 3 6\n4 4 3\n4 5 1\n";
  check({"jacobi", "sparse [A | b]", {}, {file(sparse)}});
  const std::string symmetric =
      "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 4\n2 2 5\n3 1 1\n3 2 2\n3 3 6\n";
  check({"jacobi", "symmetric", {}, {file(symmetric)}});
}

TEST_CASE_FIXTURE(Bench, "primes spreads") {
  check({"primes", "40000"}, true);
  check({"primes", "700", {{"method", "trial"}, {"from", "3"}}, {}, "out.csv"});
  for (const char* to : {"0", "2", "7"}) check({"primes", to, {}, {}, "out.txt"});
}

TEST_SUITE_END();

}  // namespace crosslane::workloads::spread_test
