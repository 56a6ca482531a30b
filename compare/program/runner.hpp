#pragma once

#include "compare/cli/settings.hpp"
#include "compare/program/logbook.hpp"
#include "compare/program/same_input.hpp"
#include "compare/results/row.hpp"

namespace crosslane::tool::programs {

struct Outcome : Observations {
  /// `ok`, `failed` or `timeout`. A run that Ctrl-C has stopped counts as failed.
  Status status = Status::ok;
  std::string reason;
  /// Nothing unless the program has exited by itself.
  std::optional<int> exit_code;
  double seconds = 0;
  bool left_processes = false;
  /// Of a timed run: whether its threads had to queue for the CPU.
  bool is_disturbed = false;

  [[nodiscard]] bool is_ok() const { return status == Status::ok; }
};

/// Runs one command under observation, as often as it is asked to.
class Runner {
 public:
  Runner(std::vector<std::string> words, const Settings& settings)
      : words_(std::move(words)), settings_(settings) {}

  /// With the options for devices that the user gave.
  [[nodiscard]] observation::Request request_for(observation::Purpose purpose,
                                                 const std::string& device) const;

  /// For `emit`, it has no time limit, and what it prints goes to standard error. Throws
  /// `UsageError` if the program cannot be started.
  [[nodiscard]] Outcome run(const observation::Request& request);

 private:
  std::vector<std::string> words_;
  const Settings& settings_;
  SameInput input_;
};

}  // namespace crosslane::tool::programs
