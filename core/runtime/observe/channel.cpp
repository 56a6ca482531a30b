#include "core/runtime/observe/channel.hpp"

#include "core/support/environment.hpp"
#include "core/support/hash.hpp"
#include "core/support/warning.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace crosslane::observation {

Channel* Channel::get() {
  static Channel* const channel = []() -> Channel* {
    const std::string path(support::environment_value(variable));
    if (path.empty()) return nullptr;
    std::unique_ptr<Channel> opened(new Channel);
    const std::string fault = opened->connect(path);
    if (fault.empty()) return opened.release();
    if (opened->descriptor_ >= 0) close(opened->descriptor_);
    support::warn(fmt::format("the tool cannot observe this process through {}: {}", path, fault));
    return nullptr;
  }();
  return channel;
}

std::string Channel::connect(const std::string& path) {
  descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOCTTY);
  if (descriptor_ < 0) return std::generic_category().message(errno);
  const auto has = [&](void* data, std::size_t bytes, std::size_t offset) {
    return pread(descriptor_, data, bytes, static_cast<off_t>(offset)) ==
           static_cast<ssize_t>(bytes);
  };
  std::uint64_t format = 0;
  Head head;
  if (!has(&format, sizeof(format), 0) || format != Board::present_format ||
      !has(&head, sizeof(head), sizeof(Board))) {
    return "it is of another version of Crosslane";
  }
  std::string bytes(head.bytes, '\0');
  if (!has(bytes.data(), bytes.size(), sizeof(Board) + sizeof(head))) return "it is cut short";
  request_ = decoded<Request>(std::move(bytes));
  void* const mapped =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (mapped == MAP_FAILED) return std::generic_category().message(errno);
  board_ = static_cast<Board*>(mapped);
  return {};
}

std::size_t Channel::tally_for(Label label) {
  const std::uint64_t hash =
      support::hash_of(fmt::format("{} {} {} {}", label.device.id, label.by_default,
                                   static_cast<int>(label.activity), label.name));
  const std::uint64_t key = std::max<std::uint64_t>(hash, 1);
  auto& tallies = board_->tallies;
  for (std::size_t step = 0; step < tallies.size(); ++step) {
    const std::size_t index = label.tally = (key + step) % tallies.size();
    std::uint64_t found = 0;
    if (tallies[index].key.compare_exchange_strong(found, key)) {
      append(encoded(Head::Kind::label, std::move(label)));
      return index;
    }
    if (found == key) return index;
  }
  throw UsageError(
      fmt::format("the tool cannot observe kernels of more than {} names", tallies.size()));
}

void Channel::append(const std::string& record) {
  const std::int64_t start = board_->end.fetch_add(std::ssize(record));
  for (std::int64_t done = 0; done < std::ssize(record);) {
    const ssize_t count = pwrite(descriptor_, &record[done], record.size() - done, start + done);
    if (count < 0 && errno != EINTR)
      throw DeviceError("cannot report to the tool: " + std::generic_category().message(errno));
    done += std::max<ssize_t>(count, 0);
  }
}

}  // namespace crosslane::observation
