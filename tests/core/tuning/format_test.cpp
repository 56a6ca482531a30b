// Version 1 of the tuning file is read for ever.

#include "core/runtime/fingerprint.hpp"
#include "core/runtime/tuning_file.hpp"
#include "tests/core/tuning/common.hpp"

#include <iomanip>
#include <sstream>

namespace core_tests::tuning {
namespace {

TEST_CASE_FIXTURE(FreshFile, "a tuning file of version 1 is read, and added to") {
  fs::copy_file(CROSSLANE_TUNING_FORMAT_1, file);
  const auto entries = xl::runtime::read_tuning_file(file);
  REQUIRE(entries.size() == 4);
  CHECK(entries[0].device_name == "cuda: NVIDIA H200");
  CHECK(entries[0].kernel_name == "gemm");
  CHECK(entries[0].key == xl::runtime::TuningKey{0x5be0c1d27a4f9e13, 0x0c9d4e7712ab35f8, 14});
  CHECK(entries[0].tuned == 0xe3a1f06b9c2d7745);
  CHECK(entries[0].values == Tunables{{"rows", 8}, {"depth", 32}});
  CHECK(entries[1].device_name == "opencl: a \"GPU\" \\ #2 é");
  CHECK(entries[1].kernel_name == "my kernel");
  CHECK(entries[1].key == xl::runtime::TuningKey{UINT64_MAX, 1, 0});
  CHECK(entries[1].values == Tunables{{"a b=c", -3}});

  const std::string before = contents();
  fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
  CHECK(tune(dawdling_kernel()).saved);
  CHECK(contents().starts_with(before));
  CHECK(xl::tuning_status().results == 5);
  CHECK(warnings.texts.empty());
}

TEST_CASE_FIXTURE(FreshFile, "the later result of version 1 is applied, given its fingerprints") {
  tune(dawdling_kernel());
  const xl::runtime::TuningEntry fresh = xl::runtime::read_tuning_file(file).at(0);
  fs::copy_file(CROSSLANE_TUNING_FORMAT_1, file, fs::copy_options::overwrite_existing);
  std::string text = contents();
  for (const auto& [digit, fingerprint] :
       {std::pair('d', fresh.key.device), {'a', fresh.key.kernel}, {'b', fresh.tuned}}) {
    std::ostringstream digits;
    digits << std::hex << std::setw(16) << std::setfill('0') << fingerprint;
    for (int line = 0; line < 2; ++line) {
      text.replace(text.find(std::string(16, digit)), 16, digits.str());
    }
  }
  fs::remove(file);
  write(text);
  CHECK(taken_by(dawdling_kernel()) == best);
  CHECK(warnings.texts.empty());
}

TEST_CASE_FIXTURE(FreshFile,
                  "another version's result is kept, and mentioned until it is renewed") {
  tune(dawdling_kernel());
  xl::runtime::TuningEntry old = xl::runtime::read_tuning_file(file).at(0);
  old.key.device = ~old.key.device;
  fs::remove(file);
  REQUIRE(update_tuning_file(file, std::vector{old}));
  const std::string before = contents();

  CHECK(taken_by(dawdling_kernel("other")).empty());
  CHECK(taken_by(dawdling_kernel(), 32).empty());
  CHECK(warnings.texts.empty());
  const xl::Device device = xl::Device::open("check:8");
  for (const float addend : {1, 2})
    CHECK(taken_by(dawdling_kernel("add", addend), 4, device).empty());
  REQUIRE(warnings.texts.size() == 1);
  check_mentions(warnings.texts[0], "another build");

  const xl::Kernel settled{"add", [](const xl::InOut<float>& y) {
                             const xl::Group group(1);
                             dawdle(xl::tunable("turns", 0, {2000}), y);
                           }};
  SUBCASE("by a winner") { CHECK(tune(dawdling_kernel()).saved); }
  SUBCASE("by the defaults") {
    const auto y = device.buffer(std::vector<float>(4, 1));
    CHECK(xl::Tuner(device, ample_seconds).tune(settled, 4, y).tunables.empty());
  }
  CHECK(taken_by(dawdling_kernel("add", 2)).empty());
  CHECK(warnings.texts.size() == 1);
  CHECK(contents().starts_with(before));
  CHECK(xl::tuning_status().results == 2);
}

TEST_CASE("the size classes are those of version 1") {
  const std::vector<std::pair<double, int>> classes{
      {0, 0}, {1, 0}, {2, 1}, {5, 1}, {6, 2}, {22, 2}, {23, 3}, {93952409, 13}, {93952410, 14}};
  for (const auto& [size, expected] : classes) CHECK(xl::runtime::size_class_of(size) == expected);
}

}  // namespace
}  // namespace core_tests::tuning
