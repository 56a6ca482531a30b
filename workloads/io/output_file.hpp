#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace crosslane::io {

/// A file that appears whole or not at all: on `commit`, or when a `HeldOutputs` releases it. Until
/// then an older file of that name stays as it was. Symbolic links are followed; devices and pipes
/// are written directly. Every failure is a UsageError that names the path and the cause, if the
/// program ignores SIGPIPE and SIGXFSZ.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  /// Buffered, so small pieces are cheap.
  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;  // What `commit` replaces; empty for devices and pipes.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
};

/// Throws UsageError if an OutputFile could not be made at `path`. Changes nothing.
void check_writable(const std::string& path);

/// Whether `path` is a device, a pipe or a standard stream.
[[nodiscard]] bool is_stream(const std::string& path);

/// The extension in lower case, with its dot; or nothing.
[[nodiscard]] std::string extension_of(std::string_view path);

/// The extension of `path` if it is one of `known`, and the first of those for a stream. Otherwise
/// throws UsageError.
[[nodiscard]] std::string choose_extension(const std::string& path,
                                           const std::vector<std::string_view>& known);

void write_file(const std::string& path, std::string_view bytes);

}  // namespace crosslane::io
