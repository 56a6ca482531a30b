#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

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

Html run_facts(const SavedComparison& run, const std::string& letter) {
  std::string command = run.arguments.empty() ? "" : "crosslane";
  for (const std::string& word : run.arguments) {
    command += word.find(' ') == std::string::npos ? " " + word : " '" + word + "'";
  }
  const Html facts = fact("File", run.file) + fact("Date", run.date) + fact("Command", command) +
                     fact("Math", run.math) + fact("Crosslane", run.version);
  return element("div", element("h3", "Run " + letter) + element("dl", facts));
}

Html host_facts(const Machine& machine) {
  Html facts = fact("CPU", machine.cpu) +
               fact("Cores", machine.cores > 0 ? std::to_string(machine.cores) : "") +
               bytes_fact("Memory", machine.memory_bytes) + fact("System", machine.system) +
               fact("Compiler", machine.compiler + " " + machine.compiler_options);
  for (const UnavailableBackend& absent : machine.devices.unavailable) {
    facts += fact("Absent", absent.backend + ": " + absent.reason);
  }
  return element("div", element("h3", "Host " + machine.host) + element("dl", facts));
}

}  // namespace

Html machine_cards(const std::vector<SavedComparison>& runs) {
  struct Card {
    /// With the devices of all its runs, and the first ceilings of each.
    Machine machine;
    std::set<std::string> letters;
    Html runs;
  };
  std::vector<Card> cards;
  const std::vector<std::string> letters = letters_of(runs);
  for (std::size_t k = 0; k < runs.size(); ++k) {
    const Machine& machine = runs[k].machine;
    auto card = std::ranges::find_if(
        cards, [&](const Card& one) { return is_same_machine(one.machine, machine); });
    if (card == cards.end()) card = cards.insert(card, Card{machine});
    for (const DeviceInfo& info : machine.devices.devices) {
      if (!find_device(card->machine, info.id)) card->machine.devices.devices.push_back(info);
    }
    card->machine.ceilings.insert(machine.ceilings.begin(), machine.ceilings.end());
    card->letters.insert(letters[k]);
    card->runs += run_facts(runs[k], letters[k]);
  }
  Html sections;
  for (const Card& card : cards) {
    Html columns = host_facts(card.machine);
    for (const DeviceInfo& info : card.machine.devices.devices) {
      columns += device_facts(info, card.machine.ceilings);
    }
    const std::string title =
        cards.size() > 1 ? fmt::format("Machine of {}", fmt::join(card.letters, ", ")) : "Machine";
    sections += element("section", element("h2", title) +
                                       element("div class='machine'", columns + card.runs)) +
                "\n";
  }
  return sections;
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
  return element("details",
                 element("summary", "Generated source") + element("div class='sources'", all));
}

}  // namespace crosslane::tool::page
