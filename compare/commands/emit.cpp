#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>

#include "compare/commands/commands.hpp"
#include "compare/exit_code.hpp"
#include "compare/report/json.hpp"
#include "compare/terminal.hpp"
#include "compare/tunables.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {
namespace {

std::vector<CompiledKernel> kernels_for(workloads::Goal goal, const Settings& settings) {
  const workloads::Workload& workload = *settings.workloads[0];
  io::Warnings warnings;
  const auto problem = workload.load(settings.request_for(workload, goal), warnings);
  flush_warnings(warnings);
  const Device device = Device::for_target(settings.target, settings.architecture,
                                           settings.device_options_for(problem->facts()));
  const auto run = problem->start(device);
  run->upload();
  if (goal == workloads::Goal::solve) {
    workloads::Progress unwatched;
    run->solve(unwatched);
    // A result may take kernels of its own. It is made of zeros here, and means nothing.
    run->download();
    static_cast<void>(run->result(warnings));
  } else {
    run->restore();
    run->step();
  }
  return device.compiled_kernels();
}

/// Those of `compare`, then those that only `run` has.
std::vector<CompiledKernel> distinct_kernels(const Settings& settings) {
  std::vector<CompiledKernel> kernels;
  for (const auto goal : {workloads::Goal::measure, workloads::Goal::solve}) {
    for (CompiledKernel& kernel : kernels_for(goal, settings)) {
      if (std::ranges::count(kernels, kernel.source, &CompiledKernel::source) > 0) continue;
      kernels.push_back(std::move(kernel));
    }
  }
  return kernels;
}

void create_folders(const std::string& path) {
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (mkdir(path.substr(0, end).c_str(), 0777) == 0 || errno == EEXIST) continue;
    throw UsageError(fmt::format("{}: cannot create the folder: {}", path, std::strerror(errno)));
  }
}

/// Returns the paths, one to a line.
std::string write_kernels(const std::vector<CompiledKernel>& kernels, const std::string& folder) {
  create_folders(folder);
  std::string paths;
  const auto write = [&](const std::string& path, const std::string& contents) {
    io::write_file(path, contents);
    paths += path + "\n";
  };
  std::map<std::string, int> variants;
  for (const CompiledKernel& kernel : kernels) {
    std::string stem = folder + "/" + kernel.name;
    if (const int variant = ++variants[kernel.name]; variant > 1)
      stem += fmt::format("-{}", variant);
    write(stem + kernel.source_extension, kernel.source);
    if (!kernel.binary.empty()) write(stem + kernel.binary_extension, kernel.binary);
  }
  return paths;
}

}  // namespace

int emit_kernels(const Settings& settings) {
  const std::vector<CompiledKernel> kernels = distinct_kernels(settings);
  warn_of_unread_tunables(settings.device_options.tunables, tunables_of(kernels));
  if (kernels.empty()) say("no data, so no kernel is launched");
  std::string text;
  if (settings.output.empty()) {
    for (const CompiledKernel& kernel : kernels) text += (text.empty() ? "" : "\n") + kernel.source;
  } else {
    text = write_kernels(kernels, settings.output);
  }
  print_out(settings.json ? emit_json(kernels, settings) : text);
  return exit_right;
}

}  // namespace crosslane::tool
