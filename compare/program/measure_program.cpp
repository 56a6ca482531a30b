#include "compare/program/measure_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compare/cli/interruption.hpp"
#include "compare/cli/program.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/measure/machine.hpp"
#include "compare/measure/supervisor.hpp"
#include "compare/program/cross_check.hpp"
#include "compare/program/rows.hpp"
#include "compare/report/text/text.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::tool::programs {
namespace {

using observation::Purpose;

constexpr std::size_t most_timed_runs = 5;

/// The devices on which a run launched kernels: the one on offer, or those that it named.
std::set<std::string> devices_in(const Observations& run, bool by_default) {
  std::set<std::string> devices;
  for (const Total& total : run.totals) {
    if (total.label.activity == observation::Activity::kernel &&
        total.label.by_default == by_default)
      devices.insert(total.label.device.id);
  }
  return devices;
}

/// A program that spells out the very device on offer seems to take the offer. Its other runs show
/// that it does not.
void unmask_names(std::vector<Entrant>& entrants) {
  std::set<std::string> named;
  for (const Entrant& entrant : entrants) named.merge(devices_in(entrant.checked, false));
  for (Entrant& entrant : entrants) {
    if (!named.contains(entrant.device) ||
        devices_in(entrant.checked, false).contains(entrant.device))
      continue;
    entrant.spells_out_device = true;
    for (Total& total : entrant.checked.totals) total.label.by_default = false;
  }
}

/// Keeps one of those that ignore the offer in the same way.
void drop_repeats(std::vector<Entrant>& entrants) {
  std::set<std::set<std::string>> seen;
  std::erase_if(entrants, [&](const Entrant& entrant) {
    const std::set<std::string> named = devices_in(entrant.checked, false);
    return devices_in(entrant.checked, true).empty() && !named.empty() &&
           !seen.insert(named).second;
  });
}

/// In turns, so that heat and load hit the devices alike.
void time_runs(std::vector<Entrant>& entrants, Runner& runner, double time_limit) {
  for (std::size_t round = 0; round < most_timed_runs; ++round) {
    for (Entrant& entrant : entrants) {
      double spent = entrant.timed.empty() ? 0 : entrant.timed.back().seconds;
      for (const Outcome& run : entrant.timed) spent += run.seconds;
      if (!entrant.checked.is_ok() || spent > time_limit / 2) continue;
      show_status(fmt::format("timed run {} on {}", round + 1, entrant.device));
      Outcome run = runner.run(runner.request_for(Purpose::time, entrant.device));
      if (was_interrupted()) return;
      for (Total& total : run.totals) total.label.by_default &= !entrant.spells_out_device;
      if (run.is_ok()) {
        entrant.timed.push_back(std::move(run));
      } else {
        entrant.checked.status = run.status;
        entrant.checked.reason = "in a later run, " + run.reason;
      }
    }
  }
}

/// Those that have rows, which a program may have named.
void list_devices_used(const std::vector<Entrant>& entrants, Comparison& comparison) {
  std::vector<DeviceInfo>& devices = comparison.machine.devices.devices;
  for (const Entrant& entrant : entrants) {
    for (const Total& total : entrant.checked.totals) {
      if (std::ranges::count(devices, total.label.device.id, &DeviceInfo::id) == 0)
        devices.push_back(total.label.device);
    }
  }
  std::erase_if(devices, [&](const DeviceInfo& info) {
    return std::ranges::count(comparison.rows, info.id, &Row::device) == 0;
  });
}

/// Without folders, which differ between machines.
std::uint64_t hash_of_command(const std::vector<std::string>& words) {
  workloads::Hasher hasher;
  for (const std::string& word : words) hasher.add_array(word.substr(word.rfind('/') + 1) + '\n');
  return hasher.value();
}

std::vector<Conclusion> sentences_on(const std::vector<Row>& rows, const std::string& check) {
  std::vector<std::string> times;
  for (const Row& row : rows) {
    if (row.wall_seconds && row.status == Status::ok)
      times.push_back(fmt::format("{} on {}", format_seconds(*row.wall_seconds), row.device));
  }
  if (times.empty()) return {};
  return {{whole_program,
           fmt::format("From start to exit, with the host's own work, the program takes {}.",
                       fmt::join(times, ", "))},
          {whole_program, fmt::format("It was run several times on each device; {}.", check)}};
}

}  // namespace

std::vector<Conclusion> measure_program(const Settings& settings, Comparison& comparison) {
  comparison.date = date_now();
  Runner runner(settings.program_words, settings);
  FoundDevices found = find_devices(settings);
  if (was_interrupted()) return {};
  if (found.list.devices.empty() && found.broken.empty()) {
    throw UnavailableError(
        fmt::format("there is no device to compare; `{} devices` says why", program().name));
  }
  comparison.machine = describe_machine(std::move(found.list));
  say(fmt::format("{} is run several times on each device; its output is hidden",
                  settings.program_words[0]));
  std::vector<Entrant> entrants;
  for (const DeviceInfo& info : comparison.machine.devices.devices) {
    show_status("checking the program on " + info.id);
    Outcome checked = runner.run(runner.request_for(Purpose::check, info.id));
    if (!was_interrupted()) entrants.push_back({info.id, std::move(checked)});
  }
  unmask_names(entrants);
  drop_repeats(entrants);
  const std::string check = cross_check(entrants, runner, settings);
  time_runs(entrants, runner, settings.time_limit);

  for (Row& row : found.broken)
    entrants.push_back({row.device, {.status = row.status, .reason = std::move(row.reason)}});
  comparison.rows = rows_of(entrants);
  for (Row& row : comparison.rows) row.input_hash = hash_of_command(settings.program_words);
  list_devices_used(entrants, comparison);
  return sentences_on(comparison.rows, check);
}

}  // namespace crosslane::tool::programs
