// What the library asks of the host: its terminal, its memory and its temporary folder.

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>

#include <crosslane/error.hpp>
#include <crosslane/printable.hpp>

#include "core/runtime/host_device.hpp"
#include "core/support/memory_limits.hpp"
#include "core/support/process.hpp"

namespace crosslane::runtime::host_tests {
namespace {

namespace fs = std::filesystem;

TEST_CASE("control characters and broken UTF-8 are spelt out, and other text is left alone") {
  CHECK(printable("a\x1b[2J\r\a\x7f") == R"(a\x1b[2J\r\x07\x7f)");
  CHECK(printable("\xc2\x9b|\x9b|\xe2\x80\xae|\xed\xa0\x80|\xc3") ==
        R"(\x9b|\x9b|\u202e|\xed\xa0\x80|\xc3)");
  CHECK(printable("\"Zoë\" 'x' \\ 数据\t±1\n") == "\"Zoë\" 'x' \\ 数据\t±1\n");

  std::mt19937 random(3);
  const std::string_view bytes("\0\x1b\r\x7f\x80\x9b\xa9\xc2\xc3\xe2\xf0\xff a", 14);
  for (int turn = 0; turn < 2000; ++turn) {
    std::string text(random() % 9, ' ');
    for (char& c : text) c = bytes[random() % bytes.size()];
    const std::string shown = printable(text);
    REQUIRE(printable(shown) == shown);
    REQUIRE(shown.find_first_of(bytes.substr(0, 4)) == std::string::npos);
    REQUIRE(shown.find("\xc2\x9b") == std::string::npos);
  }
}

TEST_CASE("the limits of control groups are found, in either version and above the own group") {
  const support::TemporaryFolder root;
  const auto put = [&](const std::string& name, const char* text) {
    fs::create_directories(fs::path(root.path_of(name)).parent_path());
    std::ofstream(root.path_of(name)) << text;
  };
  const auto tightest = [&] {
    return std::ranges::min(support::memory_limits({}, root.path_of("")), {},
                            &support::MemoryLimit::free);
  };
  put("proc/meminfo", "MemFree: 1 kB\nMemAvailable: 50 kB\n");
  CHECK(tightest().free == 50 * 1024);

  put("proc/self/cgroup", "0::/jobs/7/step\n");
  put("sys/fs/cgroup/jobs/7/step/memory.max", "max\n");
  put("sys/fs/cgroup/jobs/7/memory.max", "9000\n");
  put("sys/fs/cgroup/jobs/7/memory.stat", "anon 1000\nfile 7000\nshmem 500\n");
  CHECK(tightest().bytes == 9000);
  CHECK(tightest().free == 7500);

  put("proc/self/cgroup", "5:cpu:/\n4:memory:/unseen/in/a/container\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n");
  put("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 3000\n");
  CHECK(tightest().free == 1000);
}

TEST_CASE("buffers that fit one by one, but not together, are refused before they are touched") {
  const auto eighth = static_cast<std::int64_t>(support::usable_memory({.with_swap = true}) / 8);
  std::vector<std::shared_ptr<void>> buffers;
  const auto take_nine = [&] {
    while (buffers.size() < 9) buffers.push_back(allocate_host(eighth));
  };
  CHECK_THROWS_AS(take_nine(), OutOfMemoryError);
  buffers.clear();
  CHECK(allocate_host(std::int64_t{64} << 20) != nullptr);
}

TEST_CASE("a temporary folder goes with a process that is killed, and so do a compiler's files") {
  const support::TemporaryFolder outer;
  const std::string parent = outer.path_of("a $b 'c'");
  fs::create_directory(parent);
  for (const int signal : {SIGINT, SIGKILL}) {
    // The janitor inherits the pipe, so its end tells that the janitor is done.
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const pid_t child = fork();
    if (child == 0) {
      setpgid(0, 0);
      std::signal(SIGINT, SIG_DFL);
      setenv("TMPDIR", parent.c_str(), 1);
      const support::TemporaryFolder folder;
      const std::string script = "mktemp && kill -" + std::to_string(signal) + " 0";
      static_cast<void>(folder.run({"sh", "-c", script}));
      _exit(0);
    }
    close(ends[1]);
    int status = 0;
    waitpid(child, &status, 0);
    char nothing = 0;
    CHECK(read(ends[0], &nothing, 1) == 0);
    close(ends[0]);
    CHECK(WIFSIGNALED(status));
    CHECK(fs::is_empty(parent));
  }
}

}  // namespace
}  // namespace crosslane::runtime::host_tests
