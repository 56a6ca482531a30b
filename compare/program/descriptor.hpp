#pragma once

#include <fcntl.h>
#include <unistd.h>
#include <crosslane/error.hpp>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

namespace crosslane::tool::programs {

/// Throws `DeviceError` with the cause that `errno` gives.
[[noreturn]] inline void fail_to(const std::string& action) {
  throw DeviceError("cannot " + action + ": " + std::strerror(errno));
}

/// Owns a file descriptor, or holds -1.
class OpenFile {
 public:
  OpenFile() = default;
  explicit OpenFile(int number) : number_(number) {}
  OpenFile(OpenFile&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  OpenFile& operator=(OpenFile&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~OpenFile() {
    if (number_ >= 0) close(number_);
  }

  operator int() const { return number_; }

 private:
  int number_ = -1;
};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
    reading = OpenFile(ends[0]);
    writing = OpenFile(ends[1]);
  }

  OpenFile reading, writing;
};

}  // namespace crosslane::tool::programs
