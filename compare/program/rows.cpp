#include "compare/program/rows.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compare/measure/tunables.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/standings.hpp"
#include "compare/results/statistics.hpp"

namespace crosslane::tool::programs {
namespace {

using observation::Activity;
using observation::Label;

/// What one run adds up to in one row.
struct Sums {
  Seconds seconds;
  double launches = 0;
  bool lacks_time = false;

  void add(const Total& total) {
    const Activity activity = total.label.activity;
    double& part = activity == Activity::upload     ? seconds.upload
                   : activity == Activity::download ? seconds.download
                                                    : seconds.kernel;
    part += total.seconds.value_or(0);
    seconds.compile += total.compile_seconds;
    if (activity != Activity::kernel) return;
    launches += static_cast<double>(total.count);
    lacks_time = lacks_time || !total.seconds;
  }
};

/// Makes the rows of one entrant.
class Scribe {
 public:
  explicit Scribe(const Entrant& entrant)
      : entrant_(entrant),
        takes_offer_(std::ranges::any_of(entrant.checked.totals, [](const Total& total) {
          return total.label.by_default && total.label.activity == Activity::kernel;
        })) {}

  [[nodiscard]] std::vector<Row> rows() const {
    if (!entrant_.checked.is_ok()) return {failed_row()};
    std::map<Place, std::vector<Sums>> by_place;
    for (std::size_t run = 0; run < entrant_.timed.size(); ++run) {
      for (const Total& total : entrant_.timed[run].totals) {
        for (const Place& place : places_of(total.label)) {
          by_place[place].resize(entrant_.timed.size());
          by_place[place][run].add(total);
        }
      }
    }
    std::vector<Row> rows;
    for (const auto& [place, runs] : by_place) {
      Row& row = rows.emplace_back(Row{.workload = place.first, .device = place.second});
      add_times(row, runs);
      row.workload == whole_program ? describe_program(row) : describe_kernel(row);
      if (is_disturbed_on(row.device)) add_doubt(row, Doubt::disturbed);
      if (std::ranges::none_of(runs, &Sums::lacks_time)) continue;
      row.status = Status::failed;
      row.reason = "the program did not wait for its launches, or the device has no clock";
      row.samples = 0;
    }
    return rows;
  }

 private:
  /// A workload and a device.
  using Place = std::pair<std::string, std::string>;

  /// Beside the device on offer, a program may use one by name, as for a reference. That work must
  /// not count against the offered one, even if the two are the same.
  [[nodiscard]] bool is_aside(const Label& label) const {
    return takes_offer_ && !label.by_default;
  }

  [[nodiscard]] std::string workload_of(const Label& label) const {
    if (is_aside(label)) return label.name + " (named device)";
    return label.name == whole_program ? label.name + " (kernel)" : label.name;
  }

  [[nodiscard]] std::vector<Place> places_of(const Label& label) const {
    std::vector<Place> places;
    if (!is_aside(label)) places.emplace_back(whole_program, label.device.id);
    if (label.activity == Activity::kernel)
      places.emplace_back(workload_of(label), label.device.id);
    return places;
  }

  /// A GPU's clock does not run slower for a busy host.
  [[nodiscard]] bool is_disturbed_on(const std::string& device) const {
    const bool is_cpu = std::ranges::any_of(entrant_.checked.totals, [&](const Total& total) {
      return total.label.device.id == device && total.label.device.kind == DeviceKind::cpu;
    });
    const auto disturbed = std::ranges::count(entrant_.timed, true, &Outcome::is_disturbed);
    return is_cpu && 2 * disturbed >= std::ssize(entrant_.timed);
  }

  [[nodiscard]] Row failed_row() const {
    const Outcome& run = entrant_.checked;
    const bool is_named = !takes_offer_ && run.launches() > 0;
    return {.workload = whole_program,
            .device = is_named ? run.totals[0].label.device.id : entrant_.device,
            .status = run.status,
            .reason = run.reason,
            .launches = run.launches()};
  }

