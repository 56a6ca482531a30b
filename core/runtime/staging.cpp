#include "core/runtime/staging.hpp"

#include "core/runtime/memory_pool.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <system_error>
#include <thread>

namespace crosslane::runtime {
namespace {

/// Large enough to hide the driver's calls, and small enough to stay in a cache.
constexpr std::int64_t piece_bytes = 2 << 20;
constexpr std::int64_t most_stagers = 8;
/// One is filled while the other travels.
constexpr std::int64_t slots_of_a_stager = 2;

struct PinnedRanges {
  std::mutex mutex;
  std::map<const void*, const void*, std::greater<>> ends;
};

PinnedRanges& pinned_ranges() {
  static auto& ranges = detail::lasting_new<PinnedRanges>();
  return ranges;
}

/// False if the host has none to pin, which only costs speed.
bool try_to_pin(std::shared_ptr<void>& memory, backend::Device& device, std::int64_t bytes) {
  try {
    if (!memory) memory = device.allocate_pinned(bytes);
    return true;
  } catch (const OutOfMemoryError&) {
    return false;
  }
}

/// One transfer in pieces, which are whole rows or else parts of the only row.
class StagedCopy {
 public:
  StagedCopy(backend::Queue& queue, const backend::Transfer& whole)
      : queue_(queue),
        whole_(whole),
        is_upload_(whole.from.memory == nullptr),
        step_(whole.rows > 1 ? piece_bytes / whole.row_bytes * whole.row_bytes : piece_bytes) {}

  void run(std::byte* slots) {
    const std::int64_t stagers = std::min<std::int64_t>(
        {most_stagers, bytes() / (2 * piece_bytes), std::thread::hardware_concurrency()});
    {
      std::vector<std::jthread> others;
      try {
        for (std::int64_t k = 1; k < stagers; ++k)
          others.emplace_back([=, this] { work(slots + k * slots_of_a_stager * piece_bytes); });
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer do it all.
      }
      work(slots);
    }
    queue_.finish();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Slot {
    std::byte* pinned = nullptr;
    /// Of the piece, within the host's bytes.
    std::int64_t first = 0, bytes = 0;
    std::unique_ptr<backend::Event> arrival;
  };

  [[nodiscard]] std::int64_t bytes() const { return whole_.row_bytes * whole_.rows; }

  void send(Slot& slot) {
    backend::Transfer piece = whole_;
    backend::Address& host = is_upload_ ? piece.from : piece.to;
    backend::Address& device = is_upload_ ? piece.to : piece.from;
    if (is_upload_) std::memcpy(slot.pinned, host.host + slot.first, slot.bytes);
    host.host = slot.pinned;
    if (whole_.rows > 1) {
      device.offset += slot.first / whole_.row_bytes * device.pitch;
      piece.rows = slot.bytes / whole_.row_bytes;
    } else {
      device.offset += slot.first;
      piece.row_bytes = slot.bytes;
    }
    const std::scoped_lock lock(mutex_);
    queue_.copy(piece);
    slot.arrival = queue_.record();
  }

  void clear(Slot& slot) const {
    if (!slot.arrival) return;
    slot.arrival->wait();
    slot.arrival.reset();
    if (!is_upload_) std::memcpy(whole_.to.host + slot.first, slot.pinned, slot.bytes);
  }

  void work(std::byte* pinned) noexcept {
    try {
      std::array<Slot, slots_of_a_stager> slots{{{pinned}, {pinned + piece_bytes}}};
      for (std::size_t turn = 0;; ++turn) {
        Slot& slot = slots[turn % slots.size()];
        clear(slot);
        slot.first = next_.fetch_add(step_);
        if (slot.first >= bytes()) break;
        slot.bytes = std::min(step_, bytes() - slot.first);
        send(slot);
      }
      for (Slot& slot : slots) clear(slot);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  }

  backend::Queue& queue_;
  const backend::Transfer& whole_;
  bool is_upload_;
  std::int64_t step_;
  std::atomic<std::int64_t> next_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace

std::shared_ptr<void> allocate_known_pinned(backend::Device& device, std::int64_t bytes) {
  std::shared_ptr<void> memory =
      MemoryPool::making_room([&] { return device.allocate_pinned(bytes); });
  // A CPU works in a forked child, which might find the lock taken.
  if (device.description().info.shares_host_memory &&
      device.description().info.kind == DeviceKind::cpu)
    return memory;
  const std::shared_ptr<void> known(memory.get(), [memory](void* start) {
    const std::scoped_lock lock(pinned_ranges().mutex);
    pinned_ranges().ends.erase(start);
  });
  const std::scoped_lock lock(pinned_ranges().mutex);
  pinned_ranges().ends[memory.get()] = static_cast<std::byte*>(memory.get()) + bytes;
  return known;
}

bool is_known_pinned(const void* host) {
  const std::scoped_lock lock(pinned_ranges().mutex);
  const auto below = pinned_ranges().ends.lower_bound(host);
  return below != pinned_ranges().ends.end() && std::less()(host, below->second);
}

void Staging::copy(backend::Queue& queue, const backend::Transfer& transfer) {
  const backend::Address& host = transfer.from.memory == nullptr ? transfer.from : transfer.to;
  const bool suits = host.memory == nullptr &&
                     transfer.row_bytes * transfer.rows >= 4 * piece_bytes &&
                     (transfer.rows == 1 ||
                      (transfer.row_bytes <= piece_bytes && host.pitch == transfer.row_bytes));
  if (!suits || !is_slow(host.host)) return queue.copy(transfer);
  // Earlier work may yet write the host's memory.
  queue.finish();
  const std::scoped_lock lock(pieces_mutex_);
  if (!try_to_pin(pieces_, device_, most_stagers * slots_of_a_stager * piece_bytes))
    return queue.copy(transfer);
  StagedCopy(queue, transfer).run(static_cast<std::byte*>(pieces_.get()));
}

void Staging::read_through(std::span<std::byte> host,
                           const std::function<void(std::span<std::byte>)>& read) {
  constexpr std::int64_t mailbox_bytes = 4096;
  if (host.empty() || std::ssize(host) > mailbox_bytes || !is_slow(host.data())) return read(host);
  // Another thread may be waiting for a queue of its own.
  const std::unique_lock lock(mailbox_mutex_, std::try_to_lock);
  if (!lock || !try_to_pin(mailbox_, device_, mailbox_bytes)) return read(host);
  const std::span mailbox(static_cast<std::byte*>(mailbox_.get()), host.size());
  read(mailbox);
  std::ranges::copy(mailbox, host.begin());
}

}  // namespace crosslane::runtime
