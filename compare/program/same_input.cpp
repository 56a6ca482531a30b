#include "compare/program/same_input.hpp"

#include <sys/stat.h>

namespace crosslane::tool::programs {
namespace {

using Piece = std::array<char, 65536>;

}  // namespace

SameInput::SameInput() {
  struct stat status{};
  if (fstat(STDIN_FILENO, &status) != 0 || isatty(STDIN_FILENO) != 0) return;
  if (S_ISREG(status.st_mode)) file_start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
  is_stream_ = file_start_ < 0;
}

OpenFile SameInput::begin_run() {
  if (file_start_ >= 0) {
    lseek(STDIN_FILENO, file_start_, SEEK_SET);
    return OpenFile(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
  }
  Pipe pipe;
  sent_bytes_ = 0;
  to_run_ = {};
  if (is_stream_ && (!has_ended_ || kept_bytes_ > 0)) {
    fcntl(pipe.writing, F_SETFL, O_NONBLOCK);
    to_run_ = std::move(pipe.writing);
  }
  return std::move(pipe.reading);
}

pollfd SameInput::awaited() const {
  if (to_run_ < 0) return {.fd = -1};
  if (sent_bytes_ < kept_bytes_) return {.fd = to_run_, .events = POLLOUT};
  return {.fd = STDIN_FILENO, .events = POLLIN};
}

void SameInput::keep_more() {
  Piece piece;
  const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size());
  if (count <= 0) {
    has_ended_ = count == 0 || (errno != EINTR && errno != EAGAIN);
    return;
  }
  if (!kept_) {
    kept_.reset(std::tmpfile());
    if (kept_) fcntl(fileno(kept_.get()), F_SETFD, FD_CLOEXEC);
  }
  if (!kept_ || std::fwrite(piece.data(), count, 1, kept_.get()) != 1 ||
      std::fflush(kept_.get()) != 0) {
    fail_to("keep the standard input for the next run");
  }
  kept_bytes_ += count;
}

void SameInput::advance() {
  if (sent_bytes_ == kept_bytes_) {
    keep_more();
  } else {
    Piece piece;
    const ssize_t count = pread(fileno(kept_.get()), piece.data(), piece.size(), sent_bytes_);
    if (count <= 0) fail_to("read the standard input again");
    const ssize_t sent = write(to_run_, piece.data(), count);
    if (sent > 0) sent_bytes_ += sent;
    if (sent < 0 && errno == EPIPE) to_run_ = {};
  }
  if (has_ended_ && sent_bytes_ == kept_bytes_) to_run_ = {};
}

}  // namespace crosslane::tool::programs
