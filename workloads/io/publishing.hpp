#pragma once

// A new file has no name until it is whole, so it vanishes however the process ends.

#include "workloads/io/reading.hpp"

namespace crosslane::io {

/// Throws the UsageError for `error`, a value of errno.
[[noreturn]] void fail_to_write(const std::string& path, int error);

/// The descriptor of a file without a name, in the folder of `target`; or -1, with errno set.
[[nodiscard]] int open_unnamed_beside(const std::string& target);

struct WholeFile {
  /// As the user spelt it, and where its symbolic links lead.
  std::string path;
  std::string target;
  /// From `open_unnamed_beside`.
  int descriptor = -1;
  /// The hidden name that it has for a moment, from where renaming is one step.
  std::string staged;
};

/// Takes over the descriptor, and gives the file its name unless a `HeldOutputs` lives.
void publish(WholeFile file);

/// While it lives, files that are published wait in it, until it is known whether the work as a
/// whole has succeeded. Those that are never released vanish. Of nested ones the innermost counts.
class HeldOutputs {
 public:
  HeldOutputs();
  HeldOutputs(const HeldOutputs&) = delete;
  HeldOutputs& operator=(const HeldOutputs&) = delete;
  ~HeldOutputs();

  /// Releases the files, in place of any older ones.
  void replace_older() { release(true); }

  /// Releases the files, and replaces none: beside an older x.csv comes x.partial.csv, then
  /// x.partial-2.csv. Returns a line on each such file.
  [[nodiscard]] Warnings keep_older() { return release(false); }

  /// Where the file that waits for `path` can be read.
  [[nodiscard]] std::string readable_path(const std::string& path) const;

 private:
  friend void publish(WholeFile file);
  Warnings release(bool replace);

  std::vector<WholeFile> files_;
  HeldOutputs* outer_;
};

}  // namespace crosslane::io
