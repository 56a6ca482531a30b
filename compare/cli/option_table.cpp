#include "compare/cli/option_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compare/cli/program.hpp"

namespace crosslane::tool {
namespace {

using workloads::Option;

constexpr auto command_names = std::to_array<CommandName>({
    {Command::devices, "devices", "", "Every device with its limits, and why a backend is absent"},
    {Command::list, "list", "", "The workloads"},
    {Command::run, "run", "WORKLOAD [FILE...]", "One workload, on a device or spread over several"},
    {Command::compare, "compare", "[WORKLOAD [FILE...]]",
     "The same input on every device: checked, timed, side by side"},
    {Command::survey, "survey", "[PROBLEM,...]", "The same problems in each programming model"},
    {Command::tune, "tune", "[WORKLOAD [FILE...]]",
     "Search the tunables on a device, and remember the best"},
    {Command::emit, "emit", "WORKLOAD [FILE...]",
     "The source for a backend, and what its kernels take of a GPU"},
    {Command::diff, "diff", "OLD.json NEW.json", "What got slower between two saved comparisons"},
    {Command::report, "report", "RUN.json... -o FILE",
     "Saved comparisons, from any machines, as one page"},
    {Command::cache, "cache", "", "Where compiled kernels are kept"},
});

bool is_offered(const CommandName& entry) {
  return entry.command != Command::survey || !program().is_users;
}

bool takes_plain_kernels(Command command) {
  using enum Command;
  return !program().is_users &&
         std::ranges::count(std::array{list, run, compare, tune, emit}, command) > 0;
}

std::vector<Option> input_and_device_options() {
  return {{"size", "N", "", "The size of a generated input: 1000, 1e6, 16M, or WxH for an image"},
          {"seed", "S", "1", "The seed of a generated input"},
          {"precision",
           "P",
           "",
           "Default: f32 for generated input and f32 files, else f64 or exact integers",
           {"f32", "f64"}},
          {"math",
           "M",
           "standard",
           "How freely a device may evaluate",
           {math_names.begin(), math_names.end()}},
          {"threads", "N", "", "Threads of a CPU device (default: OpenMP's)"},
          {"group-size", "N", "", "The size of a group, where a kernel leaves it open"},
          {"tune", "NAME=N", "", "Sets the tunable NAME or KERNEL.NAME; may be repeated"},
          {"decimal-comma", "", "", "In text files, 1,5 is one and a half"},
          {"first-row",
           "R",
           "",
           "What a text table's first row is, if it holds numbers",
           {"header", "data"}}};
}

}  // namespace

std::vector<CommandName> commands() {
  std::vector<CommandName> offered;
  std::ranges::copy_if(command_names, std::back_inserter(offered), is_offered);
  return offered;
}

const CommandName* find_command(std::string_view name) {
  const auto* entry = std::ranges::find(command_names, name, &CommandName::name);
  return entry == command_names.end() || !is_offered(*entry) ? nullptr : entry;
}

bool takes_program(Command command) {
  return !program().is_users && (command == Command::compare || command == Command::emit);
}

bool applies_to_program(std::string_view option) {
  constexpr auto names = std::to_array<std::string_view>(
      {"arch", "backend", "csv", "expect-within", "full-names", "group-size", "json", "math",
       "no-ceilings", "no-tuning", "output", "report", "target", "threads", "time-limit", "tune",
       "wide"});
  return std::ranges::count(names, option) > 0;
}

std::string general_help() {
  std::string text =
      "Runs kernels that are written once on CUDA, HIP, OpenCL, Vulkan, OpenMP and Kokkos,\n"
      "and compares them.\n\n";
  for (const CommandName& entry : commands()) {
    text += fmt::format("  {} {:<30}{}\n", program().name,
                        fmt::format("{} {}", entry.name, entry.operands), entry.summary);
    if (!takes_program(entry.command)) continue;
    text +=
        fmt::format("  {} {:<30}{}\n", program().name, fmt::format("{} -- PROGRAM...", entry.name),
                    "The same for any program that uses Crosslane");
  }
  return text +
         fmt::format("\n`{0} COMMAND --help` and `{0} run WORKLOAD --help` give the options.\n",
                     program().name);
}

std::vector<Option> options_of(Command command) {
  std::vector<Option> options{{"json", "", "", "Print one JSON document and nothing else"}};
  const auto add = [&](std::initializer_list<Option> more) { options.insert(options.end(), more); };
  const Option peers{"peers", "", "", "Add hand-written versions and vendor libraries as rows"};
  const Option all{"all", "", "", "Every workload, where none is named"};
  const Option time_limit{"time-limit", "S", "10", "The most seconds for one row"};
  if (takes_plain_kernels(command)) {
    add({{"plain", "", "", "Take the plain kernels, a user's first versions, as the workloads"}});
  }
  if (command == Command::devices) {
    add({{"measure", "", "", "Measure each device's ceilings, launches and transfers"},
         {"backend", "B,B...", "", "Only these backends or devices"},
         {"threads", "N", "", "Threads of a CPU device (default: OpenMP's)"}});
  }
  if (command == Command::cache)
    add({{"clear", "", "", "Remove the compiled kernels, but not what tune has found"}});
  if (command == Command::report) add({{"output", "FILE.html", "", "The page (required)"}});
  if (command == Command::compare || command == Command::survey || command == Command::report) {
    add({{"full-names", "", "", "Keep the host's name and whole paths in what is saved"}});
  }
  if (command == Command::compare || command == Command::survey) {
    add({{"wide", "", "", "Print every column of the table, not only those that fit 80"}});
  }
  if (command == Command::diff) {
    add({{"tolerance", "PERCENT", "3", "A change up to this is noise, however steady the times"}});
  }
  if (command == Command::run) {
    add({{"output", "FILE", "", "Write the result, in the format of the file's ending"},
         {"expect", "FILE", "", "Check the result against another program's output"},
         {"expect-within", "E", "",
          "The error that --expect allows (default: 1e-5 in f32 and 1e-10 in f64, relatively; "
          "none for integers and pixels)"},
         {"plot", "FILE.svg", "", "Draw the run, where the workload has a picture"},
         {"backend", "B", "",
          "auto, cuda, hip, opencl, openmp, vulkan, kokkos, check, or a device such as opencl:1 or "
          "opencl:gpu; cuda+openmp shares the job (default: CROSSLANE_BACKEND, else auto)"}});
  } else if (command == Command::survey) {
    add({{"backend", "B,B...", "",
          "Backends or devices (default: CROSSLANE_BACKEND, else every real device)"},
         peers,
         time_limit,
         {"report", "FILE.html", "",
          "Save the survey as a page, with the source of each version"}});
  } else if (command == Command::compare) {
    add({{"backend", "B,B...", "",
          "Backends, devices or teams such as cuda+openmp (default: CROSSLANE_BACKEND, else every "
          "real device)"},
         peers,
         all,
         {"sweep", "LO:HI", "", "Sizes that double from LO to HI"},
         {"vary", "OPTION=VALUES", "",
          "Gives an option, or tune.NAME, the values a,b,c or LO:HI:STEP in turn (on,off for a "
          "flag); may be repeated"},
         {"csv", "FILE", "", "Save the rows as a table"},
         {"report", "FILE.html", "", "Save the comparison as a page"},
         {"no-ceilings", "", "", "Do not measure the devices' ceilings"},
         time_limit});
    if (takes_program(command)) {
      options.back().help += fmt::format("; {} for one run of a program", seconds_for_a_program);
      add({{"expect-within", "E", "",
            "The error that a program's results may have (default: 1e-4 in f32 and 1e-10 in f64, "
            "relatively; none for integers)"}});
    }
  } else if (command == Command::tune) {
    add({{"backend", "B,B...", "",
          "Backends or devices, in turn (default: CROSSLANE_BACKEND, else auto)"},
         all,
         {"time-limit", "S", "20", "The seconds for one workload on one device"}});
  } else if (command == Command::emit) {
    add({{"target", "T", "", "What to generate: cuda, hip, opencl, openmp, glsl or ir (required)"},
         {"dump-ir", "", "", "Print the IR after each pass, to the standard error"},
         {"arch", "A", "",
          "Compile too, and report registers, spills, shared memory and occupancy: sm_90 for cuda, "
          "gfx90a for hip and opencl; vulkan1.2 for glsl only compiles"},
         {"output", "DIR", "", "Write each kernel's source and binary into this folder"}});
  } else {
    return options;
  }
  if (command != Command::emit && command != Command::tune) {
    add({{"trace", "FILE.json", "", "Save a timeline of compiles, copies and kernels"},
         {"no-tuning", "", "", "Ignore the values that tune has remembered"}});
  }
  std::ranges::move(input_and_device_options(), std::back_inserter(options));
  if (command == Command::survey) {
    // Its inputs are generated, and its versions are written for float.
    options.resize(options.size() - 2);
    *std::ranges::find(options, "precision", &Option::name) = {
        "precision", "P", "f32", "The only one", {"f32"}};
  }
  return options;
}

}  // namespace crosslane::tool
