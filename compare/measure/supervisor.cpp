#include "compare/measure/supervisor.hpp"

#include <fmt/format.h>
#include <crosslane/library.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/interruption.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/measure/child.hpp"
#include "compare/measure/teamwork.hpp"
#include "compare/results/split_list.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace {

constexpr double seconds_for_drivers = 60;
constexpr double seconds_for_ceilings = 120;

/// The next message that is neither a warning nor a refusal.
std::optional<Message> next_news(Child& child, double seconds) {
  while (std::optional<Message> message = child.receive(seconds)) {
    if (message->kind == Message::Kind::refusal) {
      if (message->exit_code == exit_bad_usage) throw UsageError(message->text);
      throw DeviceError(message->text);
    }
    if (message->kind != Message::Kind::warning) return message;
    warn(message->text);
  }
  return std::nullopt;
}

/// `row`, as the victim of a child that ended with `fault`.
Row lost_with(const Child& child, const std::string& fault, Row row, std::string_view when = "") {
  row.status = child.hung() ? Status::timeout : Status::failed;
  row.reason =
      fmt::format("{}its process {}", when, fault.empty() ? "ended without a result" : fault);
  row.out_of_memory = child.was_killed();
  return row;
}

std::vector<std::string> installed_backends() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(module_folder() + "/backends")) {
    if (entry.path().extension() == ".so") names.insert(entry.path().stem());
  }
  return {names.begin(), names.end()};
}

void add_devices_of(const std::string& name, const Settings& settings, FoundDevices& found) {
  Child child(worker_arguments({.device = name, .job = Job::devices}, settings));
  if (const std::optional<Message> message = next_news(child, seconds_for_drivers)) {
    for (const DeviceInfo& info : message->devices.devices) {
      if (std::ranges::count(found.list.devices, info.id, &DeviceInfo::id) > 0) continue;
      found.list.devices.push_back(info);
    }
    std::ranges::copy(message->devices.unavailable, std::back_inserter(found.list.unavailable));
    return;
  }
  const std::string fault = child.reap();
  if (was_interrupted()) return;
  found.broken.push_back(lost_with(child, fault, {.device = name}, "while looking for devices, "));
  found.list.unavailable.push_back({name, found.broken.back().reason});
}

}  // namespace

FoundDevices find_devices(const Settings& settings) {
  {
    Child child(worker_arguments({.job = Job::devices}, settings));
    if (auto message = next_news(child, seconds_for_drivers)) return {message->devices};
  }
  // A driver took the process with it. One process for each backend finds out which.
  FoundDevices found;
  const bool named = !settings.backend.empty();
  for (const std::string& name : named ? split_list(settings.backend) : installed_backends()) {
    if (!was_interrupted()) add_devices_of(name, settings, found);
  }
  if (!named) {
    std::ranges::stable_sort(found.list.devices, {}, [](const DeviceInfo& info) {
      return std::pair(info.simulated, info.kind != DeviceKind::gpu);
    });
  }
  return found;
}

std::optional<Ceilings> find_ceilings(const DeviceInfo& info, const Settings& settings) {
  if (info.simulated || names_team(info.id) || was_interrupted()) return std::nullopt;
  show_status("the ceilings of " + info.id);
  std::string reason;
  try {
    Child child(worker_arguments({.device = info.id, .job = Job::ceilings}, settings));
    if (auto message = next_news(child, seconds_for_ceilings)) return message->ceilings;
    reason = lost_with(child, child.reap(), {}).reason;
  } catch (const Error& error) {
    reason = error.what();
  }
  if (!was_interrupted()) warn(fmt::format("{} has no measured ceilings: {}", info.id, reason));
  return std::nullopt;
}

std::vector<Row> Supervisor::run_worker(const Task& task) {
  constexpr double seconds_to_leave = 20;
  constexpr double seconds_to_start = 5;
  const Stopwatch watch;
  Child child(worker_arguments(task, settings_));
  std::vector<Row> rows;
  std::optional<Row> working;
  double allowance = load_seconds_ ? 10 * *load_seconds_ + settings_.time_limit + seconds_to_start
                                   : Message().seconds;
  while (std::optional<Message> message = next_news(child, allowance)) {
    if (message->kind == Message::Kind::working) {
      if (!load_seconds_) load_seconds_ = watch.seconds();
      working = std::move(message->row);
      allowance = message->seconds;
    } else {
      rows.push_back(std::move(message->row));
      working.reset();
      allowance = seconds_to_leave;
    }
  }
  const std::string fault = child.reap();
  if (was_interrupted()) return rows;
  if (working) {
    rows.push_back(lost_with(child, fault, *working));
  } else if (rows.empty()) {
    for (const std::string& peer : task.peers) {
      const Row row{.workload = task.workload, .device = task.device, .peer = peer};
      rows.push_back(lost_with(child, fault, row, "while loading the input, "));
    }
  } else if (!fault.empty()) {
    warn("after its last row, the process for " + task.device + " " + fault);
  }
  return rows;
}

std::vector<Row> Supervisor::measure(const Task& task) {
  std::map<std::string, Row> by_peer;
  for (Task remaining = task; !remaining.peers.empty() && !was_interrupted();) {
    for (const Row& row : run_worker(remaining)) {
      std::erase(remaining.peers, row.peer);
      by_peer[row.peer] = row;
    }
  }
  std::vector<Row> rows;
  for (const std::string& peer : task.peers) {
    if (by_peer.contains(peer)) rows.push_back(by_peer[peer]);
  }
  return rows;
}

}  // namespace crosslane::tool
