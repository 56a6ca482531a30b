#include "compare/measure/supervisor.hpp"

#include <algorithm>
#include <map>

#include "compare/exit_code.hpp"
#include "compare/measure/child.hpp"
#include "compare/terminal.hpp"

namespace crosslane::tool {
namespace {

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

/// Runs one worker, which yields at least one row.
std::vector<Row> run_worker(const Task& task, const Settings& settings) {
  constexpr double seconds_to_leave = 20;
  Child child(worker_arguments(task, settings));
  std::vector<Row> rows;
  std::optional<Row> working;
  double allowance = Message().seconds;
  while (std::optional<Message> message = next_news(child, allowance)) {
    if (message->kind == Message::Kind::working) {
      working = std::move(message->row);
      allowance = message->seconds;
    } else {
      rows.push_back(std::move(message->row));
      working.reset();
      allowance = seconds_to_leave;
    }
  }
  const std::string fault = child.reap();
  if (working) {
    working->status = child.hung() ? Status::timeout : Status::failed;
    working->reason = "its process " + (fault.empty() ? "ended without a result" : fault);
    rows.push_back(*working);
  } else if (rows.empty()) {
    throw DeviceError("the process that loads the input of " + task.workload + " " + fault);
  } else if (!fault.empty()) {
    warn("after its last row, the process for " + task.device + " " + fault);
  }
  return rows;
}

}  // namespace

DeviceList find_devices(const Settings& settings) {
  constexpr double seconds_for_drivers = 120;
  Child child(worker_arguments({}, settings));
  if (auto message = next_news(child, seconds_for_drivers)) return message->devices;
  throw DeviceError("the process that looks for devices " + child.reap() +
                    "; name those to compare with --backend");
}

std::vector<Row> supervise(const Task& task, const Settings& settings) {
  std::map<std::string, Row> by_peer;
  for (Task remaining = task; !remaining.peers.empty();) {
    for (const Row& row : run_worker(remaining, settings)) {
      std::erase(remaining.peers, row.peer);
      by_peer[row.peer] = row;
    }
  }
  std::vector<Row> rows;
  rows.reserve(task.peers.size());
  for (const std::string& peer : task.peers) rows.push_back(by_peer[peer]);
  return rows;
}

}  // namespace crosslane::tool
