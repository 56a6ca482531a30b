#pragma once

#include <string>

namespace crosslane::testing {

/// Says that the running test case leaves something out, for want of a device, a file or the like.
/// The case goes on. ctest then reports the program's companion, NAME_in_full, as skipped.
void skip(const std::string& reason);

/// Starts the file that CROSSLANE_TEST_SKIPS names, if any, which gets a line for each skip. A case
/// that ends without an assertion has skipped too.
void record_skips();

}  // namespace crosslane::testing
