#include <fmt/format.h>

#include "compare/report/html/parts.hpp"
#include "compare/report/text/text.hpp"

namespace crosslane::tool::page {
namespace {

Html fact(const char* name, const std::string& value) {
  if (value.find_first_not_of(' ') == std::string::npos) return {};
  return element("dt", name) + element("dd", value);
}

Html rate_fact(const char* name, const std::optional<double>& rate, const char* unit) {
  return fact(name, rate ? fmt::format("{} {}", format_figure(*rate / 1e9), unit) : "");
}

Html bytes_fact(const char* name, std::int64_t bytes) {
  return fact(name, bytes > 0 ? format_bytes(bytes) : "");
}

Html time_fact(const char* name, const std::optional<double>& seconds) {
  return fact(name, seconds ? format_seconds(*seconds) : "");
}

Html ceiling_facts(const Ceilings& ceilings) {
  return rate_fact("Bandwidth", ceilings.memory, "GB/s") +
         rate_fact("f32", ceilings.f32_operations, "GFLOP/s") +
         rate_fact("f64", ceilings.f64_operations, "GFLOP/s") +
         time_fact("Empty kernel", ceilings.launch_seconds) +
         time_fact("Launch and wait", ceilings.launch_and_wait_seconds) +
         time_fact("Queued launch", ceilings.queued_launch_seconds) +
         rate_fact("Upload", ceilings.pageable_upload, "GB/s") +
         rate_fact("Download", ceilings.pageable_download, "GB/s") +
         rate_fact("Pinned upload", ceilings.pinned_upload, "GB/s") +
         rate_fact("Pinned download", ceilings.pinned_download, "GB/s");
}

Html device_facts(const DeviceInfo& info, const CeilingsByDevice& ceilings) {
  Html facts = fact(info.kind == DeviceKind::cpu ? "Threads" : "Compute units",
                    std::to_string(info.traits.compute_units)) +
               bytes_fact("Memory", info.memory_bytes) + bytes_fact("Cache", info.cache_bytes) +
               fact("Driver", info.driver) +
               fact("Compiler", info.compiler + " " + info.compiler_options);
  if (ceilings.contains(info.id)) facts += ceiling_facts(ceilings.at(info.id));
  return element("div", element("h3", info.id + ": " + info.name) + element("dl", facts));
}

std::string resources_text(const KernelResources& used) {
  std::string text = fmt::format("; {} registers, {} spilled, {} shared", used.registers,
                                 format_bytes(used.spilled_bytes), format_bytes(used.shared_bytes));
  if (used.occupancy) text += fmt::format(", {:.0f}% occupancy", 100 * *used.occupancy);
  return text;
}

}  // namespace

Html machine_card(const SavedComparison& run, const std::string& letter) {
  const Machine& machine = run.machine;
  std::string command = run.arguments.empty() ? "" : "crosslane";
  for (const std::string& word : run.arguments) {
    command += word.find(' ') == std::string::npos ? " " + word : " '" + word + "'";
  }
  Html facts = fact("File", run.file) + fact("Date", run.date) + fact("Command", command) +
               fact("Math", run.math) + fact("Crosslane", run.version) + fact("CPU", machine.cpu) +
               fact("Cores", machine.cores > 0 ? std::to_string(machine.cores) : "") +
               bytes_fact("Memory", machine.memory_bytes) + fact("System", machine.system) +
               fact("Compiler", machine.compiler + " " + machine.compiler_options);
  for (const UnavailableBackend& absent : machine.devices.unavailable) {
    facts += fact("Absent", absent.backend + ": " + absent.reason);
  }
  Html columns = element("div", element("h3", "Host " + machine.host) + element("dl", facts));
  for (const DeviceInfo& info : machine.devices.devices) {
    columns += device_facts(info, machine.ceilings);
  }
  return element("section",
                 element("h2", "Machine " + letter) + element("div class='machine'", columns));
}

Html sources_of(const Chapter& chapter) {
  struct Column {
    std::string name;
    Html label;
    std::map<std::string, Html> kernels;
  };
  std::vector<Column> columns;
  for (const Case& one : chapter.cases) {
    for (const Entry& entry : one.entries) {
      std::map<std::string, Html> kernels;
      for (const KernelReport& kernel : entry.row->kernels) {
        if (kernel.source.empty()) continue;
        const std::string about = kernel.resources ? resources_text(*kernel.resources) : "";
        kernels[kernel.name] += element("p", element("b", kernel.name) + " " + (one.name + about)) +
                                element("pre tabindex='0'", kernel.source);
      }
      if (kernels.empty()) continue;
      // A later case's source of a kernel replaces an earlier one's.
      Column& column = find_or_add(columns, &Column::name, entry.name);
      kernels.merge(column.kernels);
      column = {entry.name, label_of(entry), std::move(kernels)};
    }
  }
  if (columns.empty()) return {};
  Html all;
  for (const Column& column : columns) {
    Html content = element("h3", column.label);
    for (const auto& [name, kernel] : column.kernels) content += kernel;
    all += element("div", content);
  }
  return element("details", element("summary", "Generated source") +
                                element("div class='sources scrolls'", all));
}

}  // namespace crosslane::tool::page
