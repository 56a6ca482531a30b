#include "compare/program/keeper.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "compare/results/stopwatch.hpp"

namespace crosslane::tool::programs {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int one : signals) sigaddset(&set, one);
  return set;
}

std::vector<char*> null_ended(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns an `errno`, or 0.
int spawn(pid_t& program, Invocation& invocation) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int k = 0; k < 3; ++k) posix_spawn_file_actions_adddup2(&actions, invocation.streams[k], k);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const sigset_t none = set_of({});
  const sigset_t ignored_by_tool = set_of({SIGPIPE, SIGXFSZ});
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_tool);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  return posix_spawnp(&program, invocation.words[0].c_str(), &actions, &attributes,
                      null_ended(invocation.words).data(),
                      null_ended(invocation.environment).data());
}

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    // "12 (any name) S 11 ..."
    const std::size_t name_end = line.rfind(") ");
    if (name_end == std::string::npos || line.size() < name_end + 4) continue;
    if (std::strtol(&line[name_end + 4], nullptr, 10) == getpid())
      children.push_back(static_cast<pid_t>(std::strtol(line.c_str(), nullptr, 10)));
  }
  return children;
}

bool reap_and_find_more() {
  pid_t ended = 0;
  do {
    ended = waitpid(-1, nullptr, WNOHANG);
  } while (ended > 0);
  return ended == 0;
}

/// Orphans become this process's children, so in the end it meets all its descendants. They are
/// asked first, since some tidy up for others. False if all left within `patience` seconds.
bool end_descendants(double patience) {
  constexpr double seconds_to_tidy = 2;
  constexpr double seconds_to_die = 10;
  const Stopwatch watch;
  std::set<pid_t> asked;
  while (reap_and_find_more() && watch.seconds() < patience + seconds_to_tidy + seconds_to_die) {
    for (const pid_t child : watch.seconds() >= patience ? own_children() : std::vector<pid_t>()) {
      if (asked.insert(child).second) kill(child, SIGTERM);
      if (watch.seconds() > patience + seconds_to_tidy) kill(child, SIGKILL);
    }
    usleep(5000);
  }
  return !asked.empty();
}

/// SIGTERM stops the run.
Ending keep(Invocation& invocation, const sigset_t& awaited) {
  Ending ending;
  pid_t program = 0;
  const Stopwatch watch;
  ending.start_error = spawn(program, invocation);
  if (ending.start_error != 0) return ending;
  while (waitpid(program, &ending.status, WNOHANG) == 0) {
    if (sigwaitinfo(&awaited, nullptr) != SIGTERM) continue;
    kill(-program, SIGTERM);
    end_descendants(0);
    return {.status = SIGTERM};
  }
  ending.seconds = watch.seconds();
  // Some helpers leave as soon as they notice that the program has.
  ending.left_processes = end_descendants(0.25);
  return ending;
}

}  // namespace

Keeper::Keeper(Invocation invocation, int unwanted) {
  // With an inherited "ignore", a child's status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  Pipe pipe;
  const pid_t tool = getpid();
  // The copy only starts the program and waits, so it misses no thread and no driver.
  process_ = fork();
  if (process_ < 0) fail_to("start a child process");
  if (process_ > 0) {
    report_ = std::move(pipe.reading);
    return;
  }
  const sigset_t awaited = set_of({SIGCHLD, SIGTERM});
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (unwanted >= 0) close(unwanted);
  try {
    if (getppid() != tool) _exit(0);
    const Ending ending = keep(invocation, awaited);
    _exit(write(pipe.writing, &ending, sizeof(ending)) > 0 ? 0 : 1);
  } catch (const std::exception&) {
    _exit(1);
  }
}

Keeper::~Keeper() {
  if (process_ > 0) finish();
}

Ending Keeper::finish() {
  kill(process_, SIGTERM);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
  process_ = -1;
  Ending ending;
  if (read(report_, &ending, sizeof(ending)) != sizeof(ending)) ending = {.status = SIGKILL};
  return ending;
}

}  // namespace crosslane::tool::programs
