// The commands that run no workload.

#include <fmt/format.h>
#include <crosslane/cache.hpp>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/measure/supervisor.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/fitting.hpp"

namespace crosslane::tool {
namespace {

void add_measurements(const Ceilings& ceilings, std::vector<Cells>& lines) {
  const auto time = [](std::optional<double> seconds) {
    return format_seconds(seconds.value_or(0));
  };
  const auto rate = [](std::optional<double> bytes) {
    return format_figure(bytes.value_or(0) / 1e9);
  };
  lines.push_back({"", describe_ceilings(ceilings)});
  lines.push_back(
      {"", fmt::format("a launch: {} as a row's kernel time; {} until the host sees its end; {} in "
                       "a queue of many",
                       time(ceilings.launch_seconds), time(ceilings.launch_and_wait_seconds),
                       time(ceilings.queued_launch_seconds))});
  lines.push_back(
      {"", fmt::format("upload: {} GB/s pageable, {} pinned; download: {} GB/s pageable, {} pinned",
                       rate(ceilings.pageable_upload), rate(ceilings.pinned_upload),
                       rate(ceilings.pageable_download), rate(ceilings.pinned_download))});
}

std::string devices_text(const DeviceList& list, const CeilingsByDevice& ceilings) {
  std::vector<Cells> lines;
  for (const DeviceInfo& info : list.devices) {
    const Traits& limits = info.traits;
    const char* kind = info.simulated ? "simulated" : info.kind == DeviceKind::gpu ? "GPU" : "CPU";
    lines.push_back({info.id, fmt::format("{} ({})", info.name, kind)});
    lines.push_back(
        {"", fmt::format("compute units: {}; memory: {}, up to {} in a buffer; f64: {}",
                         limits.compute_units, format_bytes(info.memory_bytes),
                         format_bytes(info.max_buffer_bytes), limits.has_double ? "yes" : "no")});
    lines.push_back({"", fmt::format("groups: up to {} items and {} shared; subgroups: {} items",
                                     limits.max_group_size, format_bytes(limits.max_shared_bytes),
                                     limits.subgroup_width)});
    if (!info.driver.empty()) lines.push_back({"", "driver: " + info.driver});
    if (!info.compiler.empty()) lines.push_back({"", "compiler: " + info.compiler});
    if (ceilings.contains(info.id)) add_measurements(ceilings.at(info.id), lines);
  }
  for (const UnavailableBackend& absent : list.unavailable) {
    lines.push_back({absent.backend, "unavailable: " + absent.reason});
  }
  return named_paragraphs(lines);
}

}  // namespace

int show_devices(const Settings& settings) {
  const DeviceList list = find_devices(settings).list;
  CeilingsByDevice ceilings;
  bool failed = !settings.backend.empty() && !list.unavailable.empty();
  for (const DeviceInfo& info : list.devices) {
    if (!settings.measure_ceilings || info.simulated) continue;
    if (const std::optional<Ceilings> found = find_ceilings(info, settings)) {
      ceilings[info.id] = *found;
    } else {
      failed = true;
    }
  }
  print_out(settings.json ? devices_json(list, ceilings) : devices_text(list, ceilings));
  return failed ? exit_device_failed : exit_right;
}

int list_workloads(const Settings& settings) {
  std::vector<Cells> lines;
  lines.reserve(settings.workloads.size());
  for (const workloads::Workload* workload : settings.workloads) {
    lines.push_back({workload->name, workload->summary});
  }
  print_out(settings.json ? list_json(settings) : format_columns(lines, "ll"));
  return exit_right;
}

int manage_cache(const Settings& settings) {
  if (settings.clear) clear_cache();
  const CacheStatus status = cache_status();
  const TuningStatus tuning = tuning_status();
  std::string text =
      fmt::format("{}: {} compiled kernels, {} of at most {}\n", status.folder, status.entries,
                  format_bytes(status.bytes), format_bytes(status.limit_bytes));
  if (tuning.results > 0) {
    text += fmt::format("{}: {} tuning results, which stay until you remove that file\n",
                        tuning.file, tuning.results);
  }
  print_out(settings.json ? cache_json(status, tuning) : text);
  return exit_right;
}

}  // namespace crosslane::tool
