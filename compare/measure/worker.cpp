#include "compare/measure/worker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/library.hpp>

#include <algorithm>

#include "compare/cli/command_line.hpp"
#include "compare/cli/exit_code.hpp"
#include "compare/measure/ceiling_probes.hpp"
#include "compare/measure/child.hpp"
#include "compare/measure/contest.hpp"
#include "compare/measure/core_wait.hpp"
#include "compare/measure/device_search.hpp"
#include "compare/measure/machine.hpp"
#include "compare/measure/own_contestants.hpp"
#include "compare/measure/teamwork.hpp"
#include "compare/peers/registry.hpp"
#include "compare/results/doubt.hpp"
#include "compare/results/split_list.hpp"
#include "compare/survey/survey.hpp"

namespace crosslane::tool {
namespace {

constexpr std::string_view worker_flag = "--worker";
constexpr std::size_t task_words = 6;

Status status_for(const std::exception& error) {
  if (dynamic_cast<const TimeLimitError*>(&error)) return Status::timeout;
  return dynamic_cast<const UnavailableError*>(&error) ? Status::unavailable : Status::failed;
}

void give_up(Row row, const std::exception& error) {
  row.status = status_for(error);
  row.reason = describe(error);
  row.out_of_memory =
      dynamic_cast<const OutOfMemoryError*>(&error) || dynamic_cast<const std::bad_alloc*>(&error);
  send_to_parent({.kind = Message::Kind::row, .row = row});
}

class Worker {
 public:
  Worker(const Settings& settings, const workloads::Workload& workload)
      : settings_(settings), has_own_peers_(!workload.peers.empty()) {
    io::Warnings warnings;
    const workloads::Request request = settings.request_for(workload, workloads::Goal::measure);
    if (settings.command == Command::survey) {
      problem_ = topic_ =
          std::make_shared<workloads::survey::TopicProblem>(workload.name, request, warnings);
    } else {
      problem_ = std::make_shared<workloads::Problem>(workload, request, warnings);
    }
    std::ranges::for_each(warnings, send_warning);
    blank_ = {workload.name, problem_->facts(), problem_->input_hash()};
    if (blank_.facts.cost.bytes == 0) throw UsageError("no data: there is nothing to compare");
  }

  void measure(const Task& task) {
    blank_.device = task.device;
    Contest contest(*problem_, settings_.time_limit, [&](const Row& row, double seconds) {
      current_peer_ = row.peer;
      send_to_parent({.row = row_for(row.peer), .seconds = seconds});
    });
    try {
      for (const std::string& peer : task.peers) {
        try {
          contest.enter(row_for(peer), [&] { return start(peer); });
        } catch (const UnavailableError& error) {
          give_up_row(error);
        } catch (const TimeLimitError& error) {
          give_up_row(error);
        }
      }
      for (const Row& row : finish(contest)) {
        send_to_parent({.kind = Message::Kind::row, .row = row});
      }
    } catch (const std::exception& error) {
      give_up_row(error);
    }
  }

 private:
  [[nodiscard]] Row row_for(const std::string& peer) const {
    Row row = blank_;
    row.peer = peer;
    return row;
  }

  [[nodiscard]] std::vector<Row> finish(Contest& contest) const {
    std::vector<Row> rows = contest.finish(!device_ || device_->info().kind != DeviceKind::gpu);
    const bool peers_are_host_code =
        has_own_peers_ && device_ && device_->info().backend == "openmp";
    for (Row& row : rows) {
      const bool is_host_code =
          row.peer == serial_peer || (peers_are_host_code && !row.peer.empty());
      if (is_host_code && !serial_build().is_optimised) add_doubt(row, Doubt::unoptimised);
    }
    return rows;
  }

  void give_up_row(const std::exception& error) const { give_up(row_for(current_peer_), error); }

