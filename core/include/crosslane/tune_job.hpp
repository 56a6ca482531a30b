#pragma once

// The search behind `Tuner`, for a program that prepares and checks its runs in its own way, or
// must survive a candidate that crashes.

#include <crosslane/tuner.hpp>

namespace crosslane {

/// The values that differ from the defaults, named "kernel.name", in the order of their names.
using TuneCandidate = std::vector<Tunable>;

/// Work on a device that can be run again and again, and checked.
class TuneJob {
 public:
  TuneJob() = default;
  TuneJob(const TuneJob&) = delete;
  TuneJob& operator=(const TuneJob&) = delete;
  virtual ~TuneJob() = default;

  /// Comes before each run, and is not timed. A `checked` run needs its outputs poisoned.
  virtual void prepare(const TuneCandidate& candidate, bool checked) = 0;
  /// Only these launches are tuned.
  virtual void run() = 0;
  /// Why the result of the finished run is wrong, or nothing. The first run has the defaults.
  virtual std::string fault() = 0;
  /// Hears of each trial; it `leads` if it is the best so far.
  virtual void judged(const TuneTrial& /*trial*/, bool /*leads*/) {}
};

struct TunePlan {
  /// The budget, compiling included.
  double seconds = 0;
  /// Of a search that was cut short: its best candidate, and all those that it tried.
  TuneCandidate leader;
  std::vector<TuneCandidate> tried;
};

/// Searches, and has the device and the tuning file remember the outcome. Throws as `Tuner::tune`.
TuneResult tune(const Device& device, TuneJob& job, const TunePlan& plan);

}  // namespace crosslane
