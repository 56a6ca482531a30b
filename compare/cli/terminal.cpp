#include "compare/cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <crosslane/error.hpp>
#include <crosslane/printable.hpp>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <set>

#include "compare/cli/program.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace {

const Stopwatch since_start;
// Never destroyed, since the library may warn after `main`.
std::string& shown_status = *new std::string;

void print_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void replace_status(std::string_view status) {
  if (status == shown_status) return;
  print_error(fmt::format("\r\x1b[K{}", printable(status)));
  shown_status = status;
}

}  // namespace

void print_out(std::string_view text) {
  replace_status("");
  const std::string shown = printable(text);
  if (std::fputs(shown.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return;
  throw UsageError(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
}

bool is_standard_output(const std::string& path) {
  if (path == "-") return true;
  struct stat file{};
  struct stat output{};
  return path != "/dev/null" && stat(path.c_str(), &file) == 0 &&
         fstat(STDOUT_FILENO, &output) == 0 && file.st_dev == output.st_dev &&
         file.st_ino == output.st_ino;
}

void say(std::string_view message) {
  replace_status("");
  print_error(printable(
      fmt::format("{}: {}{}", program().name, message, message.ends_with('\n') ? "" : "\n")));
}

void warn(std::string_view message) {
  static auto& given = *new std::set<std::string>;
  if (given.emplace(message).second) say(message);
}

void flush_warnings(io::Warnings& warnings) {
  for (const std::string& warning : warnings) warn(warning);
  warnings.clear();
}

void show_status(std::string_view status) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  if (on_terminal && since_start.seconds() > 1) replace_status(status);
}

}  // namespace crosslane::tool
