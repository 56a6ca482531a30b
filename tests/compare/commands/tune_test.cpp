#include "tests/compare/process.hpp"

namespace crosslane::testing::tunings {
namespace {

struct OwnFile : io::Scratch {
  [[nodiscard]] Outcome call(const std::string& line,
                             const char* program = CROSSLANE_FAULTY_TOOL) const {
    const Words environment{"CROSSLANE_TUNING_FILE=" + path("tuning"),
                            "ASAN_OPTIONS=handle_segv=0"};
    return Process(program, words(line), environment).finish();
  }
};

Json trial_with(const Json& row, int way) {
  for (const Json& trial : row.at("trials")) {
    if (trial.at("tunables") == Json{{"one_way.way", way}}) return trial;
  }
  return {};
}

TEST_CASE_FIXTURE(OwnFile, "tune passes over a crash, a hang and a wrong result") {
  const std::string job = " --fault by-tunable --backend check:8 --json";
  const Outcome tuned = call("tune --time-limit 8" + job);
  tuned.expect(0, "one_way.way=2: failed");
  const Json row = tuned.json().at("rows").at(0);
  CHECK(trial_with(row, 2).at("reason") == "its process crashed (Segmentation fault)");
  CHECK(trial_with(row, 3).at("reason") == "its process did not finish in time and was stopped");
  CHECK(trial_with(row, 4).at("status") == "wrong");
  CHECK(trial_with(row, 5).at("status") == "invalid");
  const Json best{{"one_way.way", 1}};
  CHECK(row.at("tunables") == best);
  CHECK(row.at("saved") == true);

  const Outcome run = call("run" + job);
  run.expect(0, "tuned with one_way.way=1");
  CHECK(run.json().at("tuned") == best);
  CHECK(call("run --no-tuning" + job).json().at("tuned").empty());
  CHECK(call("run --tune way=0" + job).json().at("tuned").empty());
  const Json compared = call("compare --time-limit 1" + job).json().at("rows").at(1);
  CHECK(compared.at("tunables") == best);
  CHECK(compared.at("notes").dump().find("tuned with") != std::string::npos);
  const Words own_cache{"CROSSLANE_TUNING_FILE=" + path("tuning"),
                        "CROSSLANE_CACHE_DIR=" + path("")};
  CHECK(call_tool(words("cache --clear --json"), own_cache).json().at("tuning_results") == 1);
}

TEST_CASE_FIXTURE(OwnFile, "tune fails where the defaults do, and refuses bad usage") {
  call("tune --backend check --fault crash").expect(3, "crashed");
  call("tune --backend check --fault skip-last").expect(1, "the defaults' result is wrong");
  call("tune --backend check+check").expect(2, "one device at a time");
  call("tune --backend nonesuch").expect(2, "nonesuch");
  call("tune --time-limit 0").expect(2, "--time-limit");
  const Outcome exact = call("tune --backend check --math exact");
  CHECK(exact.out.find("exact math keeps the defaults") != std::string::npos);
  CHECK(file_count() == 0);
}

TEST_CASE_FIXTURE(OwnFile, "tune finds the candidates of shipped and of users' workloads right") {
  const auto check_trials = [](const Outcome& outcome, const std::string& name) {
    outcome.expect(0);
    const Json trials = outcome.json().at("rows").at(0).at("trials");
    CHECK(trials.dump().find(name) != std::string::npos);
    for (const Json& trial : trials) CHECK(trial.at("status") != "wrong");
  };
  const std::string options = " --backend check:lowered --size 70 --json --time-limit 30";
  check_trials(call("tune scan" + options, CROSSLANE_TOOL), "scan.group_size");
  check_trials(call("tune stock" + options, CROSSLANE_OWN_TOOL), "tally.group_size");
}

}  // namespace
}  // namespace crosslane::testing::tunings
