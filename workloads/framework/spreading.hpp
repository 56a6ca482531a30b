#pragma once

// What a workload adds in order to run on several devices and ranks.

#include <crosslane/spread.hpp>

#include "workloads/framework/workload.hpp"
#include "workloads/io/arrays/sparse.hpp"

namespace crosslane::workloads {

struct SpreadRun {
  /// Its device is the team's lead, and the caller waits for the whole team.
  std::unique_ptr<Run> run;
  Spread spread;
};

/// A second base of a `Problem`. Where that was loaded for several ranks it holds only this rank's
/// rows, and is good only for `facts`, `start_on`, `write` and `plot`. All ranks then call `write`,
/// and the first one writes.
class Spreadable {
 public:
  Spreadable() = default;
  Spreadable(const Spreadable&) = delete;
  Spreadable& operator=(const Spreadable&) = delete;
  virtual ~Spreadable() = default;

  [[nodiscard]] virtual SpreadRun start_on(const Team& team) = 0;
};

/// `Workload::load` for one of several ranks.
using LoadForRank = std::unique_ptr<Problem>(const Request&, const Ranks&, io::Warnings&);

/// Throws `UsageError`, which names the workloads that have one.
[[nodiscard]] LoadForRank& loader_for_ranks(const Workload& workload);

/// `Workload::load` for a process alone.
[[nodiscard]] inline auto load_alone(LoadForRank& load) {
  return [&load](const Request& request, io::Warnings& warnings) {
    return load(request, Ranks(), warnings);
  };
}

/// Like `io::read_array` and `io::read_matrix`. The result has the shape of the whole, but only
/// this rank's rows along its first axis.
[[nodiscard]] io::Array read_own_rows(const std::string& path, const io::ReadOptions& options,
                                      const Ranks& ranks, io::Warnings& warnings);
[[nodiscard]] io::Matrix read_own_matrix_rows(const std::string& path,
                                              const io::ReadOptions& options, const Ranks& ranks,
                                              io::Warnings& warnings);

/// The rows of an array that has an element for each.
template <class Host>
[[nodiscard]] auto rows_in(Host& all, Rows rows) {
  return std::span(all).subspan(rows.first, rows.size());
}

}  // namespace crosslane::workloads
