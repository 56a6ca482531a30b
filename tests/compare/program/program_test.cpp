#include <unistd.h>

#include <csignal>
#include <map>

#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::any_program {

constexpr const char* compare_both = "compare --json --backend openmp,check ";

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

Outcome call(const std::string& options, const std::string& act, const Words& more = {}) {
  Words arguments = words(options + " --", {CROSSLANE_ANY_PROGRAM});
  for (const std::string& word : words(act, more)) arguments.push_back(word);
  return call_tool(arguments);
}

Outcome compare(const std::string& act, const Words& more = {}) {
  return call(compare_both, act, more);
}

/// In `line`, $0 is the tool and $1 the program.
Outcome shell(const std::string& line, const std::string& more = "") {
  return Process("/bin/sh", {"-c", line, CROSSLANE_TOOL, CROSSLANE_ANY_PROGRAM, more}).finish();
}

/// By "workload backend".
std::map<std::string, Json> rows_of(const Outcome& outcome) {
  std::map<std::string, Json> rows;
  const Json document = outcome.json();
  for (const Json& row : document.at("rows")) {
    const auto device = row.at("device").get<std::string>();
    const std::string key =
        row.at("workload").get<std::string>() + ' ' + device.substr(0, device.find(':'));
    CHECK(rows.emplace(key, row).second);
  }
  return rows;
}

/// The process whose number a file holds, once it does.
pid_t process_in(const io::Scratch& scratch, const std::string& name) {
  for (int tries = 0; tries < 12'000 && scratch.contents(name).empty(); ++tries) usleep(10'000);
  return std::stoi(scratch.contents(name));
}

