#include "compare/measure/campaign.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <set>

#include "compare/cli/interruption.hpp"
#include "compare/cli/program.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/measure/machine.hpp"
#include "compare/measure/supervisor.hpp"
#include "compare/peers/registry.hpp"
#include "compare/results/lines.hpp"
#include "compare/results/roofline.hpp"
#include "compare/results/standings.hpp"
#include "compare/survey/rows.hpp"

namespace crosslane::tool {
namespace {

/// Holds the right rows of one version to the output that most of them have, or else the first.
void demand_same_bits(std::vector<Row>& rows, const std::string& version) {
  std::vector<Row*> ours;
  for (Row& row : rows) {
    if (row.peer == version && row.status == Status::ok) ours.push_back(&row);
  }
  if (ours.empty()) return;
  const Row& usual = **std::ranges::max_element(ours, {}, [&](const Row* row) {
    return std::ranges::count(ours, row->output_hash, &Row::output_hash);
  });
  for (Row* row : ours) {
    if (row->output_hash == usual.output_hash) continue;
    row->status = Status::wrong;
    row->reason = fmt::format("under exact math, its bits differ from those of {}", usual.device);
  }
}

bool was_loaded(const Row& row) { return row.facts.cost.bytes > 0; }

/// Gives the rows that never saw the input the facts of those that did, else just the size.
void share_facts(std::vector<Row>& rows, const std::string& size) {
  const auto found = std::ranges::find_if(rows, was_loaded);
  const Row model = found != rows.end() ? *found : Row{.facts = {.size = size}};
  for (Row& row : rows) {
    if (was_loaded(row) && row.input_hash != model.input_hash) {
      throw UsageError(fmt::format("the input of {} changed during the comparison", row.workload));
    }
    row.facts = model.facts;
    row.input_hash = model.input_hash;
  }
}

/// The part of a point that concerns a workload: not the options of others.
Point point_for(const workloads::Workload& workload, const Variant& variant) {
  Point point = variant.point;
  std::erase_if(point, [&](const Varied& varied) {
    return std::ranges::count(variant.options_of_workloads, varied.option) > 0 &&
           std::ranges::count(workload.options, varied.option, &workloads::Option::name) == 0;
  });
  return point;
}

std::vector<std::string> peers_beside(const workloads::Workload& workload,
                                      const std::string& backend) {
  std::vector<std::string> names;
  if (!program().is_users) names = peers::peers_for(workload.name, backend);
  for (const compare::Peer& peer : workload.peers) {
    if (peer.backend == backend) names.push_back(peer.name);
  }
  return names;
}

class Campaign {
 public:
  Campaign(const Settings& settings, Comparison& comparison, std::vector<Row> broken)
      : settings_(settings), comparison_(comparison), broken_(std::move(broken)) {}

  void measure(const workloads::Workload& workload, const std::string& progress) {
    std::vector<Point> done;
    std::set<std::string> sources;
    for (std::size_t variant = 0; variant < settings_.variants.size(); ++variant) {
      const Point point = point_for(workload, settings_.variants[variant]);
      if (was_interrupted() || std::ranges::count(done, point) > 0) continue;
      done.push_back(point);
      const std::string title = fmt::format("{} ({}){} {}", workload.name, progress,
                                            point.empty() ? "" : ",", describe_point(point));
      std::vector<Row> rows =
          measure_point({.workload = workload.name, .varied = point}, variant, title);
      const Variant& chosen = settings_.variants[variant];
      share_facts(rows, chosen.request.size.empty() && chosen.request.files.empty()
                            ? workload.size
                            : chosen.request.size);
      if (chosen.device_options.math == Math::exact) {
        for (const std::string& version : our_versions(workload.name))
          demand_same_bits(rows, version);
      }
      work_out_standings(rows);
      for (Row& row : rows) {
        if (is_survey()) {
          describe_version(row);
        } else if (settings_.peers && !program().is_users && row.status != Status::unavailable) {
          if (!row.peer.empty()) {
            row.kernel_files = files_of_version(peers::version_stem(row.workload, row.peer));
          }
          count_lines(row);
        }
        hold_against_ceilings(row, comparison_.machine);
        for (KernelReport& kernel : row.kernels) {
          if (!sources.insert(row.device + kernel.source).second) kernel.source.clear();
        }
        comparison_.rows.push_back(std::move(row));
      }
    }
  }

 private:
  [[nodiscard]] bool is_survey() const { return settings_.command == Command::survey; }

