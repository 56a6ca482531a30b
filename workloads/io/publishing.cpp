#include "workloads/io/publishing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <list>
#include <system_error>
#include <utility>

#include <crosslane/error.hpp>

namespace crosslane::io {
namespace {

HeldOutputs* innermost_holder = nullptr;

std::string path_of_descriptor(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

std::filesystem::path folder_around(const std::string& target) {
  return std::filesystem::path(target).replace_filename(".");
}

/// Calls `create` with fresh names beside `target` until one is free. Empty on failure.
template <class Create>
std::string create_beside(const std::string& target, Create create) {
  static std::atomic<unsigned> counter;
  for (;;) {
    std::string name = folder_around(target) / fmt::format(".crosslane-{}-{}", getpid(), counter++);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

/// Returns the name.
std::string create_file_beside(const std::string& target, int& descriptor) {
  return create_beside(target, [&](const char* name) {
    descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, DEFFILEMODE);
    return descriptor >= 0;
  });
}

bool copy_whole_file(int from, int to) {
  struct stat status{};
  if (fstat(from, &status) != 0) return false;
  fchmod(to, status.st_mode & ACCESSPERMS);
  for (off_t done = 0; done < status.st_size;) {
    if (sendfile(to, from, &done, status.st_size - done) <= 0) return false;
  }
  return fdatasync(to) == 0 || errno == EINVAL;
}

/// A whole file under a hidden name beside its target, from where renaming is one step.
class StagedFile {
 public:
  explicit StagedFile(const WholeFile& file) : file_(file) {
    const std::string unnamed = path_of_descriptor(file.descriptor);
    name_ = create_beside(file.target, [&](const char* name) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    if (!name_.empty()) return;
    // A file that has lost its name cannot get one again.
    int copy = -1;
    name_ = create_file_beside(file.target, copy);
    const bool copied = copy >= 0 && copy_whole_file(file.descriptor, copy);
    const int error = errno;
    if (copy >= 0) close(copy);
    if (copied) return;
    unlink(name_.c_str());
    fail_to_write(file.path, error);
  }
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile() {
    if (!name_.empty()) unlink(name_.c_str());
  }

  void move_to(const std::string& target) {
    if (std::rename(name_.c_str(), target.c_str()) != 0) fail_to_write(file_.path, errno);
    name_.clear();
  }

 private:
  const WholeFile& file_;
  std::string name_;
};

/// Puts off, while it lives, the signals that end a program. Blocking them would not do, since
/// another thread would take them.
class Uninterrupted {
 public:
  Uninterrupted() {
    struct sigaction note{};
    note.sa_handler = [](int signal) { put_off = signal; };
    note.sa_flags = SA_RESTART;
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &note, &before_[i]);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() {
    for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &before_[i], nullptr);
    if (const int signal = put_off.exchange(0)) std::raise(signal);
  }

 private:
  static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};
  static inline std::atomic<int> put_off = 0;
  std::array<struct sigaction, signals.size()> before_{};
};

std::string free_name_near(const std::filesystem::path& target) {
  std::filesystem::path name = target;
  std::error_code absent;
  for (int tried = 1; exists(std::filesystem::symlink_status(name, absent)); ++tried) {
    name.replace_filename(fmt::format("{}.partial{}{}", target.stem().string(),
                                      tried == 1 ? "" : fmt::format("-{}", tried),
                                      target.extension().string()));
  }
  return name;
}

}  // namespace

void fail_to_write(const std::string& path, int error) {
  const std::string cause =
      error == ENOENT ? "its folder does not exist" : std::generic_category().message(error);
  throw UsageError(fmt::format("cannot write {}: {}", path, cause));
}

int open_unnamed_beside(const std::string& target) {
  int descriptor = open(folder_around(target).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
  // Network file systems, among others, lack that kind of file.
  if (descriptor < 0) {
    const std::string name = create_file_beside(target, descriptor);
    if (descriptor >= 0) unlink(name.c_str());
  }
  return descriptor;
}

void publish(WholeFile file) {
  if (innermost_holder != nullptr) return innermost_holder->files_.push_back(std::move(file));
  HeldOutputs alone;
  alone.files_.push_back(std::move(file));
  alone.replace_older();
}

HeldOutputs::HeldOutputs() : outer_(std::exchange(innermost_holder, this)) {}

HeldOutputs::~HeldOutputs() {
  drop_files();
  innermost_holder = outer_;
}

void HeldOutputs::drop_files() {
  for (const WholeFile& file : files_) close(file.descriptor);
  files_.clear();
}

void HeldOutputs::replace_older() {
  if (files_.empty()) return;
  const Uninterrupted whole;
  // What may fill the disk is done for all before the first replaces anything.
  std::list<StagedFile> staged(files_.begin(), files_.end());
  for (const WholeFile& file : files_) {
    staged.front().move_to(file.target);
    staged.pop_front();
  }
  drop_files();
}

Warnings HeldOutputs::keep_older() {
  Warnings moved;
  for (const WholeFile& file : files_) {
    const Uninterrupted whole;
    const std::string name = free_name_near(file.target);
    StagedFile(file).move_to(name);
    if (name == file.target) continue;
    moved.push_back(fmt::format("{} stays as it was; the new file is {}", file.path, name));
  }
  drop_files();
  return moved;
}

std::string HeldOutputs::readable_path(const std::string& path) const {
  const auto file = std::ranges::find(files_, path, &WholeFile::path);
  if (file == files_.end()) throw InternalError(path + " was not written");
  return path_of_descriptor(file->descriptor);
}

}  // namespace crosslane::io
