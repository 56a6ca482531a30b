#include "core/runtime/tuning_file.hpp"

#include "tests/core/tuning/common.hpp"

#include <random>
#include <thread>

namespace core_tests::tuning {
namespace {

using xl::runtime::TuningEntry;

TuningEntry numbered_entry(int number) {
  return {{1, 2, number}, "a \"GPU\" #1\\", "my\nkernel", 3, {{"a b=c", number}, {"d", -1}}};
}

TEST_CASE_FIXTURE(FreshFile, "damaged lines cost a warning, and stay in the file") {
  tune(dawdling_kernel());
  const std::string whole = contents();
  const std::string cut = whole.substr(whole.find('\n') + 1, 30);
  write("\xef\xbb\xbf# mine\r\n\r\n" + whole.substr(0, whole.size() - 1) + "\r\n\"open\n" + cut);
  CHECK(taken_by(dawdling_kernel()) == best);
  CHECK(tune(dawdling_kernel("other")).saved);
  REQUIRE(warnings.texts.size() == 1);
  check_mentions(warnings.texts[0], file.string() + ":5:");
  check_mentions(contents(), "# mine\r\n");
  check_mentions(contents(), "\"open\n" + cut + '\n');
  CHECK(xl::tuning_status().results == 2);
}

TEST_CASE_FIXTURE(FreshFile, "a newer, foreign or read-only file is left as it is") {
  std::string text, cause;
  SUBCASE("newer") { std::tie(text, cause) = std::pair("crosslane tuning 2\n{}\n", "newer"); }
  SUBCASE("foreign") { std::tie(text, cause) = std::pair("Dear diary\n", "does not begin"); }
  SUBCASE("joined") { std::tie(text, cause) = std::pair("crosslane tuning 1\rx", "not begin"); }
  SUBCASE("read-only") { std::tie(text, cause) = std::pair("crosslane tuning 1\n", "read-only"); }
  write(text);
  if (cause == "read-only") fs::permissions(file, fs::perms::owner_read);
  const xl::Device device = xl::Device::open("check:8");
  CHECK_FALSE(tune(dawdling_kernel(), 4, device).saved);
  CHECK(taken_by(dawdling_kernel(), 4, device) == best);
  check_mentions(warnings.texts.at(warnings.texts.size() - 1), cause);
  CHECK(contents() == text);
}

TEST_CASE_FIXTURE(FreshFile, "a path that can hold no file costs a warning") {
  write("");
  for (const fs::path& path : {folder, file / "below"}) {
    warnings.texts.clear();
    CHECK_FALSE(update_tuning_file(path, std::vector{numbered_entry(1)}));
    check_mentions(warnings.texts.at(0), "nothing is saved");
  }
}

TEST_CASE_FIXTURE(FreshFile, "writers at the same time lose nothing, and a link stays a link") {
  write("");
  fs::create_symlink(file, folder / "link");
  std::vector<std::thread> writers;
  writers.reserve(4);
  for (int writer = 0; writer < 4; ++writer) {
    writers.emplace_back([&, writer] {
      for (int k = 0; k < 8; ++k) {
        update_tuning_file(k % 2 == 0 ? file : folder / "link",
                           std::vector{numbered_entry(8 * writer + k)});
      }
    });
  }
  for (std::thread& writer : writers) writer.join();
  const std::vector<TuningEntry> entries = xl::runtime::read_tuning_file(file);
  CHECK(entries.size() == 32);
  for (const TuningEntry& entry : entries) {
    CHECK(entry.values == numbered_entry(entry.key.size_class).values);
    CHECK(entry.device_name == numbered_entry(0).device_name);
  }
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(warnings.texts.empty());
}

TEST_CASE_FIXTURE(FreshFile, "no changed byte makes a kernel take other values") {
  const auto add = dawdling_kernel();
  tune(add, 1);
  const std::string whole = contents();
  std::mt19937 random(1);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string damaged = whole;
    damaged[place] = static_cast<char>(place % 2 == 0 ? random() : '0' + random() % 10);
    write(damaged);
    const Tunables taken = taken_by(add, 1);
    CHECK((taken.empty() || taken == best));
  }
}

TEST_CASE_FIXTURE(FreshFile, "the file lies in the cache's folder, and outlives clear_cache") {
  const ScopedVariable unnamed("CROSSLANE_TUNING_FILE", "");
  const ScopedVariable cache("CROSSLANE_CACHE_DIR", folder);
  tune(dawdling_kernel());
  xl::clear_cache();
  CHECK(xl::tuning_status().file == file);
  CHECK(taken_by(dawdling_kernel()) == best);
}

}  // namespace
}  // namespace core_tests::tuning