  /// The `Row::peer` of each row that is Crosslane's.
  [[nodiscard]] std::vector<std::string> our_versions(const std::string& workload) const {
    return is_survey() ? models_of(workload) : std::vector<std::string>(1);
  }

  /// `blank` has the workload and the point that all the rows are to have.
  std::vector<Row> measure_point(const Row& blank, std::size_t variant, const std::string& title) {
    Supervisor supervisor(settings_);
    std::vector<Row> rows;
    const auto add_rows = [&](const std::string& device, const std::vector<std::string>& peers) {
      Task task{.workload = blank.workload, .device = device, .variant = variant};
      const std::size_t first = rows.size();
      for (const std::string& peer : peers) {
        if (const std::optional<Row> row = hopeless_row(blank, device, peer)) {
          rows.push_back(*row);
        } else {
          task.peers.push_back(peer);
        }
      }
      show_status(fmt::format("{} on {}", title, device));
      std::ranges::move(supervisor.measure(task), std::back_inserter(rows));
      std::ranges::sort(std::span(rows).subspan(first), {},
                        [&](const Row& row) { return std::ranges::find(peers, row.peer); });
    };
    // The serial row comes first: bad input is then refused before any device has worked.
    // Plain kernels have none: it would take longer than all their other rows.
    if (!settings_.plain) add_rows(host_device, {serial_peer});
    for (const DeviceInfo& info : comparison_.machine.devices.devices) {
      if (was_interrupted()) break;
      // An input that memory cannot hold is refused without waiting for these.
      if (rows.empty() || !rows[0].out_of_memory) measure_ceilings_once(info);
      std::vector<std::string> peers = our_versions(blank.workload);
      if (settings_.peers) {
        std::ranges::move(is_survey()
                              ? survey_peers(blank.workload, info.backend)
                              : peers_beside(settings_.workload(blank.workload), info.backend),
                          std::back_inserter(peers));
      }
      add_rows(info.id, peers);
    }
    rows.insert(rows.end(), broken_.begin(), broken_.end());
    for (Row& row : rows) {
      row.workload = blank.workload;
      row.varied = blank.varied;
    }
    return rows;
  }

  /// The row, untried, if it ran out of time or memory at a smaller size.
  [[nodiscard]] std::optional<Row> hopeless_row(const Row& blank, const std::string& device,
                                                const std::string& peer) const {
    const std::optional<double> size = magnitude_of(value_of(blank.varied, size_option));
    if (!size) return std::nullopt;
    for (const Row& earlier : comparison_.rows) {
      if (earlier.status != Status::timeout && !earlier.out_of_memory) continue;
      const std::string smaller = value_of(earlier.varied, size_option);
      if (earlier.workload != blank.workload || earlier.device != device || earlier.peer != peer ||
          without(earlier.varied, size_option) != without(blank.varied, size_option) ||
          magnitude_of(smaller).value_or(*size) >= *size) {
        continue;
      }
      return Row{.device = device,
                 .peer = peer,
                 .status = earlier.status,
                 .reason = fmt::format("not tried, since it ran out of {} at size {}",
                                       earlier.out_of_memory ? "memory" : "time", smaller),
                 .out_of_memory = earlier.out_of_memory};
    }
    return std::nullopt;
  }

  void measure_ceilings_once(const DeviceInfo& info) {
    if (!settings_.measure_ceilings || !probed_.insert(info.id).second) return;
    if (const std::optional<Ceilings> ceilings = find_ceilings(info, settings_)) {
      comparison_.machine.ceilings[info.id] = *ceilings;
    }
  }

  const Settings& settings_;
  Comparison& comparison_;
  std::vector<Row> broken_;
  std::set<std::string> probed_;
};

}  // namespace

void measure_comparison(const Settings& settings, Comparison& comparison) {
  comparison.date = date_now();
  FoundDevices found = find_devices(settings);
  if (was_interrupted()) return;
  if (found.list.devices.empty() && found.broken.empty()) {
    throw UnavailableError(
        fmt::format("there is no device to compare; `{} devices` says why", program().name));
  }
  comparison.machine = describe_machine(std::move(found.list));
  Campaign campaign(settings, comparison, std::move(found.broken));
  const std::size_t count = settings.workloads.size();
  for (std::size_t i = 0; i < count; ++i) {
    campaign.measure(*settings.workloads[i], fmt::format("{} of {}", i + 1, count));
  }
}

}  // namespace crosslane::tool
