#include "compare/commands/tracing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <crosslane/error.hpp>
#include <crosslane/ranks.hpp>
#include <crosslane/timeline.hpp>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "compare/cli/terminal.hpp"
#include "compare/commands/named_files.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::tool {
namespace {

void check_trace_path(const std::string& path) {
  io::check_writable(path);
  static_cast<void>(io::choose_extension(path, {".json"}));
  if (is_standard_output(path)) {
    throw UsageError("--trace needs a file of its own, not standard output");
  }
}

}  // namespace

int with_trace(const Settings& settings, int (*command)(const Settings&)) {
  const std::string path = trace_path(settings);
  if (path.empty()) return command(settings);
  if (Ranks::world().index() != 0) {
    unsetenv(timeline_variable);
    return command(settings);
  }
  check_trace_path(path);

  // The library writes into a file without a name, which children inherit.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool(std::tmpfile(), std::fclose);
  if (!spool) {
    throw UsageError(fmt::format("--trace needs a temporary file: {}", std::strerror(errno)));
  }
  fcntl(fileno(spool.get()), F_SETFD, 0);
  setenv(timeline_variable, fmt::format("/proc/self/fd/{}", fileno(spool.get())).c_str(), 1);
  if (!start_timeline()) throw UsageError("cannot write " + path);

  const int code = command(settings);
  io::OutputFile file(path);
  std::string piece(std::size_t{1} << 20U, '\0');
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), spool.get())) {
    file.write({piece.data(), count});
  }
  file.commit();
  return code;
}

}  // namespace crosslane::tool
