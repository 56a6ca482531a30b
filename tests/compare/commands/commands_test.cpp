#include <filesystem>
#include <list>

#include "tests/compare/process.hpp"

namespace crosslane::testing {

TEST_CASE("devices names every backend, as present or with a reason") {
  Words backends;
  for (const Json& device : listed_devices().at("devices")) {
    const std::string backend = device.at("backend");
    backends.push_back(backend);
    CHECK(device.at("id").get<std::string>().starts_with(backend + ":"));
    CHECK((device.at("kind") == "cpu" || device.at("kind") == "gpu"));
    CHECK(device.at("max_group_size") > 0);
  }
  for (const Json& absent : listed_devices().at("unavailable")) {
    backends.push_back(absent.at("backend"));
    CHECK(absent.at("reason") != "");
  }
  const Outcome text = call_tool({"devices"});
  text.expect(0);
  for (const char* backend : {"cuda", "hip", "opencl", "openmp", "check"}) {
    CHECK(std::ranges::count(backends, backend) > 0);
    CHECK(text.out.find(backend) != std::string::npos);
  }
}

TEST_CASE("every workload is listed and has help") {
  const Words names = listed_workloads();
  for (const std::string& name : words("copy scale add triad dot nbody jacobi convolve denoise")) {
    CHECK(std::ranges::count(names, name) == 1);
  }
  const Outcome help = call_tool(words("run triad --help"));
  help.expect(0);
  CHECK(help.out.find("The factor C (default: 3)") != std::string::npos);
  CHECK(help.out.find("--softening") == std::string::npos);
}

TEST_CASE("bad usage exits with 2, says why and prints no result") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "a command is needed"},
      {"fly", "'fly' is no command"},
      {"list triad", "takes no 'triad'"},
      {"run", "name one workload"},
      {"run copy,dot", "name one workload"},
      {"run tirad", "no workload 'tirad'"},
      {"run triad --speed 3", "--speed"},
      {"run triad --softening 1", "--softening belongs to another workload"},
      {"run triad --size", "--size"},
      {"run triad --size -1", "'-1'"},
      {"run triad --size 1.5", "'1.5'"},
      {"run triad --seed x", "--seed"},
      {"run triad --precision f16", "one of f32, f64"},
      {"run triad --threads 0", "--threads"},
      {"run triad --tune unroll", "NAME=N"},
      {"run triad --constant nan", "finite"},
      {"run triad --size 1 --backend abacus", "abacus"},
      {"run copy a b", "too many files"},
      {"run copy a --size 3", "a file has its own size"},
      {"compare copy no-such-file --backend check", "no-such-file"},
      {"compare copy /dev/null", "save this stream"},
      {"compare base64 -", "save this stream"},
      {"compare copy --time-limit 0", "--time-limit"},
      {"compare copy --all", "not both"},
      {"compare copy --backend check,", "empty name"},
      {"emit triad", "--target"},
      {"emit triad --size 1 --target abacus", "abacus"}};
  for (const auto& [line, cause] : cases) {
    const Outcome outcome = call_tool(words(line));
    outcome.expect(2, cause);
    CHECK(outcome.out == "");
  }
}

TEST_CASE("without an OpenCL platform only opencl is refused") {
  const io::Scratch empty;
  const Words environment{"OCL_ICD_VENDORS=" + empty.path(""), "OCL_ICD_FILENAMES="};
  const Json listed = call_tool(words("devices --json"), environment).json();
  CHECK(std::ranges::any_of(listed.at("unavailable"),
                            [](const Json& absent) { return absent.at("backend") == "opencl"; }));
  call_tool(words("run triad --size 9"), environment).expect(0, "chose");
  call_tool(words("run triad --size 9 --backend opencl"), environment).expect(3, "opencl");
  call_tool(words("compare triad --size 9 --backend check,opencl"), environment)
      .expect(3, "opencl");
}

TEST_CASE("processes share a cache, and damaged entries are rebuilt") {
  const io::Scratch scratch;
  const Words environment{"CROSSLANE_CACHE_DIR=" + scratch.path("cache")};
  const Words dot = words("run dot --backend openmp --threads 1 --json",
                          {scratch.file("1 2 3", "a"), scratch.file("4 5 6", "b")});
  const auto run_eight = [&] {
    std::list<Process> processes;
    for (int i = 0; i < 8; ++i) processes.emplace_back(CROSSLANE_TOOL, dot, environment);
    for (Process& process : processes) CHECK(process.finish().json()["result"]["value"] == 32);
  };
  run_eight();
  const Json filled = call_tool(words("cache --json"), environment).json();
  CHECK(filled.at("entries") > 0);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path("cache"))) {
    if (entry.is_regular_file()) std::filesystem::resize_file(entry, entry.file_size() / 2);
  }
  run_eight();
  CHECK(call_tool(words("cache --json"), environment).json()["bytes"] == filled.at("bytes"));
  CHECK(call_tool(words("cache --clear --json"), environment).json()["entries"] == 0);
}

TEST_CASE("emit prints source, or writes it to a new folder") {
  const io::Scratch scratch;
  for (const std::string& target : words("cuda hip opencl openmp ir")) {
    const Words emit = words("emit triad --size 1000 --target " + target);
    const Outcome printed = call_tool(emit);
    printed.expect(0);
    CHECK(printed.out.find("triad") != std::string::npos);

    const std::string folder = scratch.path("new/" + target);
    const Outcome saved =
        call_tool(words("emit triad --size 1000 -o", {folder, "--target", target}));
    REQUIRE(saved.out.starts_with(folder + "/triad."));
    const std::string path = saved.out.substr(0, saved.out.find('\n'));
    const std::size_t rewrites = printed.out.find("\n// triad is rewritten with items_x");
    CHECK(scratch.contents(path.substr(path.rfind("new/"))) == printed.out.substr(0, rewrites));
    const bool is_for_gpu = target != "openmp" && target != "ir";
    CHECK((rewrites != std::string::npos) == is_for_gpu);
    CHECK((saved.out.find("triad is rewritten with items_x") != std::string::npos) == is_for_gpu);
  }
}

TEST_CASE("emit shows the IR, and the passes beside its output") {
  const Json kernel =
      call_tool(words("emit triad --size 1000 --target ir --json")).json().at("kernels").at(0);
  CHECK(kernel.at("source").get<std::string>().starts_with("kernel \"triad\""));
  const Outcome dumped = call_tool(words("emit triad --size 1000 --target cuda --dump-ir"));
  dumped.expect(0, "# after merge_accesses");
  CHECK(dumped.out == call_tool(words("emit triad --size 1000 --target cuda")).out);
  call_tool(words("emit triad --size 1000 --target ir --arch sm_90")).expect(2, "no architecture");
}

}  // namespace crosslane::testing
