#include "compare/measure/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <crosslane/error.hpp>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/interruption.hpp"
#include "compare/cli/program.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace {

// Above the descriptors that a shell hands out for redirections.
constexpr int message_descriptor = 100;

[[noreturn]] void fail_to_start(int error) {
  throw DeviceError(fmt::format("cannot start a child process: {}", std::strerror(error)));
}

}  // namespace

Child::Child(std::vector<std::string> arguments) {
  // With an inherited "ignore", the child's status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(errno);
  arguments.insert(arguments.begin(), program().name);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], message_descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // Not fork: neither OpenMP nor GPU drivers survive it.
  const int error =
      posix_spawn(&process_, "/proc/self/exe", &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  pipe_ = ends[0];
  if (error != 0) {
    close(pipe_);
    fail_to_start(error);
  }
}

Child::~Child() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  close(pipe_);
}

std::optional<Message> Child::receive(double seconds) {
  const Stopwatch silence;
  for (;;) {
    if (auto message = decode(received_)) return message;
    if (was_interrupted()) return std::nullopt;
    constexpr int patience_ms = 200;
    pollfd readable{.fd = pipe_, .events = POLLIN};
    if (poll(&readable, 1, patience_ms) <= 0) {
      hung_ = silence.seconds() > seconds;
      if (hung_) return std::nullopt;
      continue;
    }
    std::array<char, 4096> piece{};
    const ssize_t count = read(pipe_, piece.data(), piece.size());
    if (count <= 0) return std::nullopt;
    received_.append(piece.data(), count);
  }
}

std::string Child::reap() {
  if (hung_ || was_interrupted()) kill(process_, SIGKILL);
  int status = 0;
  waitpid(std::exchange(process_, -1), &status, 0);
  if (hung_) return "did not finish in time and was stopped";
  if (WIFEXITED(status)) {
    return WEXITSTATUS(status) == 0 ? "" : fmt::format("ended with code {}", WEXITSTATUS(status));
  }
  was_killed_ = WTERMSIG(status) == SIGKILL;
  if (was_killed_) return "was killed, perhaps because memory ran out";
  return fmt::format("crashed ({}){}", strsignal(WTERMSIG(status)), ulimit_as_suspect());
}

void attach_to_parent() {
  if (fcntl(message_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw UsageError(fmt::format("only `{} compare` starts workers", program().name));
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void send_to_parent(const Message& message) {
  const std::string bytes = encode(message);
  for (std::size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = write(message_descriptor, &bytes[sent], bytes.size() - sent);
    if (count >= 0) {
      sent += count;
    } else if (errno != EINTR) {
      _exit(exit_interrupted);
    }
  }
}

void send_warning(std::string_view text) {
  send_to_parent({.kind = Message::Kind::warning, .text = std::string(text)});
}

void send_refusal(const std::exception& error) {
  send_to_parent(
      {.kind = Message::Kind::refusal, .text = describe(error), .exit_code = exit_code_for(error)});
}

}  // namespace crosslane::tool
