#include "core/runtime/trace_file.hpp"

#include "core/support/environment.hpp"
#include "core/support/warning.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <crosslane/printable.hpp>
#include <crosslane/timeline.hpp>

#include <cerrno>
#include <system_error>
#include <utility>

namespace crosslane::runtime {
namespace {

constexpr std::string_view trace_head = R"({"displayTimeUnit":"ns","traceEvents":[)";
constexpr std::string_view trace_tail = "\n]}\n";

// Locks on these bytes say that a process is writing, and that one has the file open.
constexpr off_t writer_byte = 0;
constexpr off_t member_byte = 1;

/// Whether the file is empty or an earlier trace. Anything else may be the program's input.
bool is_ours_to_replace(int descriptor) {
  std::string start(trace_head.size(), '\0');
  return pread(descriptor, start.data(), start.size(), 0) == 0 || start == trace_head;
}

bool write_at(int descriptor, std::string_view bytes, off_t offset) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor, bytes.data(), bytes.size(), offset);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes.remove_prefix(written);
    offset += written;
  }
  return true;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    const bool is_special = c == '\n' || c == '\t' || c == '"' || c == '\\';
    quoted += is_special ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

TraceFile* TraceFile::get() {
  static TraceFile* const file = []() -> TraceFile* {
    const std::string_view path = support::environment_value(timeline_variable);
    if (path.empty()) return nullptr;
    auto* const opened = new TraceFile(std::string(path));
    if (opened->descriptor_ >= 0) return opened;
    delete opened;
    return nullptr;
  }();
  return file;
}

TraceFile::TraceFile(std::string path)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, DEFFILEMODE)) {
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) {
    give_up(std::generic_category().message(errno));
    return;
  }
  if (!S_ISREG(status.st_mode)) {
    give_up("it is not an ordinary file");
    return;
  }
  const std::string name =
      fmt::format(R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})", '\n',
                  getpid(), json_string(program_invocation_short_name));
  lock(writer_byte, F_WRLCK);
  struct flock other{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = member_byte, .l_len = 1};
  const bool is_shared = fcntl(descriptor_, F_OFD_GETLK, &other) == 0 && other.l_type != F_UNLCK;
  lock(member_byte, F_RDLCK);
  if (!is_ours_to_replace(descriptor_)) {
    give_up("the file holds something other than a trace, and stays as it is");
  } else if (is_shared) {
    append(',' + name);
  } else if (ftruncate(descriptor_, 0) != 0 ||
             !write_at(descriptor_, fmt::format("{}{}{}", trace_head, name, trace_tail), 0)) {
    give_up(std::generic_category().message(errno));
  }
  lock(writer_byte, F_UNLCK);
}

// A file system without locks still serves a single process.
void TraceFile::lock(off_t byte, short type) const {
  struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  while (descriptor_ >= 0 && fcntl(descriptor_, F_OFD_SETLKW, &range) != 0 && errno == EINTR) {
  }
}

void TraceFile::give_up(const std::string& cause) {
  if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  support::warn(fmt::format("cannot write the trace to {}: {}", path_, cause));
}

void TraceFile::append(std::string_view events) {
  const std::scoped_lock guard(mutex_);
  if (descriptor_ < 0 || events.empty()) return;
  lock(writer_byte, F_WRLCK);
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  const off_t end = size - std::ssize(trace_tail);
  if (!write_at(descriptor_, std::string(events).append(trace_tail), end)) {
    const int error = errno;
    // What was written before stays readable.
    if (ftruncate(descriptor_, size) == 0) write_at(descriptor_, trace_tail, end);
    give_up(std::generic_category().message(error));
  }
  lock(writer_byte, F_UNLCK);
}

}  // namespace crosslane::runtime

bool crosslane::start_timeline() { return runtime::TraceFile::get() != nullptr; }
