// What the tool writes: which files it may replace, and what they and the terminal are told.

#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "compare/results/private_names.hpp"
#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::outputs {
namespace {

namespace fs = std::filesystem;

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

struct Folder : io::Scratch {
  /// Runs `line` in a shell in this folder, where `xl`, `faulty` and `own` are the programs.
  [[nodiscard]] Outcome shell(const std::string& line) const {
    const std::string programs =
        R"(cd "$0"; a=$1 b=$2 c=$3; export CROSSLANE_BACKEND=check; xl() { "$a" "$@"; }; )"
        R"(faulty() { "$b" "$@"; }; own() { "$c" "$@"; }; )";
    return Process("/bin/sh", {"-c", programs + line, path(""), CROSSLANE_TOOL,
                               CROSSLANE_FAULTY_TOOL, CROSSLANE_OWN_TOOL})
        .finish();
  }

  std::string system = "4,1,6\n1,3,7\n";
};

TEST_CASE_FIXTURE(Folder, "no output replaces a file that is read, under any of its names") {
  const Words kept = words("A.csv A.svg A.json A.html");
  for (const std::string& name : kept) static_cast<void>(file(system, name));
  shell("ln -s A.csv soft.csv; ln A.csv hard.csv; mkdir d; ln -s .. d/up").expect(0);
  for (const char* line : {
           "xl run jacobi A.csv --history A.csv",
           "xl run jacobi A.csv --history soft.csv",
           "xl run jacobi soft.csv --history hard.csv",
           "xl run jacobi A.csv --history d/up/d/../A.csv",
           "xl run jacobi - --history A.csv <A.csv",
           "xl run jacobi A.csv --history /dev/stdout >>A.csv",
           "xl run jacobi A.csv -o - >>A.csv",
           "xl run gauss-seidel A.svg A.csv --history A.csv",
           "xl run jacobi A.svg --plot A.svg",
           "xl run jacobi A.json --trace A.json",
           "CROSSLANE_TRACE=A.json xl run jacobi A.json",
           "xl run jacobi --size 2 --expect A.csv --history hard.csv",
           "xl run fir --size 9 --taps A.csv -o A.csv",
           "xl compare convolve --mask A.csv --csv soft.csv",
           "xl compare convolve --vary mask=A.svg,A.csv --csv A.csv",
           "xl compare jacobi A.html --report A.html",
           "xl report A.html -o A.html",
           "CROSSLANE_TUNING_FILE=A.csv xl run copy --size 1 -o A.csv",
           "own compare stock A.csv --csv hard.csv",
           "own run stock --factor A.csv -o A.csv",
       }) {
    INFO(std::string(line));
    shell(line).expect(2, "would ");
    for (const std::string& name : kept) CHECK(contents(name) == system);
  }
  shell("CROSSLANE_TRACE=A.csv xl emit jacobi A.csv --target cuda").expect(0, "other than a trace");
  shell("mkdir em; ln -s ../A.csv em/copy.cu; xl emit copy A.csv --target cuda -o em")
      .expect(2, "overwrite an input");
  CHECK(contents("A.csv") == system);

  shell("xl run add A.csv --constant 1 -o soft.csv").expect(0);
  CHECK(contents("A.csv") == "5,2,7\n2,4,8\n");
}

TEST_CASE_FIXTURE(Folder, "two outputs cannot share a file, even one that does not exist yet") {
  shell("ln -s x.csv link.csv; ln -s x.csv link.svg; ln -s x.csv link.json").expect(0);
  for (const char* more : {"./x.csv -o x.csv", "link.csv -o x.csv", "x.csv --plot link.svg",
                           "link.csv --trace link.json", "- -o /dev/stdout"}) {
    shell(std::string("xl run jacobi --size 2 --history ") + more).expect(2, "the same file");
  }
  CHECK(file_count() == 3);
  shell("xl run jacobi --size 2 --history /dev/null -o /dev/null").expect(0);
  shell("xl run jacobi --size 2 --history - --json").expect(2, "standard output");
  CHECK(shell("xl run jacobi --size 2 --history -").out.starts_with("step,change"));
  CHECK(shell("echo 3 | xl run copy - -o -").out == "3\n");
}

TEST_CASE_FIXTURE(Folder, "a command that fails replaces no file, and loses none of its own") {
  const Words older = words("B.csv h.csv p.svg t.json");
  for (const std::string& name : older) static_cast<void>(file(system, name));
  const std::string run =
      "xl run jacobi B.csv -o B.csv --history h.csv --plot p.svg --trace t.json";
  shell(run + " --max-steps 1").expect(1, "B.csv stays as it was; the new file is B.partial.csv");
  shell(run + " --max-steps 2").expect(1, "B.partial-2.csv");
  shell("echo 9 9 >wrong; " + run + " --expect wrong").expect(1, "differs");
  shell(run + " >/dev/full").expect(2, "standard output");
  shell("faulty compare --fault skip-last --csv h.csv --time-limit 1").expect(1, "h.partial-5.csv");
  for (const std::string& name : older) CHECK(contents(name) == system);
  CHECK(contents("B.partial.csv").starts_with("1.5\n2.33"));

  shell("xl run jacobi B.csv --max-steps 1 -o new.csv").expect(1);
  CHECK(contents("new.csv") == contents("B.partial.csv"));
  shell(run).expect(0);
  for (const std::string& name : older) CHECK(contents(name) != system);
}

TEST_CASE_FIXTURE(Folder, "emit gives each kernel a file of its own, inside the folder") {
  static_cast<void>(file("mine", "port.cu"));
  const Outcome outcome = shell(
      "faulty emit --target cuda -o em --kernels "
      "\"../port,dx/dt,dx_dt,sum,sum,sum-2,SUM,-rf,/,a$(printf '\\033')b,$(printf %0300d 0)\"");
  outcome.expect(0);
  Words names;
  for (const auto& entry : fs::directory_iterator(path("em"))) names.push_back(entry.path().stem());
  std::ranges::sort(names);
  CHECK(names == words(std::string(120, '0') +
                       " SUM-3 _ _._port _rf a_x1bb dx_dt dx_dt-2 sum sum-2 sum-2-2 write_one"));
  CHECK(contents("port.cu") == "mine");
}

TEST_CASE_FIXTURE(Folder, "control characters do not reach the terminal") {
  const std::string evil = "\x1b]0;x\a\r\xc2\x9b\x7f";
  Json saved = Json::parse(std::ifstream(CROSSLANE_SAVED_SCHEMA_1));
  static_cast<void>(file(saved.dump(), "old.json"));
  saved["machine"]["cpu"] = saved["rows"][0]["workload"] = saved["rows"][1]["device"] = evil;
  static_cast<void>(file(saved.dump(), "new.json"));
  for (const std::string& line :
       Words{"xl diff old.json new.json", "xl diff old.json new.json --json",
             "xl report new.json -o /dev/stdout", "xl run copy '" + evil + "'", "xl '" + evil + "'",
             "faulty emit --target cuda --kernels '" + evil + "'"}) {
    INFO(line);
    const Outcome outcome = shell(line);
    const std::string all = outcome.out + outcome.err;
    CHECK(all.find_first_of("\x1b\a\r\x9b\x7f") == std::string::npos);
    CHECK((holds(all, "\\x1b]0;x") || holds(line, "emit")));
  }
}

TEST_CASE_FIXTURE(Folder, "what is saved names neither the host nor a folder, unless asked") {
  shell("mkdir 'client one' other; echo 1 >'client one/m.csv'; echo 2 >other/m.csv").expect(0);
  const std::string compare =
      "xl compare convolve --size 3 --json --no-ceilings --time-limit 0.2 "
      "--vary \"mask=$PWD/client one/m.csv,other/m.csv\" --csv \"$PWD/other/rows.csv\"";
  shell(compare + " --full-names >other/full.json").expect(0);
  shell(compare + " --report=other/page.html >plain.json").expect(0);
  shell("xl report \"$PWD/other/full.json\" plain.json -o merged.html").expect(0);
  for (const char* name : {"plain.json", "other/rows.csv", "other/page.html", "merged.html"}) {
    INFO(std::string(name));
    const std::string text = contents(name);
    CHECK(holds(text, "m.csv#2"));
    for (const char* secret : {"client", "other/", "crosslane-io-"})
      CHECK_FALSE(holds(text, secret));
  }
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  CHECK(Json::parse(contents("plain.json"))["machine"]["host"] == "");
  CHECK(Json::parse(contents("other/full.json"))["machine"]["host"] == host.data());
  CHECK(holds(contents("other/full.json"), path("client one/m.csv")));
  CHECK_FALSE(holds(shell("xl diff other/full.json plain.json").out, "only "));

  const std::string report = "xl report -o /dev/stdout '" CROSSLANE_SAVED_SCHEMA_1 "'";
  CHECK_FALSE(holds(shell(report).out, "bench"));
  CHECK(holds(shell(report + " --full-names").out, "Host bench"));
}

TEST_CASE("paths in messages and options lose their folders, and other slashes stay") {
  const auto shortened = [](const std::string& text) {
    tool::Comparison comparison{.rows = {{.reason = text}}};
    Words arguments{"--ratio", "1/3"};
    tool::remove_private_names(comparison, arguments);
    return comparison.rows[0].reason;
  };
  CHECK(shortened("/home/Jo Doe/my lib/a.so: no; /opt/b.so") == "a.so: no; b.so");
  CHECK(shortened("-O3 -I/home/jo/include -ffile-prefix-map=/home/jo=.") ==
        "-O3 -Iinclude -ffile-prefix-map=~=.");
  CHECK(shortened("at '/srv/jo/k.cpp:12' (x)") == "at 'k.cpp:12' (x)");
  CHECK(shortened("1/3 of 5 GB/s, a / b, peer/ours /") == "1/3 of 5 GB/s, a / b, peer/ours /");
}

TEST_CASE_FIXTURE(Folder, "a timeline has the last work of a program that just exits") {
  shell("CROSSLANE_TRACE=t.json faulty emit --target cuda --fault exit").expect(0);
  CHECK(Json::parse(contents("t.json")).at("traceEvents").back().at("cat") == "kernel");
}

TEST_CASE_FIXTURE(Folder, "a signal during a compile or a link leaves nothing in TMPDIR") {
  // The compiler signals the tool. The pipe ends when all that the tool has started are gone.
  const std::string compiler = file(
      "#!/bin/sh\ncase \" $* \" in *\" $STAGE \"*) kill -$SIGNAL $PPID; exit 1 ;; esac\n"
      "exec c++ \"$@\"\n",
      "compiler");
  fs::permissions(compiler, fs::perms::owner_all);
  fs::create_directory(path("tmp"));
  for (const char* when : {"STAGE=-fPIC SIGNAL=INT", "STAGE=-shared SIGNAL=INT",
                           "STAGE=-shared SIGNAL=HUP", "STAGE=-shared SIGNAL=KILL"}) {
    const Outcome outcome =
        shell(std::string("export TMPDIR=tmp CROSSLANE_CXX=./compiler CROSSLANE_CACHE_DIR=cache ") +
              when + "; (xl run copy --size 9 --backend openmp -o out.csv; echo $?) | cat");
    CHECK(std::stoi(outcome.out) > 128);
    CHECK(fs::is_empty(path("tmp")));
    CHECK_FALSE(fs::exists(path("out.csv")));
  }
}

TEST_CASE_FIXTURE(Folder, "a job beyond a limit on memory is refused whole, by that limit's name") {
#ifdef __SANITIZE_ADDRESS__
  return skip("the sanitizer needs more address space than the limit");
#endif
  for (const std::string& limit : Words{"ulimit -v", "ulimit -d"}) {
    const std::string limited = limit + " 2097152; ";
    for (const char* command : {"run", "compare"}) {
      shell(limited + "xl " + command + " triad --size 256M")
          .expect(3, "the job needs 3 GiB of memory, but " + limit + " leaves");
    }
    // Of each, the first array would fit.
    for (const char* job :
         {"scan --size 300M", "sort --indices --size 200M", "fft --size 128M", "fir --size 300M",
          "gemm --size 14000", "equalize --size 450M", "base64 --size 1G", "nbody --size 30M",
          "heat --size 17000", "convolve --size 20000", "gray --size 24000"}) {
      INFO(std::string(job));
      shell(limited + "xl run " + job).expect(3, "the job needs");
    }
    shell(limited + "truncate -s 3G big; xl run sort big").expect(3, "the file needs 3 GiB");
    CHECK(shell(limited + "xl devices --backend openmp --json")
              .json()["devices"][0]["memory_bytes"] <= std::int64_t{2} << 30);
  }
}

}  // namespace
}  // namespace crosslane::testing::outputs
