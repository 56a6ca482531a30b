#include <crosslane/library.hpp>

#include <filesystem>

#include "tests/compare/process.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing::plain {
namespace {

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// The plain kernels whose size has so many extents, as a list for the command line.
std::string kernels_with(int extents) {
  static const Json listed = call_tool(words("list --plain --json")).json();
  std::string names;
  for (const Json& kernel : listed.at("workloads")) {
    if (std::ranges::count(kernel.at("default_size").get<std::string>(), 'x') != extents - 1) {
      continue;
    }
    names += (names.empty() ? "" : ",") + kernel.at("name").get<std::string>();
  }
  return names;
}

Json compared(const std::string& arguments) {
  const Outcome outcome =
      call_tool(words("compare --plain --peers --no-ceilings --json " + arguments));
  outcome.expect(0);
  return outcome.json();
}

void require_right(const Json& rows) {
  for (const Json& row : rows) {
    INFO(row.at("workload"), " on ", row.at("device"), ": ", row.at("reason"));
    if (row.at("peer") != nullptr && row.at("status") == "unavailable") {
      skip("peer " + row.at("peer").dump() + ": " + row.at("reason").dump());
    } else {
      CHECK(row.at("status") == "ok");
    }
  }
}

/// A copy of the library, whose modules are the backends and whatever a test adds.
struct OtherInstallation : io::Scratch {
  OtherInstallation() {
    namespace fs = std::filesystem;
    fs::copy_file(CROSSLANE_LIBRARY, path(fs::path(CROSSLANE_LIBRARY).filename().string()));
    fs::create_directories(path("crosslane/plain"));
    fs::create_directory_symlink(module_folder() + "/backends", path("crosslane/backends"));
  }

