#include <crosslane/compare/random.hpp>
#include "tests/workloads/job.hpp"

namespace crosslane::workloads::base64_tests {
namespace {

using doctest::Contains;
using testing::for_each_device;

struct Converter : Workbench {
  std::string encoded(const std::string& bytes, const Device& device) {
    solve({"base64", {file(bytes)}}, device, "out");
    return contents("out");
  }
  std::string decoded(const std::string& text, const Device& device) {
    solve({"base64", {file(text)}, {{"decode", ""}}}, device, "out");
    return contents("out");
  }
};

TEST_CASE_FIXTURE(Converter, "base64 gives the test vectors of RFC 4648") {
  const std::vector<std::string> texts{"",         "Zg==",     "Zm8=",    "Zm9v",
                                       "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
  for_each_device([&](const Device& device) {
    for (std::size_t length = 0; length < texts.size(); ++length) {
      const std::string bytes = std::string("foobar").substr(0, length);
      CHECK(encoded(bytes, device) == texts[length]);
      CHECK(decoded(texts[length], device) == bytes);
    }
    CHECK(encoded("\xFB\xFF\xBF", device) == "+/+/");
  });
}

TEST_CASE_FIXTURE(Converter, "base64 brings any bytes back") {
  for_each_device([&](const Device& device) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      const Random random(seed, 0);
      std::string bytes(random.bits(0) % 3000, '\0');
      for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(random.bits(i));
      CHECK(decoded(encoded(bytes, device), device) == bytes);
    }
  });
}

TEST_CASE_FIXTURE(Converter, "base64's check passes a right step and fails a wrong one") {
  for (const Options::Values& options : {Options::Values{}, Options::Values{{"decode", ""}}}) {
    const auto problem = Job{"base64", {}, options, "3071"}.load(warnings);
    for_each_device([&](const Device& device) { CHECK(measure(*problem, device).passed()); });
    step_output(*problem)[1000] ^= std::byte{1};
    CHECK_FALSE(problem->check(Rounding::defined).passed());
  }
}

TEST_CASE_FIXTURE(Converter, "base64 decodes text however it was saved, and refuses the rest") {
  const Device& device = testing::devices().front();
  CHECK(decoded("\xEF\xBB\xBFZm9v\r\n  YmE\r\n", device) == "fooba");
  CHECK(decoded(std::string("\xFF\xFEZ\0g\0=\0=\0", 10), device) == "f");
  const auto refused = [&](const char* text) {
    return refusal_of({"base64", {file(text)}, {{"decode", ""}}});
  };
  CHECK(refused("Zm9v\r\nYm-y") == Contains("line 2"));
  CHECK(refused("Zm9vY") == Contains("cut short"));
  CHECK(refused("Zg==Zg==") == Contains("after its padding"));
  CHECK(refused("Zm8==") == Contains("no padding belongs"));
  CHECK(refused("Zm9v=") == Contains("no padding belongs"));
}

}  // namespace
}  // namespace crosslane::workloads::base64_tests