  void add_times(Row& row, const std::vector<Sums>& runs) const {
    const auto samples_of = [&](auto figure) {
      Samples samples;
      for (const Sums& run : runs) samples.add(figure(run));
      return samples;
    };
    const auto median_of = [&](double Seconds::* part) {
      return samples_of([&](const Sums& run) { return run.seconds.*part; }).median();
    };
    const Samples transfers = samples_of([](const Sums& run) { return run.seconds.transfers(); });
    row.samples = transfers.count();
    row.seconds = {median_of(&Seconds::compile), median_of(&Seconds::upload),
                   median_of(&Seconds::kernel), median_of(&Seconds::download)};
    row.spread = samples_of([](const Sums& run) { return run.seconds.kernel; }).spread();
    row.transfer_noise = transfers.median() * noise_share(transfers.spread(), row.samples);
    row.launches = static_cast<std::int64_t>(
        samples_of([](const Sums& run) { return run.launches; }).median());
  }

  void add_verdict(Row& row) const {
    row.verdict = entrant_.verdict.value_or(compare::Verdict());
    row.is_unchecked = !entrant_.verdict;
    if (entrant_.difference.empty()) return;
    row.status = Status::wrong;
    row.reason = entrant_.difference;
  }

  void describe_program(Row& row) const {
    add_verdict(row);
    row.notes = entrant_.notes;
    for (const observation::Snapshot& read : entrant_.checked.snapshots)
      row.output_hash += read.hash;
    Samples whole;
    for (const Outcome& run : entrant_.timed) whole.add(run.seconds);
    row.wall_seconds = whole.median();
    if (entrant_.checked.left_processes)
      row.notes.emplace_back("the program left processes running, which were ended");
    if (!takes_offer_) row.notes.emplace_back("the program opens this device by name");
  }

  /// What is checked is the program's reads, so a kernel has an error only if it is the culprit.
  void describe_kernel(Row& row) const {
    row.is_unchecked = true;
    if (!entrant_.difference.empty()) {
      if (row.workload == entrant_.culprit) {
        add_verdict(row);
      } else {
        row.notes.emplace_back("the program's results are wrong on this device");
      }
    }
    std::vector<CompiledKernel> variants;
    for (const auto& [total, compiled] : entrant_.checked.variants) {
      const Label& label = entrant_.checked.totals[total].label;
      if (label.device.id != row.device || workload_of(label) != row.workload) continue;
      if (std::ranges::count(variants, compiled.source, &CompiledKernel::source) > 0) continue;
      variants.push_back(compiled);
      row.kernels.push_back({compiled.name, compiled.source, compiled.resources});
    }
    row.tunables = tunables_of(variants);
  }

  const Entrant& entrant_;
  bool takes_offer_;
};

}  // namespace

std::vector<Row> rows_of(const std::vector<Entrant>& entrants) {
  std::map<std::string, std::vector<Row>> by_workload;
  for (const Entrant& entrant : entrants) {
    for (Row& row : Scribe(entrant).rows()) {
      std::vector<Row>& block = by_workload[row.workload];
      if (std::ranges::count(block, row.device, &Row::device) == 0) block.push_back(std::move(row));
    }
  }
  std::vector<std::vector<Row>*> blocks;
  blocks.reserve(by_workload.size());
  for (auto& [workload, block] : by_workload) blocks.push_back(&block);
  std::ranges::stable_sort(blocks, std::greater(), [](const std::vector<Row>* block) {
    return std::pair(block->front().workload == whole_program, block->front().seconds.kernel);
  });
  std::vector<Row> rows;
  for (std::vector<Row>* block : blocks) {
    work_out_standings(*block);
    std::ranges::move(*block, std::back_inserter(rows));
  }
  return rows;
}

}  // namespace crosslane::tool::programs
