// The kernel cache on disk, and the host's locale, which must not reach what is cached.

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <locale>

#include "tests/core/common.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/skip.hpp"

namespace core_tests {
namespace {

namespace fs = std::filesystem;

/// Points the cache at a folder that does not exist yet, and removes that afterwards.
struct FreshCache {
  static fs::path new_parent() {
    std::string name = fs::temp_directory_path() / "crosslane cache's XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    return name;
  }

  ~FreshCache() { fs::remove_all(parent); }

  [[nodiscard]] std::vector<fs::path> files() const {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
  }

  void cut_files_to_half() const {
    for (const fs::path& file : files()) fs::resize_file(file, fs::file_size(file) / 2);
  }

  fs::path parent = new_parent();
  fs::path folder = parent / "cache";
  ScopedVariable variable{"CROSSLANE_CACHE_DIR", folder};
};

/// Runs a kernel with `factor` as a literal on a device just opened, and checks its result.
xl::CompiledKernel run_scaling(const xl::Device& device, float factor = 0.5F) {
  const xl::Kernel kernel("scaling", [=](xl::InOut<float> x) { x[xl::item()] *= factor; });
  const auto x = device.buffer(std::vector<float>(5, 8));
  device.launch(kernel, 5, x);
  CHECK_EQ(x.read()[4], 8 * factor);
  return device.compiled_kernels().at(0);
}

bool was_cached(const std::string& device = "cpu", float factor = 0.5F) {
  return run_scaling(xl::Device::open(device), factor).from_cache;
}

void flip_a_late_byte(const fs::path& path) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file.seekg(-9, std::ios::end);
  const auto flipped = static_cast<char>(~file.peek());
  file.seekp(-9, std::ios::end);
  file.put(flipped);
}

TEST_CASE("cache: a kernel that crashes the CPU's optimiser is compiled without it") {
  const FreshCache cache;
  const fs::path compiler = cache.parent / "fragile";
  std::ofstream(compiler) << R"(#!/bin/sh
case " $* " in *" --version "* | *" -O0 "*) exec c++ "$@" ;; esac
echo "internal compiler error"
exit 1
)";
  fs::permissions(compiler, fs::perms::owner_all);
  const ScopedVariable chosen("CROSSLANE_CXX", compiler);
  const Warnings warnings;
  CHECK_FALSE(was_cached());
  REQUIRE_EQ(warnings.texts.size(), 1);
  CHECK_NE(warnings.texts[0].find("unoptimised"), std::string::npos);
}

TEST_CASE("cache: a second start compiles nothing, and damage is a miss") {
  xl::testing::for_each_device([](const xl::Device& device) {
    if (device.info().simulated) return;
    const FreshCache cache;
    const std::string& id = device.info().id;
    CHECK_FALSE(was_cached(id));
    CHECK(was_cached(id));
    cache.cut_files_to_half();
    CHECK_FALSE(was_cached(id));
    for (const fs::path& file : cache.files()) flip_a_late_byte(file);
    CHECK_FALSE(was_cached(id));
    CHECK(was_cached(id));
    CHECK_EQ(xl::cache_status().entries, 1);
  });
}

TEST_CASE_FIXTURE(FreshCache, "cache: kernels of one name are told apart by their code") {
  CHECK_FALSE(was_cached("cpu", 2));
  const fs::path first = files().at(0);
  CHECK_FALSE(was_cached("cpu", 3));
  // An intact entry under another's name must not pass for it.
  for (const fs::path& file : files()) {
    if (file != first) fs::copy_file(first, file, fs::copy_options::overwrite_existing);
  }
  CHECK_FALSE(was_cached("cpu", 3));
  CHECK(was_cached("cpu", 2));
}

TEST_CASE_FIXTURE(FreshCache, "cache: it is private, and trusts no file that others may write") {
  CHECK_FALSE(was_cached());
  const fs::path entry = files().at(0);
  constexpr fs::perms strangers = fs::perms::group_all | fs::perms::others_all;
  CHECK((fs::status(folder).permissions() & strangers) == fs::perms::none);
  CHECK((fs::status(entry).permissions() & strangers) == fs::perms::none);
  fs::permissions(entry, fs::perms::others_write, fs::perm_options::add);
  CHECK_FALSE(was_cached());
}

TEST_CASE_FIXTURE(FreshCache, "cache: an unusable folder costs one warning") {
  std::ofstream(folder) << "a file in the folder's place";
  const Warnings warnings;
  CHECK_FALSE(was_cached());
  CHECK_FALSE(was_cached());
  REQUIRE_EQ(warnings.texts.size(), 1);
  check_mentions(warnings.texts[0], folder);
  CHECK_EQ(xl::cache_status().entries, 0);
}