  std::unique_ptr<Contestant> start(const std::string& peer) {
    if (peer == serial_peer) return start_serial(*problem_, settings_.time_limit);
    if (names_team(blank_.device)) {
      const Team team = Team::open(blank_.device, settings_.device_options_for(blank_.facts), {});
      return start_team(*problem_, team, settings_.time_limit);
    }
    if (!flush_) {
      device_ = Device::open(blank_.device, settings_.device_options_for(blank_.facts));
      flush_.emplace(*device_);
    }
    if (topic_) {
      const std::string_view model =
          peer.empty() ? workloads::survey::kernel_model : std::string_view(peer);
      if (auto run = topic_->start_in(model, *device_)) {
        return start_model(std::move(run), *device_, *flush_);
      }
    }
    if (peer.empty()) return start_kernels(*problem_, *device_, *flush_, settings_.time_limit);
    if (has_own_peers_) return start_own_peer(*problem_, peer, *device_, *flush_);
    return peers::start_peer(peer, {.data = problem_->plain_data(),
                                    .device = device_->info(),
                                    .math = settings_.device_options.math,
                                    .flush_bytes = flush_->bytes(),
                                    .flush = [this] {
                                      flush_->enqueue();
                                      device_->finish();
                                    }});
  }

  const Settings& settings_;
  bool has_own_peers_;
  std::shared_ptr<workloads::Problem> problem_;
  /// The same, in a survey.
  std::shared_ptr<workloads::survey::TopicProblem> topic_;
  Row blank_;
  std::string current_peer_;
  std::optional<Device> device_;
  std::optional<DeviceFlush> flush_;
};

void measure_rows(const Task& task, Settings settings, const workloads::Workload& workload) {
  settings.adopt(settings.variants.at(task.variant));
  try {
    Worker(settings, workload).measure(task);
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    // Only loading gets here, and nobody can do without the input.
    for (const std::string& peer : task.peers) {
      give_up({.workload = task.workload, .device = task.device, .peer = peer}, error);
    }
  }
}

/// A row that met a quieter machine than the probes did would seem to pass its ceiling.
Ceilings probe(const std::string& id, const Settings& settings) {
  const Device device = Device::open(id, with_most_threads(settings));
  const bool only_shown = settings.command == Command::devices;
  const CoreWait wait;
  const Ceilings ceilings = measure_ceilings(device, only_shown);
  if (device.info().kind == DeviceKind::gpu || !wait.is_long()) return ceilings;
  if (!only_shown) throw DeviceError("other work on the CPU disturbed the probes");
  send_warning(fmt::format("other work on the CPU disturbed {}, so its ceilings are too low", id));
  return ceilings;
}

}  // namespace

std::vector<std::string> worker_arguments(const Task& task, const Settings& settings) {
  std::vector<std::string> arguments{std::string(worker_flag),
                                     task.workload,
                                     task.device,
                                     fmt::to_string(fmt::join(task.peers, ",")),
                                     fmt::to_string(task.variant),
                                     fmt::to_string(static_cast<int>(task.job))};
  arguments.insert(arguments.end(), settings.arguments.begin(), settings.arguments.end());
  return arguments;
}

bool is_worker_call(const std::vector<std::string>& arguments) {
  return arguments.size() > task_words && arguments[0] == worker_flag;
}

int serve_as_worker(const std::vector<std::string>& arguments,
                    std::span<const workloads::Workload> catalogue) {
  attach_to_parent();
  set_warning_handler(send_warning);
  try {
    const Task task{arguments[1], arguments[2], split_list(arguments[3]), std::stoul(arguments[4]),
                    static_cast<Job>(std::stoi(arguments[5]))};
    const Settings settings =
        parse_command_line({arguments.begin() + task_words, arguments.end()}, catalogue);
    if (task.job == Job::devices) {
      send_to_parent(
          {.kind = Message::Kind::devices, .devices = search_devices(settings, task.device)});
    } else if (task.job == Job::ceilings) {
      send_to_parent({.kind = Message::Kind::ceilings, .ceilings = probe(task.device, settings)});
    } else {
      measure_rows(task, settings, settings.workload(task.workload));
    }
  } catch (const std::exception& error) {
    send_refusal(error);
  }
  return exit_right;
}

}  // namespace crosslane::tool
