#include "compare/commands/tool.hpp"

#include <unistd.h>
#include <crosslane/library.hpp>

#include <algorithm>
#include <csignal>

#include "compare/cli/command_line.hpp"
#include "compare/cli/completion.hpp"
#include "compare/cli/exit_code.hpp"
#include "compare/cli/program.hpp"
#include "compare/cli/terminal.hpp"
#include "compare/commands/commands.hpp"
#include "compare/commands/named_files.hpp"
#include "compare/commands/tracing.hpp"
#include "compare/measure/searcher.hpp"
#include "compare/measure/teamwork.hpp"
#include "compare/measure/worker.hpp"
#include "workloads/io/publishing.hpp"

namespace crosslane::tool {
namespace {

void leave(std::string_view message, int code) {
  const std::string_view after_echo = code == exit_interrupted ? "\n" : "";
  for (const std::string_view part : {after_echo, std::string_view(program().name), message}) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, part.data(), part.size());
  }
  _exit(code);
}

// There is nothing to tidy up: an unfinished output has no name, and a child ends with its parent.
void handle_signals() {
  // Its first use allocates, which a handler must not.
  static_cast<void>(program());
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGINT, [](int) { leave(": interrupted\n", exit_interrupted); });
  static const std::string& crashed = *new std::string(
      ": a driver or a kernel crashed; --backend check may show why" + ulimit_as_suspect() + "\n");
  for (const int crash : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) {
    struct sigaction present{};
    sigaction(crash, nullptr, &present);
    // A sanitizer's handler says more than this one.
    if (present.sa_handler != SIG_DFL) continue;
    std::signal(crash, [](int) { leave(crashed, exit_device_failed); });
  }
}

/// PoCL lets `bad_alloc` pass through its locks, and then hangs.
void leave_when_ulimit_is_met() {
  if (describe_memory_ulimit().empty()) return;
  static const std::string& exhausted = *new std::string(": " + describe_exhausted_memory() + "\n");
  std::set_new_handler([] { leave(exhausted, exit_device_failed); });
}

int dispatch(const Settings& settings, std::span<const workloads::Workload> catalogue) {
  switch (settings.command) {
    case Command::devices: return show_devices(settings);
    case Command::list: return list_workloads(settings);
    case Command::run: leave_when_ulimit_is_met(); return with_trace(settings, run_workload);
    case Command::survey:
    case Command::compare:
      return settings.program_words.empty() ? with_trace(settings, compare_devices)
                                            : compare_devices(settings);
    case Command::tune: return tune_workloads(settings);
    case Command::emit: return emit_kernels(settings);
    case Command::diff: return diff_comparisons(settings, catalogue);
    case Command::report: return write_report(settings, catalogue);
    case Command::cache: return manage_cache(settings);
    case Command::help: break;
  }
  print_out(settings.help);
  return exit_right;
}

/// Only a command that succeeds replaces files.
int run_command(const Settings& settings, std::span<const workloads::Workload> catalogue) {
  require_separate_files(settings);
  io::HeldOutputs outputs;
  const auto keep_older = [&] {
    try {
      std::ranges::for_each(outputs.keep_older(), say);
    } catch (const UsageError& error) {
      say(error.what());
    }
  };
  int code = exit_right;
  try {
    code = dispatch(settings, catalogue);
  } catch (const std::exception&) {
    keep_older();
    throw;
  }
  code == exit_right ? outputs.replace_older() : keep_older();
  return code;
}

}  // namespace

int run_tool(const std::vector<std::string>& arguments,
             std::span<const workloads::Workload> catalogue) {
  program().workloads = catalogue;
  try {
    if (is_worker_call(arguments)) return serve_as_worker(arguments, catalogue);
    if (is_searcher_call(arguments)) return serve_as_searcher(arguments, catalogue);
    handle_signals();
    if (!arguments.empty() && arguments[0] == completion_flag) {
      print_out(completions(std::span(arguments).subspan(1), catalogue));
      return exit_right;
    }
    set_warning_handler(warn);
    if (!arguments.empty() && arguments[0] == rehearsal_flag)
      return rehearse(parse_command_line({arguments.begin() + 1, arguments.end()}, catalogue));
    return run_command(parse_command_line(arguments, catalogue), catalogue);
  } catch (const std::exception& error) {
    return fail_with(error);
  }
}

}  // namespace crosslane::tool