TEST_CASE_FIXTURE(FreshCache, "cache: above its limit it drops what was used longest ago") {
  CHECK_FALSE(was_cached("cpu", 2));
  const std::int64_t limit = xl::cache_status().bytes * 5 / 2;
  const ScopedVariable limited("CROSSLANE_CACHE_LIMIT", std::to_string(limit));
  CHECK_FALSE(was_cached("cpu", 3));
  for (const fs::path& file : files()) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }
  CHECK(was_cached("cpu", 2));
  CHECK_FALSE(was_cached("cpu", 5));

  const xl::CacheStatus status = xl::cache_status();
  CHECK_EQ(status.folder, folder.string());
  CHECK_EQ(status.limit_bytes, limit);
  CHECK_EQ(status.entries, 2);
  CHECK_LE(status.bytes, limit);
  CHECK(was_cached("cpu", 2));
  CHECK(was_cached("cpu", 5));

  const ScopedVariable nonsense("CROSSLANE_CACHE_LIMIT", "lots");
  check_mentions(usage_error([] { xl::cache_status(); }), "CROSSLANE_CACHE_LIMIT");
}

TEST_CASE_FIXTURE(FreshCache, "cache: clearing it leaves the user's files") {
  CHECK_FALSE(was_cached());
  std::ofstream(folder / "kernel-notes.txt") << "mine";
  xl::clear_cache();
  CHECK_EQ(xl::cache_status().entries, 0);
  CHECK(files() == std::vector{folder / "kernel-notes.txt"});
}

// What each process of the next test runs.
TEST_CASE("one of several processes" * doctest::skip()) { run_scaling(xl::Device::open("cpu")); }

void run_processes_at_once(int count) {
  std::array<std::string, 4> words{"/proc/self/exe", "--no-skip", "--minimal",
                                   "--test-case=one of several processes"};
  const std::array<char*, 5> arguments{words[0].data(), words[1].data(), words[2].data(),
                                       words[3].data(), nullptr};
  std::vector<pid_t> children(count);
  for (pid_t& child : children) {
    REQUIRE_EQ(posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ), 0);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    CHECK_EQ(status, 0);
  }
}

TEST_CASE_FIXTURE(FreshCache, "cache: eight processes share it, empty and then damaged") {
  run_processes_at_once(8);
  CHECK_EQ(files().size(), 1);
  cut_files_to_half();
  run_processes_at_once(8);
  CHECK(was_cached());
}

/// Makes a locale the global one, of C and of C++, while it lives.
class ScopedLocale {
 public:
  explicit ScopedLocale(const char* name) : old_(std::locale::global(std::locale(name))) {}
  ScopedLocale(const ScopedLocale&) = delete;
  ScopedLocale& operator=(const ScopedLocale&) = delete;
  ~ScopedLocale() { std::locale::global(old_); }

 private:
  std::locale old_;
};

std::string source_with_literals(const std::string& backend) {
  const xl::Kernel kernel("literals", [](xl::InOut<double> x, xl::InOut<float> y) {
    const std::array table{0.5F, 1234.5F};
    x[xl::item() + 1'000'000] *= 1234.5;
    y[xl::item()] += 0.5F * xl::Table<float>(table)[xl::item() % 2];
  });
  const auto device = xl::Device::for_target(backend);
  device.launch(kernel, 1, device.buffer<double>(1), device.buffer<float>(1));
  return device.compiled_kernels().at(0).source;
}

TEST_CASE_FIXTURE(FreshCache, "locale: a decimal comma does not reach generated source") {
  if (!fs::exists(CROSSLANE_TEST_LOCALES "/de_DE.UTF-8")) {
    xl::testing::skip("de_DE.UTF-8 needs localedef and the package locales");
    return;
  }
  const ScopedVariable path("LOCPATH", CROSSLANE_TEST_LOCALES);
  for (const char* backend : {"cuda", "opencl", "openmp"}) {
    const std::string plain = source_with_literals(backend);
    const ScopedLocale german("de_DE.UTF-8");
    REQUIRE_EQ(std::to_string(0.5), "0,500000");
    CHECK_EQ(source_with_literals(backend), plain);
  }
  const ScopedLocale german("de_DE.UTF-8");
  xl::testing::for_each_device({}, [](const xl::Device& device) { run_scaling(device); });
}

}  // namespace
}  // namespace core_tests
