#include <map>

#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::own {

Outcome call(const std::string& line, const Words& more = {}, const Words& environment = {}) {
  return Process(CROSSLANE_OWN_TOOL, words(line, more), environment).finish();
}

Outcome compare(const std::string& line) {
  return call("compare --json --no-ceilings --time-limit 1 " + line);
}

/// By peer, with "" for the kernels.
std::map<std::string, Json> rows_of(const Outcome& outcome) {
  std::map<std::string, Json> rows;
  const Json document = outcome.json();
  for (const Json& row : document.at("rows")) {
    rows[row.at("peer").is_null() ? "" : row.at("peer").get<std::string>()] = row;
  }
  return rows;
}

TEST_CASE("own: help and messages name the user's program") {
  CHECK(call("--help").out.find("  own_tool compare") != std::string::npos);
  CHECK(call("run stock --help").out.find("own_tool run stock [items]") != std::string::npos);
  call("run").expect(2, "own_tool: name one workload; `own_tool list`");
  CHECK(call("emit stock --target opencl").out.find("tally") != std::string::npos);
}

TEST_CASE("own: each peer is checked on the kernels' buffers, whatever they left there") {
  const Outcome outcome = compare("stock --backend check --peers");
  outcome.expect(1, "peer forgetful: wrong");
  auto rows = rows_of(outcome);
  for (const char* right : {"", "serial", "right"}) CHECK(rows[right]["status"] == "ok");
  for (const char* wrong : {"forgetful", "idle"}) CHECK(rows[wrong]["status"] == "wrong");
  CHECK(rows["none"]["status"] == "unavailable");
  CHECK(rows["right"]["output_hash"] == rows[""]["output_hash"]);
  CHECK(rows["forgetful"]["output_hash"] != rows[""]["output_hash"]);
  CHECK(rows["right"]["ratio"].is_null() == (is_in_doubt(rows["right"]) || is_in_doubt(rows[""])));
  CHECK(rows[""]["bytes"] == 70 * (2 * 8 + 4));
  CHECK(rows[""]["unit"] == "GFLOP/s");
}

TEST_CASE("own: a program that is built with -O0 says so, and claims no speed-up") {
  const Outcome outcome = compare("stock --backend check");
  const Json document = outcome.json();
  const std::string options = document.at("machine").at("compiler_options");
  CHECK(options.starts_with("-O0"));
  CHECK(options.find("-O3") == std::string::npos);
  auto rows = rows_of(outcome);
  CHECK(rows["serial"]["doubt"] == "unoptimised");
  CHECK(rows["serial"]["rank"] == nullptr);
  CHECK(rows[""]["speedup"] == nullptr);
  CHECK(document.at("verdicts").dump().find("built without optimisation") != std::string::npos);
  CHECK(document.at("verdicts").dump().find("times as fast") == std::string::npos);
}

TEST_CASE("own: a kernel is wrong beyond its tolerance, or if it leaves an element out") {
  compare("stock --backend check --factor 2.001").expect(1, "the error is 0.0005");
  compare("stock --backend check --factor 2.001 --loose").expect(0);
  compare("stock --backend check --skip-last --loose").expect(1, "wrong");
}

TEST_CASE("own: data is put back in place on every device, for a peer in OpenCL too") {
  const Json document = compare("invert --size 37 --peers").json();
  for (const Json& row : document.at("rows")) {
    CAPTURE(row.dump());
    CHECK(row["size"] == "37x37");
    if (row["peer"] == "raw" && CROSSLANE_HAS_OPENCL == 0) {
      skip("its peer needs the OpenCL headers and loader");
      continue;
    }
    CHECK(row["status"] == "ok");
    CHECK(row["output_hash"] == document["rows"][0]["output_hash"]);
  }
}

TEST_CASE("own: a workload with a shipped name gets nothing of the shipped one") {
  auto rows = rows_of(compare("triad --backend openmp --peers"));
  CHECK(rows.size() == 2);
  CHECK(rows[""]["status"] == "wrong");
  CHECK(rows[""]["lines_of_code"].is_null());
}

