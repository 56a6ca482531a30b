#include "workloads/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <filesystem>

#include "workloads/io/publishing.hpp"
#include "workloads/io/text/number.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

std::optional<int> descriptor_named_by(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (!path.starts_with("/dev/fd/") && !path.starts_with("/proc/self/fd/")) return std::nullopt;
  return parse_integer<int>(path.substr(path.find("fd/") + 3));
}

struct Destination {
  /// The end of the chain of symbolic links, which need not exist.
  std::filesystem::path path;
  /// Set for /dev/stdout and the like, which must keep their position and append mode.
  std::optional<int> descriptor;
  /// The type and permissions of what is there; zero if nothing is.
  mode_t mode = 0;

  [[nodiscard]] bool is_stream() const { return descriptor || (mode != 0 && !S_ISREG(mode)); }
};

Destination find_destination(const std::string& path) {
  if (path.empty()) throw UsageError("the output file's name is empty");
  constexpr int most_links = 40;
  std::filesystem::path end = path;
  std::error_code no_link;
  for (int links = 0; links < most_links && !no_link; ++links) {
    if (const auto descriptor = descriptor_named_by(end.native())) return {end, descriptor};
    if (const auto link = read_symlink(end, no_link); !no_link) end = end.parent_path() / link;
  }
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 && errno != ENOENT) fail_to_write(path, errno);
  if (S_ISDIR(status.st_mode)) fail_to_write(path, EISDIR);
  // Renaming would replace a file that its owner has protected.
  if (status.st_mode != 0 && access(path.c_str(), W_OK) != 0) fail_to_write(path, errno);
  return {.path = end, .mode = status.st_mode};
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  const Destination destination = find_destination(path_);
  int descriptor = -1;
  if (destination.descriptor) {
    std::fflush(nullptr);
    descriptor = fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (destination.is_stream()) {
    descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  } else {
    target_ = destination.path;
    descriptor = open_unnamed_beside(target_);
  }
  if (descriptor >= 0) stream_.reset(fdopen(descriptor, "w"));
  if (!stream_) fail_to_write(path_, errno);
  if (S_ISREG(destination.mode)) fchmod(descriptor, destination.mode & ACCESSPERMS);
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty()) fwrite_unlocked(bytes.data(), 1, bytes.size(), stream_.get());
  if (ferror_unlocked(stream_.get()) != 0) fail_to_write(path_, errno);
}

void OutputFile::commit() {
  if (std::fflush(stream_.get()) != 0) fail_to_write(path_, errno);
  if (!target_.empty()) {
    const int descriptor = fileno(stream_.get());
    // Network file systems report a full disk only now.
    if (fdatasync(descriptor) != 0 && errno != EINVAL) fail_to_write(path_, errno);
    publish({path_, target_, fcntl(descriptor, F_DUPFD_CLOEXEC, 0)});
  }
  stream_.reset();
}

void check_writable(const std::string& path) {
  // Opening a pipe would wait for its reader, and closing it would end that reader's input.
  if (is_stream(path)) return;
  const OutputFile never_committed(path);
}

bool is_stream(const std::string& path) { return find_destination(path).is_stream(); }

std::string extension_of(std::string_view path) {
  const std::size_t mark = path.find_last_of("./");
  return mark == std::string_view::npos || path[mark] == '/' ? "" : to_lower(path.substr(mark));
}

std::string choose_extension(const std::string& path, const std::vector<std::string_view>& known) {
  std::string extension = extension_of(path);
  if (std::ranges::count(known, extension) > 0) return extension;
  if (is_stream(path)) return std::string(known[0]);
  throw UsageError(
      fmt::format("cannot write {}: the extension chooses the format, and must be one of {}", path,
                  fmt::join(known, " ")));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace crosslane::io
