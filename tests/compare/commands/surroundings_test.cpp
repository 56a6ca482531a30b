// The tool on machines that lack something, or name things oddly.

#include <filesystem>

#include "tests/compare/process.hpp"

namespace crosslane::testing::surroundings {
namespace {

/// The sum of 1, 2 and 3 with an empty kernel cache, all in a folder with blanks and accents.
struct Sum : io::Scratch {
  Sum() { std::filesystem::create_directory(folder); }

  /// The shell runs `script`, in which "$@" is the command.
  [[nodiscard]] Outcome run(const std::string& script, Words environment = {}) const {
    environment.push_back("CROSSLANE_CACHE_DIR=" + folder + "/cache");
    environment.push_back("TMPDIR=" + folder);
    const std::string input = file("1 2 3", name + "/ä b.txt");
    // Through env, since a shell takes the last of two variables with one name.
    environment.insert(environment.end(),
                       {"/bin/sh", "-c", script, "sh", CROSSLANE_TOOL, "run", "scan", input,
                        "--backend", "openmp", "-o", folder + "/sums.csv"});
    return Process("/usr/bin/env", environment).finish();
  }

  [[nodiscard]] std::string sums() const { return contents(name + "/sums.csv"); }

  std::string name = "Zoë's $HOME été";
  std::string folder = path(name);
};

TEST_CASE_FIXTURE(Sum, "odd paths, no PATH and an unusable cache only draw a warning") {
  static_cast<void>(file("", name + "/cache"));
  run(R"(exec env -u PATH -u HOME "$@")").expect(0, "set CROSSLANE_CACHE_DIR");
  CHECK(sums() == "1\n3\n6\n");
  // The input, the output and the file in the cache's place: the compiler's files are gone.
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder)) == 3);
}

TEST_CASE_FIXTURE(Sum, "a missing compiler is named, with the cure") {
  run(R"(exec "$@")", {"CROSSLANE_CXX=" + path("absent")}).expect(3, "install g++");
}

TEST_CASE_FIXTURE(Sum, "a full temporary folder is not blamed on the compiler") {
  static_cast<void>(file("old", name + "/sums.csv"));
  const std::string compiler = file(
      "#!/bin/sh\ncase \"$*\" in *-shared*) exit 1 ;; esac\nexec c++ \"$@\"\n", "linker fails");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  const Words environment{"CROSSLANE_CXX=" + compiler};
  run(R"(exec "$@")", environment).expect(3, "refused the kernel");
  // A limit on the size of files fails a write as a full disk does. The source fits into the
  // second.
  run(R"(ulimit -f 4; exec "$@")", environment).expect(3, "File too large");
  run(R"(ulimit -f 512; exec "$@")", environment).expect(3, "set TMPDIR");
  CHECK(sums() == "old");
}

TEST_CASE("a full disk under an output or standard output is an error") {
  call_tool(words("run copy --size 9 --backend check -o /dev/full")).expect(2, "No space left");
  Process("/bin/sh", {"-c", R"(exec "$0" list >/dev/full)", CROSSLANE_TOOL})
      .finish()
      .expect(2, "standard output");
}

}  // namespace
}  // namespace crosslane::testing::surroundings
