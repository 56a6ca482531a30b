#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "compare/peers/contestant.hpp"
#include "compare/results/row.hpp"
#include "compare/results/statistics.hpp"

namespace crosslane::tool {

/// Checks and times the contestants of one problem on one device. An exception that passes through
/// belongs to the row that was announced last.
class Contest {
 public:
  /// Hears which row is about to work, and after how many seconds it counts as hung.
  using Announce = std::function<void(const Row&, double)>;

  Contest(workloads::Problem& problem, double time_limit, Announce announce)
      : problem_(problem), time_limit_(time_limit), announce_(std::move(announce)) {}

  /// Starts a contestant, and checks one step of it into poisoned memory.
  void enter(Row row, const std::function<std::unique_ptr<Contestant>()>& start);

  /// Times all that have entered, in turns, so that drift hits them alike. Where they run on the
  /// CPU, rows whose threads had to queue for it are marked as disturbed.
  [[nodiscard]] std::vector<Row> finish(bool runs_on_cpu);

 private:
  struct Entry {
    Row row;
    std::unique_ptr<Contestant> contestant;
    /// The checked step, without compiling.
    double first_step = 0;
    /// The host's time for steps and flushes so far.
    double spent = 0;
    Samples kernel, upload, download;
  };

  void check(Entry& entry);
  void time_transfers(Entry& entry);
  [[nodiscard]] double step(Entry& entry);
  [[nodiscard]] bool has_time_for_step(const Entry& entry) const;
  void sample_in_turns();
  /// False if the last attempt was disturbed too.
  [[nodiscard]] bool sample_until_undisturbed();

  workloads::Problem& problem_;
  double time_limit_;
  Announce announce_;
  std::vector<Entry> entries_;
};

}  // namespace crosslane::tool
