#include "tests/support/skip.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>

namespace crosslane::testing {
namespace {

std::string record_path;
std::string running_case;
std::set<std::string> reasons_of_case;

/// doctest has no listener to derive from that ignores all.
class CaseListener final : public doctest::IReporter {
 public:
  explicit CaseListener(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& test) override {
    running_case = test.m_name;
    reasons_of_case.clear();
  }
  void test_case_end(const doctest::CurrentTestCaseStats& ended) override {
    if (ended.numAssertsCurrentTest == 0 && ended.testCaseSuccess && reasons_of_case.empty()) {
      skip("it found nothing to check");
    }
  }

  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
};

}  // namespace

void skip(const std::string& reason) {
  if (!reasons_of_case.insert(reason).second) return;
  const std::string line = "skipped in \"" + running_case + "\": " + reason + '\n';
  std::cout << line << std::flush;
  if (!record_path.empty()) std::ofstream(record_path, std::ios::app) << line;
}

void record_skips() {
  doctest::registerReporter<CaseListener>("skips", 0, false);
  const char* const path = std::getenv("CROSSLANE_TEST_SKIPS");
  if (path == nullptr) return;
  record_path = path;
  std::ofstream(record_path).close();
  // A test that starts its own program again must not start the file again.
  unsetenv("CROSSLANE_TEST_SKIPS");
}

}  // namespace crosslane::testing
