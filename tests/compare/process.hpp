#pragma once

#include <sys/types.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include "tests/workloads/io/scratch.hpp"

namespace crosslane::testing {

using Words = std::vector<std::string>;
using Json = nlohmann::json;

struct Outcome {
  /// The exit code, or minus the signal.
  int code = 0;
  std::string out;
  std::string err;

  /// Standard output, which must be one document of schema 1.
  [[nodiscard]] Json json() const;
  /// Checks the exit code, and that standard error mentions `part`.
  void expect(int expected_code, const std::string& part = "") const;
};

/// A running program. `environment` holds NAME=VALUE; CROSSLANE_BACKEND is never inherited.
class Process {
 public:
  Process(const char* program, Words arguments, Words environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Returns once standard error holds `text`.
  void await(const std::string& text) const;
  void interrupt() const;
  Outcome finish();

 private:
  io::Scratch streams_;
  pid_t process_ = -1;
};

Outcome call_tool(const Words& arguments, const Words& environment = {});

/// The words of `line`, which are separated by blanks, and then `more`.
Words words(const std::string& line, const Words& more = {});

/// Whether a row of `compare` cannot be ranked, as on a machine that is busy with other tests.
inline bool is_in_doubt(const Json& row) { return !row.at("doubt").is_null(); }

/// What `crosslane devices --json` prints.
const Json& listed_devices();

/// The names that `crosslane list` gives.
Words listed_workloads();

}  // namespace crosslane::testing
