#include <fmt/format.h>
#include <crosslane/printable.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <set>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/program.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/commands/named_files.hpp"
#include "compare/measure/tunables.hpp"
#include "compare/program/runner.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/text.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/publishing.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::tool {
namespace {

/// Those of `compare`, then those that only `run` has.
constexpr std::array emitted_goals{workloads::Goal::measure, workloads::Goal::solve};

/// Each with a source of its own.
struct EmittedKernels {
  std::vector<CompiledKernel> list;
  int exit_code = exit_right;

  void add(CompiledKernel kernel) {
    if (std::ranges::count(list, kernel.source, &CompiledKernel::source) == 0)
      list.push_back(std::move(kernel));
  }
};

/// Takes the workload through all its launches, on the device that `open` gives.
std::vector<CompiledKernel> kernels_for(workloads::Goal goal, const Settings& settings,
                                        const std::function<Device(const DeviceOptions&)>& open) {
  const workloads::Workload& workload = *settings.workloads[0];
  io::Warnings warnings;
  workloads::Problem problem(workload, settings.request_for(workload, goal), warnings);
  flush_warnings(warnings);
  const Device device = open(settings.device_options_for(problem.facts()));
  const auto run = problem.start(device);
  run->upload();
  if (goal == workloads::Goal::solve) {
    compare::Progress unwatched;
    run->solve(unwatched);
    // A result may take kernels of its own.
    run->download();
    static_cast<void>(run->result(warnings));
  } else {
    run->restore();
    run->step();
  }
  device.finish();
  return device.compiled_kernels();
}

/// Nothing runs, and reads give zeros. That is quick, and no shipped workload has a kernel that it
/// would miss.
EmittedKernels kernels_of_dry_run(const Settings& settings) {
  EmittedKernels kernels;
  const auto open = [&](const DeviceOptions& options) {
    return Device::for_target(settings.target, settings.architecture, options);
  };
  for (const auto goal : emitted_goals) {
    for (CompiledKernel& kernel : kernels_for(goal, settings, open)) kernels.add(std::move(kernel));
  }
  return kernels;
}

/// Of the program, or else of the workload, which a child process runs.
EmittedKernels kernels_of_real_run(const Settings& settings) {
  // A wrong target is our error, not the program's.
  static_cast<void>(Device::for_target(settings.target, settings.architecture));
  const bool is_program = !settings.program_words.empty();
  std::vector<std::string> words = settings.program_words;
  if (!is_program) {
    words = {"/proc/self/exe", std::string(rehearsal_flag)};
    words.insert(words.end(), settings.arguments.begin(), settings.arguments.end());
  }
  programs::Runner runner(words, settings);
  programs::Outcome run = runner.run(runner.request_for(observation::Purpose::emit, ""));
  EmittedKernels kernels;
  for (auto& [total, compiled] : run.variants) kernels.add(std::move(compiled));
  if (run.is_ok()) return kernels;
  if (!is_program && run.exit_code) {
    // The child has said why it failed, if it did.
    return {.exit_code = *run.exit_code};
  }
  say(run.reason + (kernels.list.empty() ? "" : ", so kernels may be missing"));
  kernels.exit_code = exit_answer_is_no;
  return kernels;
}

/// A name that every file system takes, and no program takes for a path or an option.
std::string plain_stem(std::string name) {
  constexpr std::size_t longest = 120;
  name = printable(name.substr(0, longest));
  std::ranges::replace_if(
      name, [](char c) { return io::contains("/\\:*?\"<>|\t\n", {&c, 1}); }, '_');
  if (name.starts_with('.') || name.starts_with('-')) name[0] = '_';
  return name.empty() ? "kernel" : name;
}

/// What the kernels' files are called: a second variant of "sum" is "sum-2". They differ in more
/// than their case, which some file systems ignore.
std::vector<std::string> stems_of(const std::vector<CompiledKernel>& kernels) {
  std::vector<std::string> stems;
  std::set<std::string> taken;
  for (const CompiledKernel& kernel : kernels) {
    const std::string plain = plain_stem(kernel.name);
    std::string& stem = stems.emplace_back(plain);
    for (int variant = 2; !taken.insert(io::to_lower(stem)).second; ++variant) {
      stem = fmt::format("{}-{}", plain, variant);
    }
  }
  return stems;
}

/// Returns the paths, one to a line.
std::string write_kernels(const std::vector<CompiledKernel>& kernels, const Settings& settings) {
  std::error_code error;
  std::filesystem::create_directories(settings.output, error);
  if (error) throw UsageError(settings.output + ": cannot create the folder: " + error.message());
  std::vector<std::string> paths;
  io::HeldOutputs files;
  const auto write = [&](const std::string& path, const std::string& contents) {
    io::write_file(paths.emplace_back(path), contents);
  };
  const std::vector<std::string> stems = stems_of(kernels);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const CompiledKernel& kernel = kernels[i];
    const std::string stem = settings.output + "/" + stems[i];
    write(stem + kernel.source_extension, kernel.source);
    if (!kernel.binary.empty()) write(stem + kernel.binary_extension, kernel.binary);
  }
  require_separate_files(settings, paths);
  // Whoever reads a path may open it at once.
  files.replace_older();
  std::string lines;
  for (const std::string& path : paths) lines += path + "\n";
  return lines;
}