  [[nodiscard]] Outcome call(const std::string& line) const {
    return call_tool(words(line), {"LD_LIBRARY_PATH=" + path("")});
  }
};

TEST_CASE("every plain kernel and its peers are right on every device, and free of faults") {
  std::string devices = "check";
  for (const Json& device : listed_devices().at("devices")) {
    if (device.at("simulated") == false) devices += "," + device.at("id").get<std::string>();
  }
  std::size_t kernels = 0;
  int extents = 0;
  for (const std::string size : {"43", "37x11", "7x6x5"}) {
    const Json run = compared(kernels_with(++extents) + " --time-limit 4 --size " + size +
                              " --backend " + devices);
    require_right(run.at("rows"));
    kernels += std::ranges::count_if(
        run.at("rows"), [](const Json& row) { return row.at("peer") == "plain-openmp"; });
  }
  CHECK(kernels == 24);
}

TEST_CASE("the plain peer follows the math mode, and each point has a summary of its own") {
  const Json run = compared(
      "row-sums,filter --size 300x9 --backend openmp --time-limit 2 --vary math=standard,fast");
  const Json& rows = run.at("rows");
  require_right(rows);
  if (rows.at(1).at("status") != "ok") return;
  CHECK_MESSAGE(rows.at(1).at("output_hash") != rows.at(3).at("output_hash"),
                "fast math sums in another order");
  if (std::ranges::any_of(rows, is_in_doubt)) return skip("the machine is too busy for ratios");
  REQUIRE(run.at("pairings").size() == 2);
  const Json& fast = run.at("pairings").at(1);
  CHECK(fast.at("varied").at("math") == "fast");
  CHECK(fast.at("rival_peer") == "plain-openmp");
  const double sums = rows.at(3).at("ratio"), filter = rows.at(7).at("ratio");
  CHECK(fast.at("ratios") == Json{{"row-sums", sums}, {"filter", filter}});
  CHECK(fast.at("mean").get<double>() ==
        doctest::Approx(std::sqrt(std::min(sums, 4.0) * std::min(filter, 4.0))));
  CHECK(fast.at("worst_workload") == (sums <= filter ? "row-sums" : "filter"));
}

TEST_CASE("the summary ends the table and heads the page, and a saved run opens") {
  const io::Scratch scratch;
  const std::string arguments = "axpy --size 100 --backend openmp --time-limit 2";
  const Json run = compared(arguments);
  if (run.at("pairings").empty()) return skip("the plain OpenMP peer gives no ratio here");
  const Outcome table = call_tool(words("compare --plain --peers --no-ceilings " + arguments,
                                        {"--csv", scratch.path("t.csv")}));
  CHECK(mentions(table.out, "geometric mean") != mentions(table.out, " ?  ok"));
  CHECK(mentions(scratch.contents("t.csv"), "plain-openmp"));
  const std::string saved = scratch.file(run.dump(), "run.json");
  call_tool({"report", saved, "-o", scratch.path("page.html")}).expect(0);
  CHECK(mentions(scratch.contents("page.html"), "geometric mean"));
  call_tool({"diff", saved, saved}).expect(0);
}

TEST_CASE("run, emit and tune take a plain kernel") {
  const io::Scratch scratch;
  // Under Conway's rules, a torus of one cell is overcrowded or stays empty.
  call_tool(words("run --plain life --size 1 --backend check --expect", {scratch.file("0\n")}))
      .expect(0);
  const Json emitted = call_tool(words("emit --plain life --size 9 --target cuda --json")).json();
  CHECK(emitted.at("kernels").at(0).at("name") == "life");
  const Outcome tuned =
      call_tool(words("tune --plain axpy --size 1000 --backend openmp --time-limit 1 --json"),
                {"CROSSLANE_TUNING_FILE=off"});
  CHECK(tuned.json().at("rows").at(0).at("status") == "ok");
}

TEST_CASE("plain kernels have names of their own, which are completed after --plain") {
  for (const std::string& name : listed_workloads()) {
    call_tool({"emit", "--plain", name, "--target", "ir"}).expect(2, "there are stencil-2d");
  }
  CHECK(mentions(call_tool(words("--complete compare --plain axpy,kep")).out, "axpy,kepler\t"));
  CHECK(call_tool(words("--complete compare kep")).out == "words\n");
}

TEST_CASE("a command line that does not fit the plain kernels is refused") {
  for (const auto& [line, cause] : {std::pair{"compare kepler", "no workload 'kepler'"},
                                    {"emit --plain --target ir", "list --plain"},
                                    {"survey --plain", "--plain"},
                                    {"run --plain axpy --size 0", "at least one item"},
                                    {"run --plain matrix-product --size 40000", "index with int"},
                                    {"run --plain life --size 4x4x4", "N or WxH"},
                                    {"run --plain kepler --size 9 --precision f32", "works in f64"},
                                    {"run --plain axpy --steps 3", "another workload"}}) {
    INFO(line);
    call_tool(words(line)).expect(2, cause);
  }
}

TEST_CASE("a module that is absent, or from another build, is named") {
  const OtherInstallation other;
  other.call("list --plain").expect(2, "--plain: not built");
  CHECK(other.call("--complete compare --plain kep").out == "words\n");

  std::filesystem::copy_file(module_folder() + "/plain/kernels.so",
                             other.path("crosslane/plain/kernels.so"));
  const Outcome alone = other.call(
      "compare --plain --peers axpy --size 9 --backend openmp --json "
      "--no-ceilings --time-limit 2");
  alone.expect(0);
  CHECK(alone.json().at("rows").at(1).at("status") == "unavailable");
  CHECK(alone.json().at("pairings").empty());

  std::string bytes = other.contents("crosslane/plain/kernels.so");
  const std::string stamp = std::string(version()) + "+";
  for (auto at = bytes.find(stamp); at != std::string::npos; at = bytes.find(stamp, at + 1)) {
    bytes[at + stamp.size()] = 'x';
  }
  static_cast<void>(other.file(bytes, "crosslane/plain/kernels.so"));
  other.call("list --plain").expect(2, "another build");
}

}  // namespace
}  // namespace crosslane::testing::plain
