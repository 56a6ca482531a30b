#include "core/support/process.hpp"

#include "core/support/descriptor.hpp"
#include "core/support/environment.hpp"

#include <crosslane/error.hpp>
#include <crosslane/host_memory.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

namespace crosslane::support {
namespace {

std::string read_output(int descriptor) {
  std::string text;
  std::array<char, 4096> block{};
  for (;;) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count > 0) text.append(block.data(), static_cast<std::size_t>(count));
    if (count == 0 || (count < 0 && errno != EINTR)) return text;
  }
}

bool ends_well(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    // A program that ignores SIGCHLD gets no status; a failure then shows as missing output.
    if (errno != EINTR) return errno == ECHILD;
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

/// What a program gets in place of this process's own.
struct Surroundings {
  int input = -1;
  int output = -1;
  std::string temporary_folder;
};

std::vector<std::string> variables_for(const Surroundings& given) {
  std::vector<std::string> variables;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry)
    variables.emplace_back(*entry);
  // Without a PATH, as under `env -i`, GCC does not find its linker.
  if (environment_value("PATH").empty())
    variables.emplace_back("PATH=/usr/local/bin:/usr/bin:/bin");
  if (!given.temporary_folder.empty()) {
    std::erase_if(variables, [](const std::string& one) { return one.starts_with("TMPDIR="); });
    variables.push_back("TMPDIR=" + given.temporary_folder);
  }
  return variables;
}

ProcessResult run_with(std::vector<std::string> arguments, const Surroundings& given) {
  std::vector<std::string> variables = variables_for(given);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {false, std::generic_category().message(errno)};
  const Descriptor printed(ends[0]);
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  if (given.input >= 0) posix_spawn_file_actions_adddup2(&actions, given.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, given.output >= 0 ? given.output : ends[1],
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr,
                                   pointers_to(arguments).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) return {false, std::generic_category().message(failure)};
  std::string output = read_output(printed);
  return {ends_well(child), std::move(output)};
}

/// Chosen before the folder exists, so that its janitor is there first.
std::string unused_folder_name() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  std::random_device random;
  return std::filesystem::absolute(error ? "/tmp" : parent) /
         fmt::format("crosslane-{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace

ProcessResult run_process(std::vector<std::string> arguments) {
  return run_with(std::move(arguments), {});
}

ProcessResult run_filter(std::vector<std::string> arguments, std::string& text) {
  const Descriptor input(memfd_create("crosslane-input", MFD_CLOEXEC));
  const Descriptor output(memfd_create("crosslane-output", MFD_CLOEXEC));
  const auto fail = [] {
    throw DeviceError("cannot pass the kernel to the compiler: " +
                      std::generic_category().message(errno));
  };
  if (input < 0 || output < 0) fail();
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t count = pwrite(input, &text[done], text.size() - done, static_cast<off_t>(done));
    if (count < 0) fail();
    done += count;
  }
  ProcessResult result = run_with(std::move(arguments), {input, output});
  lseek(output, 0, SEEK_SET);
  if (result.succeeded) {
    text = read_output(output);
  } else if (result.output.empty()) {
    result.output = read_output(output);
  }
  return result;
}

void require_compiler_had_resources(std::string_view log) {
  const auto mentions = [&](std::string_view words) { return log.find(words) != log.npos; };
  if (mentions("out of memory") || mentions("memory exhausted") || mentions("bad_alloc") ||
      mentions("Cannot allocate memory") || mentions("failed to map segment") ||
      mentions("Killed signal")) {
    throw OutOfMemoryError("while compiling a kernel, " + describe_exhausted_memory());
  }
  for (const int cause : {EAGAIN, EMFILE, EFBIG}) {
    const std::string words = std::generic_category().message(cause);
    if (!mentions(words)) continue;
    throw DeviceError(fmt::format("the compiler met a limit on processes or files (ulimit -{}): {}",
                                  cause == EAGAIN   ? 'u'
                                  : cause == EMFILE ? 'n'
                                                    : 'f',
                                  words));
  }
}

// If it cannot start, only a process that is killed leaves the folder behind.
TemporaryFolder::Janitor::Janitor(const std::string& folder) {
  // A compiler that is still running may add a file while the first attempt lasts.
  std::vector<std::string> words{
      "sh", "-c",
      R"(trap '' HUP INT TERM; read -r _ || for _ in 1 2 3; do rm -rf "$1" 2>&- && break; done)",
      "crosslane-janitor", folder};
  std::vector<std::string> variables = variables_for({});
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  const Descriptor far_end(ends[1]);
  line_ = ends[0];
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, far_end, STDIN_FILENO);
  // In a session of its own, it is spared what the terminal sends to the program.
  posix_spawnattr_t attributes{};
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  if (posix_spawn(&process_, "/bin/sh", &actions, &attributes, pointers_to(words).data(),
                  pointers_to(variables).data()) != 0) {
    process_ = -1;
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
}

TemporaryFolder::Janitor::~Janitor() {
  if (line_ < 0) return;
  send(line_, "\n", 1, MSG_NOSIGNAL);
  close(line_);
  if (process_ > 0) ends_well(process_);
}

TemporaryFolder::TemporaryFolder() : path_(unused_folder_name()), janitor_(path_) {
  if (mkdir(path_.c_str(), S_IRWXU) == 0) return;
  throw DeviceError(
      fmt::format("cannot make the folder {} for the compiler: {}; set TMPDIR to a writable one",
                  path_, std::generic_category().message(errno)));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::path_of(std::string_view name) const {
  return fmt::format("{}/{}", path_, name);
}

std::string TemporaryFolder::write(std::string_view name, std::string_view contents) const {
  std::string path = path_of(name);
  if (std::ofstream(path, std::ios::binary) << contents << std::flush) return path;
  throw DeviceError(
      fmt::format("cannot write {}; if its disk is full, set TMPDIR to a folder with room", path));
}

ProcessResult TemporaryFolder::run(std::vector<std::string> arguments) const {
  return run_with(std::move(arguments), {.temporary_folder = path_});
}

void TemporaryFolder::require_room() const {
  static_cast<void>(write("room", std::string(std::size_t{1} << 20, ' ')));
}

std::optional<std::string> TemporaryFolder::read(std::string_view name) const {
  std::ostringstream contents;
  if (!(contents << std::ifstream(path_of(name), std::ios::binary).rdbuf())) return {};
  return std::move(contents).str();
}

Compilation run_compiler(std::vector<std::string> command, std::string_view source) {
  constexpr std::size_t most_shown = 4000;
  const TemporaryFolder folder;
  command.insert(command.end(), {folder.write("kernel", source), "-o", folder.path_of("binary")});
  const ProcessResult result = folder.run(std::move(command));
  if (!result.succeeded) {
    require_compiler_had_resources(result.output);
    folder.require_room();
  }
  return {result.succeeded ? folder.read("binary") : std::nullopt,
          result.output.substr(0, most_shown)};
}

}  // namespace crosslane::support
