#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crosslane::support {

struct ProcessResult {
  bool succeeded = false;
  /// Standard output and standard error, or why it did not start.
  std::string output;
};

/// Runs a program, found through PATH, without a shell, and waits for it.
ProcessResult run_process(std::vector<std::string> arguments);

/// Runs a program from `text` on its standard input to its standard output, which replaces `text`
/// if all goes well. A failure that is silent on standard error is told by that output. No file
/// with a name is made.
ProcessResult run_filter(std::vector<std::string> arguments, std::string& text);

/// Throws `DeviceError` if a compiler that printed `log` failed for lack of memory or of processes.
void require_compiler_had_resources(std::string_view log);

/// A private folder for a compiler's files, which go with it, or with the process however that
/// ends. Failures are `DeviceError`s.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] std::string path_of(std::string_view name) const;
  /// Returns the file's path.
  [[nodiscard]] std::string write(std::string_view name, std::string_view contents) const;
  /// Like `run_process`, with this folder as the program's TMPDIR.
  [[nodiscard]] ProcessResult run(std::vector<std::string> arguments) const;
  /// Throws if the disk is nearly full, which tells why a compiler failed.
  void require_room() const;
  /// Nothing if the file is missing or empty.
  [[nodiscard]] std::optional<std::string> read(std::string_view name) const;

 private:
  /// A process that removes a folder if this one ends first. A library has no business handling
  /// signals, and no handler sees SIGKILL.
  class Janitor {
   public:
    explicit Janitor(const std::string& folder);
    Janitor(const Janitor&) = delete;
    Janitor& operator=(const Janitor&) = delete;
    ~Janitor();

   private:
    pid_t process_ = -1;
    int line_ = -1;
  };

  std::string path_;
  Janitor janitor_;
};

struct Compilation {
  /// Nothing if the compiler failed.
  std::optional<std::string> binary;
  /// The start of what it printed.
  std::string log;
};

/// Runs `command`, followed by "SOURCE -o OUTPUT" with files of a temporary folder.
Compilation run_compiler(std::vector<std::string> command, std::string_view source);

}  // namespace crosslane::support
