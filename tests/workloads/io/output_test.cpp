#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/array.hpp"
#include "workloads/io/output_file.hpp"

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

TEST_CASE_FIXTURE(Scratch, "descriptors and pipes are written directly") {
  const int log = open(file("before\n", "log").c_str(), O_WRONLY | O_APPEND);
  write_array<float>("/dev/fd/" + std::to_string(log), std::vector<float>{1, 2}, {1, 2});
  close(log);
  CHECK(contents("log") == "before\n1,2\n");

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  close(ends[0]);
  CHECK(refusal([&] { write_file("/dev/fd/" + std::to_string(ends[1]), "x"); }) ==
        Contains("Broken pipe"));
  close(ends[1]);
}

}  // namespace
}  // namespace crosslane::io