TEST_CASE_FIXTURE(io::Scratch, "own: halves are generated, checked, read and written") {
  CHECK(rows_of(compare("dim --backend check"))[""]["type"] == "f16");
  compare("dim --backend check --factor 0.5005").expect(0);
  compare("dim --backend check --factor 0.503").expect(1, "wrong");
  call("run dim --backend check -o", {path("a.npy"), file("1028\n70000\n-0.5\n")})
      .expect(0, "f16 cannot hold 70000");
  CHECK(contents("a.npy").find("'<f2'") != std::string::npos);
  call("run dim --backend check -o", {path("b.csv"), path("a.npy")}).expect(0);
  CHECK(contents("b.csv") == "257\ninf\n-0.125\n");
  call("run dim --backend check --result coarse -o", {path("c.npy"), path("a.npy")}).expect(0);
  CHECK(contents("c.npy").find("'<f4'") != std::string::npos);
}

TEST_CASE_FIXTURE(io::Scratch, "own: files fill structs and images, and any output is written") {
  const std::string items = file("weight;count\r\n1,5;3\r\n-2;-7\r\n");
  call("run stock --backend check -o", {path("a.csv"), items}).expect(0);
  CHECK(contents("a.csv") == "1.5,-3\n-2,7\n");
  call("run stock --backend check --result scaled -o", {path("b.csv"), items}).expect(0);
  CHECK(contents("b.csv") == "3\n-4\n");
  call("run invert --backend check", {file("P2 2 2 255 0 1 2 255\n"), "-o", path("c.pgm")});
  CHECK(contents("c.pgm").ends_with(std::string("\xff\xfe\xfd") + '\0'));
  call("run stock --backend check --size 0 -o", {path("d.npy")}).expect(0);

  const Words near{"--expect", file("3.001\n-4\n", "near"), file("1.5 3\n-2 -7\n")};
  call("run stock --backend check --result scaled", near).expect(1, "most at number 1");
  call("run stock --backend check --result scaled --loose", near).expect(0);
}

TEST_CASE_FIXTURE(io::Scratch, "own: integers beyond 2^53 are exact, beside reals too") {
  const std::string delay = "run delay --backend check ";
  const std::string whole = file("time,level\n1800000000000000001,2\n-9,3.5\n", "whole.csv");
  call(delay + "--by 1000000000000000001 --result times -o", {path("a.npy"), whole}).expect(0);
  const Words old{path("a.npy"), "--expect", file("2800000000000000003\n999999999999999992\n")};
  call_tool(words("run copy --backend check", old))
      .expect(1, "in 1 of 2 places, most at number 1: it is 2800000000000000002");

  call(delay + "-o", {path("b.csv"), whole}).expect(0);
  CHECK(contents("b.csv") == "1800000000000000002,2\n-8,3.5\n");
  call(delay + "-o", {path("b.npy"), whole}).expect(2, "no one type of NPY holds");
  call(delay + "--expect", {path("b.csv"), whole}).expect(0);
  call(delay + "--by 2 --expect", {path("b.csv"), whole}).expect(1, "in 2 of 4 places");
}

TEST_CASE_FIXTURE(io::Scratch, "own: bad input and a careless setup are refused with the cause") {
  const auto refused = [](const std::string& line, const Words& more, const std::string& cause) {
    call("run --backend check " + line, more).expect(2, cause);
  };
  refused("stock", {file("1 2.5\n")}, "number 2 is 2.5, but items holds i16");
  refused("stock", {file("1 32768\n")}, "number 2 is 32768");
  refused("stock", {file("1 2 3\n4 5 6\n")}, "the shape is 2x3, but items needs 2 numbers");
  refused("invert", {file("P3 1 2 255 1 2 3 4 5 6\n")}, "at most 2 dimensions");
  refused("stock -o", {path("a.png")}, "items is no image");
  refused("stock --size 3x3", {}, "--size takes a count");
  refused("stock --precision f64", {}, "works in f32");
  refused("stock --result weights", {}, "one of items, scaled");
  refused("triad --mistake no-output", {}, "has no output");
  refused("triad --mistake same-name", {}, "two arrays called x");
  refused("triad --mistake negative", {}, "the extent -1");
  refused("triad --mistake option", {}, "reads --unknown");
  refused("triad --mistake peer", {}, "the peer unknown");
  refused("triad --mistake repeat", {}, "calls repeat without a halo");
  refused("triad --mistake stranger", {}, "no array of the workload's");
  refused("triad --mistake part", {}, "only all of x");
  refused("triad --mistake rows", {}, "the 3 elements of x make no rows of 2");
  refused("triad --mistake no-step", {}, "gives no step");
  refused("triad --mistake no-reference", {}, "gives no reference");
  call("list", {}, {"EXTRA_OPTION=seed"}).expect(2, "--seed is an option of every program");
  call("list", {}, {"EXTRA_OPTION=factor"}).expect(2, "both a flag");
}