/// A blank line and a table whose lines start with `margin`; nothing if the compiler reports none.
std::string resource_table(const std::vector<CompiledKernel>& kernels, const std::string& margin) {
  std::vector<Cells> lines{{margin + "kernel", "group", "registers", "scalar registers", "spills",
                            "private memory", "shared memory", "occupancy"}};
  const std::vector<std::string> stems = stems_of(kernels);
  const auto bytes = [](int count) { return fmt::format("{} B", count); };
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const std::optional<KernelResources>& used = kernels[i].resources;
    if (!used) continue;
    lines.push_back(
        {margin + stems[i], fmt::to_string(used->group_size), fmt::to_string(used->registers),
         used->scalar_registers > 0 ? fmt::to_string(used->scalar_registers) : "",
         bytes(used->spilled_bytes), bytes(used->private_bytes), bytes(used->shared_bytes),
         used->occupancy ? fmt::format("{:.0f}%", 100 * *used->occupancy) : "unknown"});
  }
  return lines.size() > 1 ? "\n" + format_columns(lines, "lrrrrrrr", 1) : "";
}

/// A blank line, and a line that starts with `margin` for each rewrite; nothing if there is none.
std::string rewrite_list(const std::vector<CompiledKernel>& kernels, const std::string& margin) {
  const std::vector<std::string> stems = stems_of(kernels);
  std::string lines;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    for (const std::string& rewrite : kernels[i].rewrites)
      lines += fmt::format("{}{} is rewritten with {}\n", margin, stems[i], rewrite);
  }
  return lines.empty() ? "" : "\n" + lines;
}

}  // namespace

int emit_kernels(const Settings& settings) {
  if (settings.dumps_ir) setenv("CROSSLANE_DUMP_IR", "1", 1);
  const bool must_run =
      !settings.program_words.empty() || (program().is_users && !settings.dumps_ir);
  const auto [kernels, exit_code] =
      must_run ? kernels_of_real_run(settings) : kernels_of_dry_run(settings);
  if (kernels.empty() && exit_code != exit_right) return exit_code;
  warn_of_unread_tunables(settings.device_options.tunables, tunables_of(kernels));
  if (kernels.empty()) say("no data, so no kernel is launched");
  std::string text;
  if (settings.output.empty()) {
    for (const CompiledKernel& kernel : kernels) text += (text.empty() ? "" : "\n") + kernel.source;
    text += rewrite_list(kernels, "// ") + resource_table(kernels, "// ");
  } else {
    text =
        write_kernels(kernels, settings) + rewrite_list(kernels, "") + resource_table(kernels, "");
  }
  print_out(settings.json ? emit_json(kernels, settings) : text);
  if (!settings.architecture.empty() && settings.output.empty() && !settings.json)
    say("with -o DIR, each kernel's source and binary are written to files");
  return exit_code;
}

int rehearse(const Settings& settings) {
  for (const auto goal : emitted_goals) {
    kernels_for(goal, settings,
                [](const DeviceOptions& options) { return Device::open("", options); });
  }
  return exit_right;
}

}  // namespace crosslane::tool
