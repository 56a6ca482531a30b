#include "compare/measure/worker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/library.hpp>

#include <algorithm>

#include "compare/command_line.hpp"
#include "compare/exit_code.hpp"
#include "compare/measure/child.hpp"
#include "compare/measure/contest.hpp"
#include "compare/measure/own_contestants.hpp"
#include "compare/peers/registry.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::tool {
namespace {

constexpr std::string_view worker_flag = "--worker";
constexpr std::size_t task_words = 4;

void send_warning(std::string_view text) {
  send_to_parent({.kind = Message::Kind::warning, .text = std::string(text)});
}

DeviceList chosen_devices(const Settings& settings) {
  DeviceList list;
  if (settings.backend.empty()) {
    list = list_devices();
    std::erase_if(list.devices, [](const DeviceInfo& info) { return info.simulated; });
    if (settings.device_options.threads == 0) return list;
    // A device that is opened with a number of threads describes itself differently.
    for (DeviceInfo& info : list.devices) {
      if (info.kind == DeviceKind::cpu)
        info = Device::open(info.id, settings.device_options).info();
    }
    return list;
  }
  for (const std::string& name : split_list(settings.backend)) {
    if (name.empty()) throw UsageError("--backend has an empty name in its list");
    const DeviceInfo info = Device::open(name, settings.device_options).info();
    if (std::ranges::count(list.devices, info.id, &DeviceInfo::id) == 0) {
      list.devices.push_back(info);
    }
  }
  return list;
}

Status status_for(const std::exception& error) {
  if (dynamic_cast<const TimeLimitError*>(&error)) return Status::timeout;
  return dynamic_cast<const UnavailableError*>(&error) ? Status::unavailable : Status::failed;
}

class Worker {
 public:
  Worker(const Settings& settings, const workloads::Workload& workload) : settings_(settings) {
    io::Warnings warnings;
    problem_ = workload.load(settings.request_for(workload, workloads::Goal::measure), warnings);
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
      for (const Row& row : contest.finish()) {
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

  void give_up_row(const std::exception& error) const {
    Row row = row_for(current_peer_);
    row.status = status_for(error);
    row.reason = describe(error);
    send_to_parent({.kind = Message::Kind::row, .row = row});
  }

  std::unique_ptr<Contestant> start(const std::string& peer) {
    if (peer == serial_peer) return start_serial(*problem_, settings_.time_limit);
    if (!flush_) {
      device_ = Device::open(blank_.device, settings_.device_options_for(blank_.facts));
      flush_.emplace(*device_);
    }
    if (peer.empty()) return start_kernels(*problem_, *device_, *flush_, settings_.time_limit);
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
  std::unique_ptr<workloads::Problem> problem_;
  Row blank_;
  std::string current_peer_;
  std::optional<Device> device_;
  std::optional<DeviceFlush> flush_;
};

}  // namespace

std::vector<std::string> worker_arguments(const Task& task, const Settings& settings) {
  std::vector<std::string> arguments{std::string(worker_flag), task.workload, task.device,
                                     fmt::to_string(fmt::join(task.peers, ","))};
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
    const Task task{arguments[1], arguments[2], split_list(arguments[3])};
    const Settings settings =
        parse_command_line({arguments.begin() + task_words, arguments.end()}, catalogue);
    if (task.workload.empty()) {
      send_to_parent({.kind = Message::Kind::devices, .devices = chosen_devices(settings)});
    } else {
      Worker(settings, workloads::find_workload(task.workload, catalogue)).measure(task);
    }
  } catch (const std::exception& error) {
    send_to_parent({.kind = Message::Kind::refusal,
                    .text = describe(error),
                    .exit_code = exit_code_for(error)});
  }
  return exit_right;
}

}  // namespace crosslane::tool