TEST_CASE_FIXTURE(io::Scratch, "own: a halo is all that a team needs") {
  for (const std::string backend : {"check", "check=1+check:8=2+openmp=1"}) {
    CAPTURE(backend);
    const Words drop{file("0 0 0 16 0 0 0 0 0 0 0 4\n"), "-o", path("ink.csv")};
    call("run ink --steps 2 --backend " + backend, drop).expect(0);
    CHECK(contents("ink.csv") == "0\n1\n4\n6\n4\n1\n0\n0\n0\n0.25\n1\n1.25\n");
    for (const char* workload : {"ink", "shift"}) {
      CHECK(rows_of(compare(workload + (" --backend " + backend)))[""]["status"] == "ok");
    }
  }
  call("run stock --backend check+check")
      .expect(2, "those that spread over several are ink, shift");
}

/// The complete events of a trace, by the name of their track.
std::map<std::string, std::vector<Json>> tracks_of(const std::string& text) {
  const Json trace = Json::parse(text);
  std::map<std::pair<int, int>, std::string> names;
  std::map<std::string, std::vector<Json>> tracks;
  for (const Json& event : trace.at("traceEvents")) {
    const std::pair<int, int> track{event.at("pid"), event.value("tid", 0)};
    if (event.at("name") == "thread_name") names[track] = event.at("args").at("name");
    if (event.at("ph") == "X") tracks[names.at(track)].push_back(event);
  }
  return tracks;
}

TEST_CASE_FIXTURE(io::Scratch, "a trace has every launch in order, under its name as text") {
  call("run invert --backend check --size 1 --times 1300 --aside --trace",
       {path("t.json"), "--kernel-name", "a\"\\\n\xff\xc3\xa9"})
      .expect(0);
  auto tracks = tracks_of(contents("t.json"));
  REQUIRE(tracks["check:32 compiler"].size() == 2);
  const Json& compile = tracks["check:32 compiler"][1];
  CHECK(compile["name"] == "compile a\"\\\n\\xff\xc3\xa9");
  CHECK(tracks["check:32 queue 1"].size() == 1300);
  // The two clocks are tied together to well within this many microseconds.
  double end = compile["ts"].get<double>() + compile["dur"].get<double>() - 1e5;
  for (const Json& launch : tracks["check:32 queue 1"]) {
    REQUIRE(launch["ts"].get<double>() >= end - 0.01);
    end = launch["ts"].get<double>() + launch["dur"].get<double>();
  }
}

TEST_CASE_FIXTURE(io::Scratch, "the trace of a comparison has the work of all its processes") {
  call("compare invert --no-ceilings --time-limit 1 --backend check,check:8", {},
       {"CROSSLANE_TRACE=" + path("t.json")})
      .expect(0);
  auto tracks = tracks_of(contents("t.json"));
  for (const char* track : {"check:32 queue 0", "check:8 queue 0"}) {
    REQUIRE(tracks[track].size() >= 2);
    CHECK(tracks[track][0]["name"] == "upload");
    CHECK(tracks[track][0]["args"]["bytes"] == 63);
    CHECK(tracks[track][1]["cat"] == "kernel");
  }
  const std::string older = contents("t.json");
  call("run invert --backend nothing --trace", {path("t.json")}).expect(2);
  CHECK(contents("t.json") == older);
  call("run invert --trace", {path("absent/t.json")}).expect(2, "folder does not exist");
}

#ifdef CROSSLANE_NVTX_LISTENER
TEST_CASE("a profiler gets NVTX ranges around compiles, copies and launches") {
  call("compare invert --no-ceilings --time-limit 1 --backend check", {},
       {"NVTX_INJECTION64_PATH=" CROSSLANE_NVTX_LISTENER})
      .expect(0, "[upload][trace invert][compile invert][invert]");
}
#endif

}  // namespace crosslane::testing::own
