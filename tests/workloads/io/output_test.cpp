#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/publishing.hpp"
#include "workloads/io/sound/sound.hpp"

namespace crosslane::io {
namespace {

using doctest::Contains;

TEST_CASE_TEMPLATE("numbers read back to the same bits in every format", T, float, double) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using Limits = std::numeric_limits<T>;
  // The shortest text of 0x1.5c87fap-84f, read as a double, rounds to another float.
  std::vector<T> values{-T{0},         Limits::infinity(),   Limits::quiet_NaN(),
                        Limits::max(), Limits::denorm_min(), 0x1.5c87fap-84F};
  std::mt19937_64 random(1);
  while (values.size() < 3000) {
    const auto value = std::bit_cast<T>(static_cast<Bits>(random()));
    if (!std::isnan(value)) values.push_back(value);
  }
  Scratch scratch;
  for (const char* name : {"a.csv", "a.tsv", "a.TXT", "a.npy", "a.mtx"}) {
    CAPTURE(std::string(name));
    write_array<T>(scratch.path(name), values, {1000, 3}, {"x", "y, \"z\"", "w"});
    Array read = read_array(scratch.path(name), {}, scratch.warnings);
    REQUIRE(describe_shape(read.shape) == "1000x3");
    const std::vector<T> back = read.take<T>(scratch.warnings);
    std::size_t changed = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      changed += std::bit_cast<Bits>(back[i]) == std::bit_cast<Bits>(values[i]) ? 0 : 1;
    }
    CHECK(changed == 0);
  }
}

TEST_CASE_FIXTURE(Scratch, "the layout of written tables") {
  const std::vector<double> values{1, 0.1, -1e6, 2e-30};
  write_array<double>(path("v.csv"), values, {4});
  CHECK(contents("v.csv") == "1\n0.1\n-1000000\n2e-30\n");
  write_array<double>(path("m.csv"), values, {2, 2}, {"a", "b,c"});
  CHECK(contents("m.csv") == "a,\"b,c\"\n1,0.1\n-1000000,2e-30\n");
  write_array<double>(path("none.csv"), {}, {0, 2}, {"a", "b"});
  CHECK(contents("none.csv") == "a,b\n");
  write_array<double>(path("cube.npy"), values, {1, 2, 2});
  CHECK(contents("cube.npy").size() % 64 == 4 * sizeof(double));
  CHECK(refusal([&] { write_array<double>(path("cube.csv"), values, {1, 2, 2}); }) ==
        Contains("only .npy"));
}

TEST_CASE_FIXTURE(Scratch, "an output path is checked without leaving a trace") {
  check_array_output(path("fine.csv"));
  check_array_output("/dev/null");
  CHECK(refusal([&] { check_array_output(path("x.xlsx")); }) == Contains(".csv .tsv"));
  CHECK(refusal([&] { check_array_output(path("no/x.csv")); }) == Contains("does not exist"));
  CHECK(refusal([&] { check_writable(path("")); }) == Contains("directory"));
  CHECK(file_count() == 0);
}

TEST_CASE_FIXTURE(Scratch, "an older file stays until the new one is whole") {
  const std::string target = file("old", "out");
  const std::string large(1 << 20, 'x');
  OutputFile(target).write(large);
  CHECK(contents("out") == "old");

  // The size limit fails a write as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit unlimited{};
  getrlimit(RLIMIT_FSIZE, &unlimited);
  const rlimit small{1000, unlimited.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const doctest::String message = refusal([&] { write_file(target, large); });
  setrlimit(RLIMIT_FSIZE, &unlimited);
  CHECK(message == Contains("cannot write"));
  CHECK(contents("out") == "old");

  write_file(target, large);
  CHECK(contents("out").size() == large.size());
  CHECK(file_count() == 1);
}

TEST_CASE_FIXTURE(Scratch, "replacing a file keeps links to it and its permissions") {
  const std::string target = file("old", "out");
  REQUIRE(chmod(target.c_str(), 0640) == 0);
  REQUIRE(symlink("out", path("link").c_str()) == 0);
  write_file(path("link"), "new");
  CHECK(contents("out") == "new");
  struct stat status{};
  stat(target.c_str(), &status);
  CHECK((status.st_mode & ACCESSPERMS) == 0640);
}

#ifdef CROSSLANE_HAS_SOUND
TEST_CASE_FIXTURE(Scratch, "a sound that AIFF cannot count is refused before it is made") {
  const auto check = [&](const char* name, std::size_t stereo_frames) {
    return refusal([&] { check_sound_output(path(name), 2, {48000}, stereo_frames); });
  };
  constexpr std::size_t four_gibibytes = std::size_t{1} << 29;
  CHECK(check("a.aiff", four_gibibytes) == Contains("less than 4 GiB"));
  CHECK(check("a.aif", four_gibibytes - 10'000) == "(accepted)");
  for (const char* name : {"a.wav", "a.w64", "a.caf", "a.au", "a.flac"}) {
    CHECK(check(name, 2 * four_gibibytes) == "(accepted)");
  }
}
#endif

TEST_CASE_FIXTURE(Scratch, "files that are held have no name until they are released") {
  const std::string target = file("old", "out.csv");
  {
    const HeldOutputs dropped;
    write_file(target, "never seen");
    CHECK(file_count() == 1);
  }
  HeldOutputs held;
  write_file(target, "new");
  CHECK(contents("out.csv") == "old");
  CHECK(held.keep_older().size() == 1);
  CHECK(contents("out.partial.csv") == "new");

  // As on a file system without O_TMPFILE, the file has had a name and lost it.
  const std::string lost = file("copied", "lost");
  const int descriptor = open(lost.c_str(), O_RDONLY);
  unlink(lost.c_str());
  publish({target, target, descriptor});
  held.replace_older();
  CHECK(contents("out.csv") == "copied");
  CHECK(file_count() == 2);
}

TEST_CASE_FIXTURE(Scratch, "descriptors and pipes are written directly") {
  const int log = open(file("before\n", "log").c_str(), O_WRONLY | O_APPEND);
  write_array<float>("/dev/fd/" + std::to_string(log), std::vector<float>{1, 2}, {1, 2});
  close(log);
  CHECK(contents("log") == "before\n1,2\n");

  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  close(ends[0]);
  CHECK(refusal([&] { write_file("/dev/fd/" + std::to_string(ends[1]), "x"); }) ==
        Contains("Broken pipe"));
  close(ends[1]);
}

}  // namespace
}  // namespace crosslane::io
