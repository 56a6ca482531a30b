#include <algorithm>

#include "tests/compare/process.hpp"

namespace crosslane::testing::sweep_test {

Words quick(const std::string& line, const Words& more = {}) {
  return words("compare --time-limit 0.3 " + line, more);
}

Outcome faulty(const std::string& line, const Words& more = {}) {
  return Process(CROSSLANE_FAULTY_TOOL, quick("--json " + line, more),
                 {"ASAN_OPTIONS=handle_segv=0"})
      .finish();
}

Words column(const Json& document, const char* member) {
  Words texts;
  for (const Json& row : document.at("rows")) {
    texts.push_back(row.at(member).is_null() ? "" : row.at(member).get<std::string>());
  }
  return texts;
}

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST_CASE("every combination is measured once, with the options that its workload knows") {
  const io::Scratch scratch;
  const Outcome outcome =
      call_tool(quick("copy,scale --backend check --json --sweep 5:10 --vary constant=-1,2 --csv",
                      {scratch.path("rows.csv"), "--report", scratch.path("page.html")}));
  outcome.expect(0);
  const Json document = outcome.json();
  CHECK(column(document, "size") == words("5 5 10 10  5 5 10 10  5 5 10 10"));
  const Json& rows = document.at("rows");
  CHECK(rows[1].at("varied") == Json{{"size", "5"}});
  CHECK(rows[5].at("varied") == Json{{"size", "5"}, {"constant", "-1"}});
  CHECK(rows[5].at("output_hash") == rows[4].at("output_hash"));
  CHECK(rows[5].at("output_hash") != rows[9].at("output_hash"));
  for (const Json& row : rows) CHECK(row.at("rank") <= 2);

  const std::string csv = scratch.contents("rows.csv");
  CHECK(csv.starts_with("workload,size,type,constant,device,"));
  CHECK(mentions(csv, "\nscale,10,f32,-1,check:32,"));
  CHECK(std::ranges::count(csv, '\n') == 13);
  const std::string verdict = document.at("verdicts").at(0).at("text");
  CHECK(verdict.starts_with("For copy, by kernel time"));
  CHECK(mentions(scratch.contents("page.html"), verdict));
}

TEST_CASE("the tool's own options and tunables can be varied") {
  const Json rows = call_tool(quick("copy --size 9 --backend check --json --vary precision=f32,f64 "
                                    "--vary tune.group_size=32,64"))
                        .json()
                        .at("rows");
  REQUIRE(rows.size() == 8);
  CHECK(rows[1].at("type") == "f32");
  CHECK(rows[7].at("type") == "f64");
  CHECK(rows[5].at("tunables").at("copy.group_size") == 32);
  CHECK(rows[7].at("tunables").at("copy.group_size") == 64);
}

TEST_CASE("bad sweeps and destinations are refused before any work") {
  const io::Scratch scratch;
  const std::string input = scratch.file("1\n2\n");
  const std::vector<std::pair<Words, std::string>> cases{
      {words("--sweep 8"), "LO:HI"},
      {words("--sweep 0:8"), "LO:HI"},
      {words("--sweep 9:8"), "LO:HI"},
      {words("--sweep 1:x"), "--sweep"},
      {words("--sweep 1:8 --size 3"), "both given and varied"},
      {words("--sweep 1:8 --vary size=3"), "varied twice"},
      {words("--sweep 1:8", {input}), "a file has its own size"},
      {words("--vary threads"), "OPTION=a,b,c"},
      {words("--vary threads=1,,2"), "empty value"},
      {words("--vary threads=1,0"), "--threads"},
      {words("--vary threads=1:4:0"), "STEP above 0"},
      {words("--vary seed=1:1e9:1"), "combinations"},
      {words("--vary math=fast,sloppy"), "sloppy"},
      {words("--vary size=4,many"), "'many'"},
      {words("--vary backend=cuda"), "not 'backend'"},
      {{"--csv", scratch.path("absent/rows.csv")}, "absent/rows.csv"},
      {{input, "--csv", input}, "overwrite an input"},
      {{"--report", scratch.path("page.pdf")}, ".html"},
      {{"--csv", scratch.path("a.html"), "--report", scratch.path("./a.html")}, "same file"},
      {words("--json --csv /dev/stdout"), "standard output"}};
  for (const auto& [more, cause] : cases) {
    const Outcome outcome = call_tool(quick("copy --backend abacus", more));
    outcome.expect(2, cause);
    CHECK(outcome.out == "");
  }
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a row that ran out of time or memory is not tried at larger sizes") {
  const Json slow = faulty("--backend check --fault slow-serial --vary size=2,4,1").json();
  CHECK(column(slow, "status") == words("timeout ok timeout ok timeout ok"));
  CHECK(column(slow, "reason")[2] == "not tried, since it ran out of time at size 2");
  CHECK(column(slow, "reason")[4].starts_with("a step would take"));

  for (const std::string& fault : Words{"no-memory", "killed"}) {
    const Outcome outcome = faulty("--backend check --sweep 2:4 --fault " + fault);
    outcome.expect(1, "memory");
    const Json document = outcome.json();
    CHECK(column(document, "status") == words("ok failed ok failed"));
    CHECK(column(document, "reason")[3] == "not tried, since it ran out of memory at size 2");
    CHECK(column(document, "size")[3] == "4");
  }
}

TEST_CASE("a crash, a hang or a lack of memory while loading costs only that device's row") {
  const std::vector<Words> cases{
      {"crash", "failed", "while loading the input, its process crashed"},
      {"no-memory", "failed", "memory ran out"},
      {"hang", "timeout", "while loading the input, its process did not"}};
  for (const Words& one : cases) {
    const Outcome outcome = faulty("--backend check:16,check:8 --loading-on-16 " + one[0]);
    outcome.expect(one[1] == "failed" ? 1 : 0);
    const Json document = outcome.json();
    CHECK(column(document, "status") == Words{"ok", one[1], "ok"});
    CHECK(mentions(column(document, "reason")[1], one[2]));
    CHECK(column(document, "size") == words("64 64 64"));
  }
}

TEST_CASE("a driver that crashes as it starts costs only its own backend") {
  const Words environment{"LD_LIBRARY_PATH=" CROSSLANE_CRASHING_DRIVER_FOLDER,
                          "ASAN_OPTIONS=handle_segv=0"};
  const Outcome outcome =
      call_tool(quick("copy --size 9 --json --backend cuda,check"), environment);
  outcome.expect(1, "copy on cuda: failed: while looking for devices, its process crashed");
  CHECK(column(outcome.json(), "device") == words("host check:32 cuda"));
  CHECK(column(outcome.json(), "status") == words("ok ok failed"));

  const Json listed = call_tool(words("devices --json"), environment).json();
  CHECK(std::ranges::any_of(listed.at("unavailable"), [](const Json& absent) {
    return absent.at("backend") == "cuda" && mentions(absent.at("reason"), "crashed");
  }));
  // Any backend may need that driver for its GPUs.
  for (const Json& device : listed_devices().at("devices")) {
    if (device.at("kind") == "gpu") continue;
    CHECK(std::ranges::count_if(listed.at("devices"), [&](const Json& found) {
            return found.at("id") == device.at("id");
          }) == 1);
  }
}

TEST_CASE("an input that is refused late keeps the rows before it") {
  const Outcome outcome =
      call_tool(quick("denoise --size 8x8 --backend check --json --vary mask-size=3,4,5"));
  outcome.expect(2, "--mask-size");
  CHECK(outcome.json().at("interrupted") == true);
  CHECK(column(outcome.json(), "status") == words("ok ok"));
}

TEST_CASE("Ctrl-C prints and saves the rows so far, and spares older files") {
  for (const bool json : {false, true}) {
    const io::Scratch scratch;
    Words arguments =
        quick("--backend check --vary fault=none,wait,chatter --csv",
              {scratch.file("older", "rows.csv"), "--report", scratch.path("a.html")});
    if (json) arguments.emplace_back("--json");
    Process process(CROSSLANE_FAULTY_TOOL, arguments);
    process.await("waiting");
    process.interrupt();
    const Outcome outcome = process.finish();
    outcome.expect(130, "interrupted");
    CHECK(scratch.contents("rows.csv") == "older");
    CHECK(std::ranges::count(scratch.contents("rows.partial.csv"), '\n') == 4);
    CHECK(mentions(scratch.contents("a.html"), "check:32"));
    if (json) {
      CHECK(column(outcome.json(), "device") == words("host check:32 host"));
      CHECK(outcome.json().at("interrupted") == true);
    } else {
      CHECK(mentions(outcome.out, "fault wait"));
      CHECK(mentions(outcome.out, "cut short"));
      CHECK(mentions(outcome.out, "For faulty at size 64, fault none"));
      CHECK(!mentions(outcome.out, "For faulty at size 64, fault wait"));
    }
  }
}

TEST_CASE("devices --measure gives a real device all its figures, and the interpreter none") {
  const Outcome outcome = call_tool(words("devices --measure --backend openmp,check --json"));
  outcome.expect(0);
  const Json devices = outcome.json().at("devices");
  REQUIRE(devices.size() == 2);
  CHECK(devices[0].at("ceilings").size() == 10);
  for (const Json& figure : devices[0].at("ceilings")) CHECK(figure.get<double>() > 0);
  CHECK(devices[1].at("ceilings") == nullptr);
}

TEST_CASE("the classic experiments become one page") {
  const io::Scratch scratch;
  Process(CROSSLANE_CLASSIC_EXPERIMENTS,
          {"--quick", scratch.path("a b"), "--backend", "openmp", "--no-ceilings"},
          {"CROSSLANE=" CROSSLANE_TOOL})
      .finish()
      .expect(0);
  const std::string page = scratch.contents("a b/report.html");
  for (const std::string& workload : words("jacobi gauss-seidel nbody primes denoise equalize")) {
    CHECK(mentions(page, "For " + workload));
  }
  CHECK(mentions(page, "<h2>Machine</h2>"));
  CHECK(page.find("<h3>Host") == page.rfind("<h3>Host"));
  CHECK(!mentions(page, "A openmp:0"));
}

}  // namespace crosslane::testing::sweep_test
