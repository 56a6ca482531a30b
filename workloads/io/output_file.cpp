#include "workloads/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <csignal>
#include <cstdio>
#include <optional>
#include <utility>

#include <crosslane/error.hpp>

#include "workloads/io/publishing.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

/// With its final slash.
std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

std::optional<int> descriptor_named_by(std::string_view path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    const char* const end = path.data() + path.size();
    int descriptor = -1;
    if (std::from_chars(path.data() + folder.size(), end, descriptor).ptr == end) return descriptor;
  }
  return std::nullopt;
}

struct Destination {
  /// The end of the chain of symbolic links, which need not exist.
  std::string path;
  /// Set for /dev/stdout and the like, which must keep their position and append mode.
  std::optional<int> descriptor;
  /// The type and permissions of what is there; zero if nothing is.
  mode_t mode = 0;

  [[nodiscard]] bool is_stream() const { return descriptor || (mode != 0 && !S_ISREG(mode)); }
};

Destination find_destination(const std::string& path) {
  if (path.empty()) throw UsageError("the output file's name is empty");
  constexpr int most_links = 40;
  Destination destination{.path = path};
  for (int links = 0; links < most_links; ++links) {
    destination.descriptor = descriptor_named_by(destination.path);
    if (destination.descriptor) return destination;
    std::string link(PATH_MAX, '\0');
    const ssize_t length = readlink(destination.path.c_str(), link.data(), link.size());
    if (length <= 0) break;
    link.resize(static_cast<std::size_t>(length));
    destination.path = link.starts_with('/') ? link : folder_of(destination.path) + link;
  }
  if (struct stat status{}; stat(path.c_str(), &status) == 0) {
    destination.mode = status.st_mode;
    if (S_ISDIR(status.st_mode)) fail_to_write(path, EISDIR);
    // Renaming would replace a file that its owner has protected.
    if (access(path.c_str(), W_OK) != 0) fail_to_write(path, errno);
  } else if (errno != ENOENT) {
    fail_to_write(path, errno);
  }
  return destination;
}

/// Keeps signals from this thread while it lives.
class SignalBlock {
 public:
  SignalBlock(std::initializer_list<int> signals) {
    sigemptyset(&blocked_);
    for (const int signal : signals) sigaddset(&blocked_, signal);
    pthread_sigmask(SIG_BLOCK, &blocked_, &before_);
  }
  ~SignalBlock() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
  SignalBlock(const SignalBlock&) = delete;
  SignalBlock& operator=(const SignalBlock&) = delete;

  void discard_pending() const {
    const timespec no_wait{};
    sigtimedwait(&blocked_, nullptr, &no_wait);
  }

 private:
  sigset_t blocked_{};
  sigset_t before_{};
};

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  const Destination destination = find_destination(path_);
  if (destination.descriptor) {
    std::fflush(nullptr);
    descriptor_ = fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (destination.is_stream()) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  } else {
    target_ = destination.path;
    descriptor_ = open_unnamed_beside(target_);
  }
  if (descriptor_ < 0) fail_to_write(path_, errno);
  if (S_ISREG(destination.mode)) fchmod(descriptor_, destination.mode & ACCESSPERMS);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t buffer_bytes = std::size_t{1} << 16U;
  if (buffer_.size() + bytes.size() > buffer_bytes) {
    write_through(buffer_);
    buffer_.clear();
  }
  if (bytes.size() > buffer_bytes) {
    write_through(bytes);
  } else {
    buffer_ += bytes;
  }
}

void OutputFile::write_through(std::string_view bytes) {
  // A closed pipe and the file size limit would otherwise end the process without a word.
  const SignalBlock block{SIGPIPE, SIGXFSZ};
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (const int error = errno; error != EINTR) {
      block.discard_pending();
      fail_to_write(path_, error);
    }
  }
}

void OutputFile::commit() {
  write_through(std::exchange(buffer_, {}));
  if (target_.empty()) {
    close(std::exchange(descriptor_, -1));
    return;
  }
  // Network file systems report a full disk only now.
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail_to_write(path_, errno);
  publish({path_, target_, std::exchange(descriptor_, -1)});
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

std::string choose_extension(const std::string& path,
                             std::initializer_list<std::string_view> known) {
  std::string extension = extension_of(path);
  if (std::find(known.begin(), known.end(), extension) != known.end()) return extension;
  if (is_stream(path)) return std::string(*known.begin());
  std::string choices;
  for (const std::string_view choice : known) choices.append(" ").append(choice);
  throw UsageError(fmt::format(
      "cannot write {}: the extension chooses the format, and must be one of{}", path, choices));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace crosslane::io
