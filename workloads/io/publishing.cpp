#include "workloads/io/publishing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <crosslane/error.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <random>
#include <utility>

namespace crosslane::io {
namespace {

HeldOutputs* innermost_holder = nullptr;

std::string path_of_descriptor(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

std::string hidden_name_beside(std::filesystem::path target) {
  std::random_device random;
  return target.replace_filename(fmt::format(".crosslane-{:08x}{:08x}", random(), random()));
}

void stage(WholeFile& file) {
  const std::string unnamed = path_of_descriptor(file.descriptor);
  file.staged = hidden_name_beside(file.target);
  if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, file.staged.c_str(), AT_SYMLINK_FOLLOW) == 0)
    return;
  // A file that has lost its name cannot get one again.
  std::error_code error;
  if (!std::filesystem::copy_file(unnamed, file.staged, error))
    fail_to_write(file.path, error.value());
  close(std::exchange(file.descriptor, open(file.staged.c_str(), O_RDONLY | O_CLOEXEC)));
  if (fdatasync(file.descriptor) != 0 && errno != EINVAL) fail_to_write(file.path, errno);
}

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
  const auto folder = std::filesystem::path(target).replace_filename(".");
  int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
  if (descriptor >= 0) return descriptor;
  // Network file systems, among others, lack that kind of file.
  const std::string name = hidden_name_beside(target);
  descriptor = open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, DEFFILEMODE);
  if (descriptor >= 0) unlink(name.c_str());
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
  for (const WholeFile& file : files_) {
    close(file.descriptor);
    if (!file.staged.empty()) unlink(file.staged.c_str());
  }
  innermost_holder = outer_;
}

Warnings HeldOutputs::release(bool replace) {
  if (files_.empty()) return {};
  const Uninterrupted whole;
  // It removes the hidden names, before a signal that was put off arrives.
  HeldOutputs leaving;
  leaving.files_.swap(files_);
  // What may fill the disk is done for all before the first replaces anything.
  std::ranges::for_each(leaving.files_, stage);
  Warnings moved;
  for (const WholeFile& file : leaving.files_) {
    const std::string name = replace ? file.target : free_name_near(file.target);
    if (std::rename(file.staged.c_str(), name.c_str()) != 0) fail_to_write(file.path, errno);
    if (name == file.target) continue;
    moved.push_back(fmt::format("{} stays as it was; the new file is {}", file.path, name));
  }
  return moved;
}

std::string HeldOutputs::readable_path(const std::string& path) const {
  const auto file = std::ranges::find(files_, path, &WholeFile::path);
  if (file == files_.end()) throw InternalError(path + " was not written");
  return path_of_descriptor(file->descriptor);
}

}  // namespace crosslane::io