bool is_gone(pid_t process) {
  for (int tries = 0; tries < 3000 && kill(process, 0) == 0; ++tries) usleep(10'000);
  return kill(process, 0) != 0;
}

TEST_CASE("program: each kernel has a row on each device, and report and diff open them") {
  const io::Scratch scratch;
  const Outcome outcome = call(std::string(compare_both) + "--csv " + scratch.path("rows.csv") +
                                   " --report " + scratch.path("page.html"),
                               "steps 7");
  outcome.expect(0, "is run several times");
  CHECK_FALSE(mentions(outcome.err, "it ends with"));
  CHECK(mentions(outcome.out, "within 0.0001 in f32"));
  auto rows = rows_of(outcome);
  for (const std::string backend : {"openmp", "check"}) {
    const Json& whole = rows["(program) " + backend];
    CHECK(whole["status"] == "ok");
    CHECK(whole["error"] == 0);
    CHECK(whole["error_bound"] == 1e-4);
    CHECK(whole["notes"].empty());
    for (const char* part : {"kernel", "upload", "download"}) CHECK(whole["seconds"][part] > 0);
    CHECK(whole["seconds"]["wall"] > whole["seconds"]["total"]);
    int launches = 0;
    for (auto& [key, row] : rows) {
      if (key.ends_with(backend) && key[0] != '(') launches += row["launches"].get<int>();
    }
    CHECK(whole["launches"] == launches);
    for (const std::string kernel : {"scale ", "nudge "}) {
      CHECK(rows[kernel + backend]["launches"] == 7);
      CHECK(rows[kernel + backend]["seconds"]["kernel"] > 0);
    }
  }
  CHECK(mentions(rows["nudge openmp"]["kernels"][0]["source"], "nudge"));
  CHECK(mentions(scratch.contents("rows.csv"), ",launches"));
  CHECK(mentions(scratch.contents("page.html"), "nudge"));
  const std::string saved = scratch.file(outcome.out, "run.json");
  call_tool({"report", saved, "-o", scratch.path("again.html")}).expect(0);
  CHECK(mentions(scratch.contents("again.html"), "nudge"));
  CHECK(call_tool({"diff", saved, saved, "--json"}).json()["rows"].size() == rows.size());
}

TEST_CASE("program: a difference names the launch that it starts with, among many") {
  for (const auto& [steps, culprit] : {std::pair(3, 2), std::pair(1500, 777)}) {
    const Outcome outcome =
        compare("steps", {std::to_string(steps), std::to_string(culprit), "1", "8"});
    outcome.expect(1, "kernel \"nudge\" is the first whose output differs from that on openmp:0");
    outcome.expect(1,
                   "launch " + std::to_string(culprit) + ", in buffer argument 1, f32 number 7 is");
    auto rows = rows_of(outcome);
    CHECK(rows["(program) check"]["status"] == "wrong");
    CHECK(rows["nudge check"]["status"] == "wrong");
    CHECK(rows["scale check"]["status"] == "ok");
    CHECK(rows["(program) openmp"]["status"] == "ok");
  }
}

TEST_CASE("program: the tolerance is the type's, or the user's") {
  compare("steps 1 1 0.00005").expect(0);
  compare("steps 1 1 0.0005").expect(1, "the tolerance is 0.0001");
  call(std::string(compare_both) + "--expect-within 1e-3", "steps 1 1 0.0005").expect(0);
  call(std::string(compare_both) + "--math exact", "steps 1 1 0.00005").expect(1, "tolerance is 0");
  compare("steps 1 1 nan").expect(1, "number 49 is nan, not -1");
}

TEST_CASE("program: members are compared by their types, and what nothing wrote is no difference") {
  CHECK(rows_of(compare("cells"))["(program) check"]["error"] == 0);
  compare("cells 8").expect(1, "the i16 at byte 0 of element 0 is 8, not 7");
}

TEST_CASE("program: memory that one device wraps is held against what another reads back") {
  CHECK(rows_of(compare("wrapped"))["(program) check"]["error"] == 0);
  compare("wrapped 2")
      .expect(1, "after its launch 1, in buffer argument 1, f32 number 4 is 7, not 6");
}

TEST_CASE("program: threads and queues may take their turns in any order") {
  auto rows = rows_of(compare("threads"));
  CHECK(rows["(program) check"]["error"] == 0);
  CHECK(rows["scale check"]["launches"] == 4);
  compare("threads 1").expect(1, "kernel \"scale\"");
}

TEST_CASE("program: a difference that exact math removes is told as rounding") {
  const Outcome outcome = compare("residual");
  outcome.expect(0);
  const Json row = rows_of(outcome)["(program) check"];
  CHECK(row["error"] > 0.5);
  CHECK(mentions(row["notes"][0], "Under exact math the two agree"));
  call(std::string(compare_both) + "--expect-within 0.1", "residual").expect(1, "\"scale\"");
}

TEST_CASE("program: what cannot be checked is said to be unchecked") {
  const io::Scratch scratch;
  const std::string counter = scratch.path("runs");
  for (const auto& [outcome, why] :
       {std::pair(compare("restless", {counter}), "input changes from run to run"),
        std::pair(call("compare --json --backend openmp", "restless", {counter}), "input changes"),
        std::pair(compare("blind"), "reads nothing back"),
        std::pair(call("compare --json --backend openmp", "steps"), "no second run")}) {
    outcome.expect(0);
    const Json row = rows_of(outcome)["(program) openmp"];
    CHECK(row["error"].is_null());
    CHECK(mentions(row["notes"][0], why));
  }
}

TEST_CASE("program: one that fails, hangs or launches nothing gets a row that says so") {
  const io::Scratch scratch;
  const Outcome thrown = compare("misbehave throw");
  thrown.expect(1, "ended with code 4: no \\x1b[31mluck");
  CHECK(rows_of(thrown)["(program) check"]["status"] == "failed");
  CHECK(rows_of(thrown)["(program) openmp"]["status"] == "ok");
  compare("misbehave crash").expect(1, "crashed (Aborted)");
  CHECK(rows_of(compare("misbehave leave"))["scale check"]["launches"] == 1);
  const Outcome hung = call("compare --json --backend check --time-limit 0.5", "misbehave hang",
                            {scratch.path("pid")});
  hung.expect(1, "did not end within 0.5 s");
  CHECK(rows_of(hung)["(program) check"]["status"] == "timeout");
  for (const Outcome& idle : {compare("idle"), call_tool(words(compare_both, {"--", "true"}))}) {
    idle.expect(1, "launched no kernel");
    CHECK(rows_of(idle).size() == 2);
  }
}

TEST_CASE("program: a device that it names has the rows, once") {
  for (const char* name : {"cpu", "openmp:0"}) {
    auto rows = rows_of(compare("open", {name}));
    CHECK(rows.size() == 2);
    CHECK(rows["scale openmp"]["launches"] == 1);
    CHECK(rows["(program) openmp"]["notes"].back() == "the program opens this device by name");
  }
  CHECK(rows_of(compare("open auto")).size() == 4);
  auto rows = rows_of(compare("open", {"", "cpu", "cpu"}));
  CHECK(rows["(program) openmp"]["launches"] == 1);
  CHECK(rows["(program) check"]["launches"] == 1);
  CHECK(rows["scale (named device) openmp"]["launches"] == 2);
}

TEST_CASE("program: a script's processes add up, and none outlives its run") {
  const io::Scratch scratch;
  const Outcome outcome = call_tool(words(
      compare_both,
      {"--", "sh", "-c", R"("$0" steps 2 & "$0" steps 3; wait; setsid sleep 600 & echo $! >>"$1")",
       CROSSLANE_ANY_PROGRAM, scratch.path("pids")}));
  outcome.expect(0);
  auto rows = rows_of(outcome);
  CHECK(rows["nudge check"]["launches"] == 5);
  CHECK(rows["(program) check"]["error"] == 0);
  CHECK(mentions(rows["(program) check"]["notes"][0], "left processes running"));
  for (const std::string& process : words(scratch.contents("pids")))
    CHECK(is_gone(std::stoi(process)));
}

TEST_CASE("program: every run gets all of the standard input") {
  const io::Scratch scratch;
  const std::string compare = R"("$0" compare --backend openmp,check -- "$1" )";
  shell("seq 40000 | " + compare + "input 40000").expect(0);
  shell("{ read -r _; " + compare + R"(input 3; } <"$2")", scratch.file("skipped\n1 2 3\n"))
      .expect(0);
  shell(compare + "input 0 <&-").expect(0);
  shell("yes 2>&- | " + compare + "steps").expect(0);
  shell("echo 1 | " + compare + "input 2").expect(1, "got 1 numbers");
}

TEST_CASE("program: it ends with the tool, however that ends") {
  for (const bool is_killed : {false, true}) {
    const io::Scratch scratch;
    const Words arguments =
        words("compare --backend check --time-limit 600 --",
              {CROSSLANE_ANY_PROGRAM, "misbehave", "hang", scratch.file("", "pid")});
    std::optional<Process> tool(std::in_place, CROSSLANE_TOOL, arguments);
    const pid_t program = process_in(scratch, "pid");
    if (!is_killed) {
      tool->interrupt();
      tool->finish().expect(130, "interrupted");
    }
    tool.reset();
    CHECK(is_gone(program));
  }
}

TEST_CASE("program: launches that are sampled are all counted, on a device with a driver") {
  const Json& devices = listed_devices().at("devices");
  const auto found =
      std::ranges::find_if(devices, [](const Json& one) { return one["backend"] == "opencl"; });
  if (found == devices.end()) return skip("it needs an OpenCL device");
  auto rows = rows_of(call("compare --json --backend openmp,opencl", "steps 1000"));
  CHECK(rows["nudge opencl"]["launches"] == 1000);
  CHECK(rows["nudge opencl"]["seconds"]["kernel"] > 0);
  CHECK(rows["(program) opencl"]["error"] == 0);
}

TEST_CASE("program: bad usage is refused before anything runs") {
  const io::Scratch scratch;
  const std::string input = scratch.file("1 2 3", "data.csv");
  call_tool(words("compare --")).expect(2, "name a program");
  call_tool(words("compare ./app")).expect(2, "write -- ./app");
  call_tool(words("compare --backend check -- ./no-such-program"))
      .expect(2, "cannot run ./no-such");
  call_tool(words("compare --backend check --", {input})).expect(2, "Permission denied");
  call("compare --size 5", "steps").expect(2, "--size is for workloads");
  call("compare --backend openmp+check", "steps").expect(2, "one device at a time");
  call("compare --expect-within -1", "steps").expect(2, "0 or more");
  call("compare --csv " + input, "restless", {input}).expect(2, "the same file");
  call("emit --target abacus", "steps").expect(2, "abacus");
  call_tool(words("compare triad --expect-within 1")).expect(2, "is for a program");
  CHECK(scratch.contents("data.csv") == "1 2 3");
}

TEST_CASE("program: the tool's options for devices reach it") {
  const Outcome outcome =
      call("compare --json --backend openmp --group-size 32 --tune typo=1", "steps");
  outcome.expect(0, "no kernel read the tunable 'typo'");
  CHECK(rows_of(outcome)["scale openmp"]["tunables"]["scale.group_size"] == 32);
}

TEST_CASE("program: emit reports what a real run launches, with the target's traits") {
  const auto names_in = [](const Outcome& outcome) {
    const Json document = outcome.json();
    Words names;
    for (const Json& kernel : document.at("kernels")) names.push_back(kernel.at("name"));
    return names;
  };
  const Outcome for_amd = call("emit --json --target hip", "branching cuda");
  for_amd.expect(0, "subgroups of 64");
  CHECK(names_in(for_amd) == Words{"scale", "late"});
  call("emit --target cuda", "branching").expect(0, "subgroups of 32");
  call("emit --target cuda", "library").expect(0);
  call("emit --target cuda", "idle").expect(1, "launched no kernel");
  const Outcome cut_short = call("emit --json --target ir", "misbehave throw");
  cut_short.expect(1, "kernels may be missing");
  CHECK(names_in(cut_short) == Words{"scale"});
}

TEST_CASE("program: emit reports the kernels that a user's workload launches after a read") {
  const Outcome outcome = Process(CROSSLANE_OWN_TOOL, words("emit settle --target cuda")).finish();
  outcome.expect(0);
  CHECK(mentions(outcome.out, "afterthought"));
  Process(CROSSLANE_OWN_TOOL, words("emit stock absent.txt --target cuda"))
      .finish()
      .expect(2, "absent.txt");
}

}  // namespace crosslane::testing::any_program
