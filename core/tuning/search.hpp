#pragma once

// The order in which candidates are tried, and what makes one the winner. It knows no device.

#include <crosslane/tune_job.hpp>

#include <map>

namespace crosslane::tuning {

using Candidate = TuneCandidate;

struct Knob {
  std::string kernel;
  int usual = 0;
  /// Ascending, with `usual` among them.
  std::vector<int> values;
};

/// What a checked run shows.
struct Probe {
  /// Why the result is wrong, or nothing.
  std::string fault;
  /// The tunables that the run's kernels left open, by "kernel.name".
  std::map<std::string, Knob> knobs;
  /// What an earlier search found for those kernels.
  Candidate remembered;
};

class Bench {
 public:
  Bench() = default;
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  virtual ~Bench() = default;

  /// The first call is for the defaults. `UsageError` means that the candidate is invalid.
  virtual Probe probe(const Candidate& candidate) = 0;
  /// The seconds of one more run.
  virtual double time(const Candidate& candidate) = 0;
  /// The seconds since the search began.
  virtual double elapsed() = 0;
  /// `leads` if it is the best so far.
  virtual void judged(const TuneTrial& /*trial*/, bool /*leads*/) {}
};

/// Tries the remembered candidate, then the neighbours of the best so far, nearest first.
[[nodiscard]] TuneResult search(Bench& bench, const TunePlan& plan);

}  // namespace crosslane::tuning
