#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

#include "tests/support/skip.hpp"

int main(int argc, char** argv) {
  // What the user has tuned must not change what the tests, or the programs they start, run.
  setenv("CROSSLANE_TUNING_FILE", "off", 1);
  crosslane::testing::record_skips();
  return doctest::Context(argc, argv).run();
}
