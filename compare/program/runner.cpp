#include "compare/program/runner.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <crosslane/timeline.hpp>

#include <csignal>

#include "compare/cli/exit_code.hpp"
#include "compare/cli/interruption.hpp"
#include "compare/measure/core_wait.hpp"
#include "compare/program/keeper.hpp"
#include "compare/results/split_list.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool::programs {
namespace {

using observation::Purpose;

/// The end of what a program prints on one stream.
class Tail {
 public:
  Tail() { fcntl(pipe_.reading, F_SETFL, O_NONBLOCK); }

  [[nodiscard]] int inlet() const { return pipe_.writing; }
  [[nodiscard]] pollfd awaited() const { return {.fd = pipe_.reading, .events = POLLIN}; }

  void advance() {
    constexpr std::size_t most_kept = 2000;
    std::array<char, 65536> piece;
    const ssize_t count = read(pipe_.reading, piece.data(), piece.size());
    if (count > 0) text_.append(piece.data(), count);
    if (text_.size() > most_kept) text_.erase(0, text_.size() - most_kept);
  }

  /// The last line, after a colon, and then all of the last few; nothing if there is none.
  [[nodiscard]] std::string last_words() const {
    constexpr std::size_t most_lines = 8;
    constexpr std::size_t longest = 300;
    // A picture or a sound says nothing about a failure.
    if (text_.find('\0') != std::string::npos) return {};
    std::vector<std::string> lines = split_list(text_, '\n');
    std::erase_if(lines,
                  [](const auto& line) { return line.find_first_not_of(" \t\r") == line.npos; });
    if (lines.empty()) return {};
    for (std::string& line : lines) line = line.substr(line.find_first_not_of(" \t\r"), longest);
    std::string words = ": " + lines.back();
    if (lines.size() == 1) return words;
    words += "\nThe last lines that it printed:";
    for (const std::string& line : std::span(lines).last(std::min(lines.size(), most_lines)))
      words += "\n  " + line;
    return words;
  }

 private:
  Pipe pipe_;
  std::string text_;
};

/// Looks at the threads of a run's process while they exist, and ever more rarely.
class Lookout {
 public:
  void look(const observation::Board& board, double seconds) {
    if (board.process == 0 || seconds < next_look_) return;
    next_look_ = 1.5 * seconds;
    if (!wait_) {
      threads_ = fmt::format("/proc/{}/task", board.process.load());
      wait_.emplace(threads_);
    } else if (access(threads_.c_str(), F_OK) == 0) {
      saw_queueing_ = wait_->is_long();
    }
  }

  [[nodiscard]] bool saw_queueing() const { return saw_queueing_; }

 private:
  std::string threads_;
  std::optional<CoreWait> wait_;
  double next_look_ = 0;
  bool saw_queueing_ = false;
};

std::vector<std::string> environment_for(const Logbook& logbook, const std::string& device) {
  std::vector<std::string> entries{fmt::format("{}={}", observation::variable, logbook.path()),
                                   "CROSSLANE_BACKEND=" + device};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (name != observation::variable && name != "CROSSLANE_BACKEND" && name != timeline_variable)
      entries.emplace_back(text);
  }
  return entries;
}

[[noreturn]] void refuse_start(const std::string& name, int error) {
  std::string advice;
  if (error == ENOEXEC) advice = "; a script needs a first line such as #!/bin/sh";
  if (error == ENOENT && access(name.c_str(), F_OK) == 0) {
    advice = name.find('/') == std::string::npos ? "; for the one in this folder, write ./" + name
                                                 : "; its interpreter is missing";
  }
  throw UsageError(fmt::format("cannot run {}: {}{}", name, std::strerror(error), advice));
}

/// Nothing if it ended well.
std::string fault_of(int status) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == 0 ? "" : fmt::format("ended with code {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return "was killed, perhaps because memory ran out";
  return fmt::format("crashed ({}){}", strsignal(WTERMSIG(status)), ulimit_as_suspect());
}

}  // namespace

observation::Request Runner::request_for(Purpose purpose, const std::string& device) const {
  const DeviceOptions& options = settings_.device_options;
  return {.purpose = purpose,
          .device = device,
          .math = settings_.sets_math ? std::optional(options.math) : std::nullopt,
          .threads = options.threads,
          .tunables = options.tunables,
          .use_tuning_file = options.use_tuning_file,
          .target = settings_.target,
          .architecture = settings_.architecture};
}

Outcome Runner::run(const observation::Request& request) {
  if (was_interrupted()) return {.status = Status::failed};
  const bool is_shown = request.purpose == Purpose::emit;
  OpenFile input = input_.begin_run();
  const Logbook logbook(request);
  Tail output;
  Tail errors;
  // To take what it prints would cost a timed run a core.
  const OpenFile nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  const int hidden_output = request.purpose == Purpose::time ? +nowhere : output.inlet();
  Keeper keeper({words_,
                 environment_for(logbook, request.device),
                 {input, is_shown ? STDERR_FILENO : hidden_output,
                  is_shown ? STDERR_FILENO : errors.inlet()}},
                input_.outlet());
  input = {};
  const Stopwatch watch;
  Lookout lookout;
  bool is_late = false;
  while (!is_late && !was_interrupted()) {
    constexpr int patience_ms = 50;
    std::array awaited{pollfd{.fd = keeper.descriptor(), .events = POLLIN}, input_.awaited(),
                       output.awaited(), errors.awaited()};
    poll(awaited.data(), awaited.size(), patience_ms);
    if (awaited[0].revents != 0) break;
    if (awaited[1].revents != 0) input_.advance();
    if (awaited[2].revents != 0) output.advance();
    if (awaited[3].revents != 0) errors.advance();
    if (request.purpose == Purpose::time) lookout.look(logbook.board(), watch.seconds());
    // A compiler may hang too.
    const double grace = logbook.board().open_excuses > 0 ? 300 : 0;
    is_late =
        !is_shown && watch.seconds() - logbook.excused_seconds() > settings_.time_limit + grace;
  }
  const Ending ending = keeper.finish();
  if (was_interrupted()) return {.status = Status::failed};
  if (ending.start_error != 0) refuse_start(words_[0], ending.start_error);
  output.advance();
  errors.advance();

  Outcome outcome{logbook.read()};
  outcome.seconds = ending.seconds;
  outcome.left_processes = ending.left_processes;
  outcome.is_disturbed = lookout.saw_queueing();
  if (WIFEXITED(ending.status)) outcome.exit_code = WEXITSTATUS(ending.status);
  if (is_late) {
    outcome.status = Status::timeout;
    outcome.reason = fmt::format(
        "the program did not end within {} s and was stopped, after {} launch{}; --time-limit "
        "gives it longer",
        settings_.time_limit, outcome.launches(), outcome.launches() == 1 ? "" : "es");
  } else if (const std::string fault = fault_of(ending.status); !fault.empty()) {
    const std::string complaint = errors.last_words();
    outcome.status = Status::failed;
    outcome.reason = "the program " + fault + (complaint.empty() ? output.last_words() : complaint);
  } else if (outcome.launches() == 0) {
    outcome.status = Status::failed;
    outcome.reason =
        "the program launched no kernel through this version of Crosslane" + errors.last_words();
  }
  return outcome;
}

}  // namespace crosslane::tool::programs
