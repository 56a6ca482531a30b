#include "core/runtime/host_device.hpp"

#include "core/support/memory_limits.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace crosslane::runtime {
namespace {

class HostEvent final : public backend::Event {
 public:
  void wait() override {}
  double seconds_since(const Event& earlier) override {
    return std::chrono::duration<double>(time_ - static_cast<const HostEvent&>(earlier).time_)
        .count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

/// Work is done by the time a call returns, so there is never anything to wait for.
class ImmediateQueue : public backend::Queue {
 public:
  std::unique_ptr<backend::Event> record() final { return std::make_unique<HostEvent>(); }
  void wait(backend::Event& /*event*/) final {}
  void finish() final {}
};

class HostQueue final : public ImmediateQueue {
 public:
  void launch(backend::Program& program, const backend::Dispatch& dispatch) override {
    static_cast<const HostProgram&>(program).run(dispatch);
  }

  void copy(const backend::Transfer& transfer) override {
    for (std::int64_t row = 0; row < transfer.rows; ++row) {
      std::byte* to = row_at(transfer.to, row);
      const std::byte* from = row_at(transfer.from, row);
      // Reading a wrapped buffer into its own memory is allowed, and free.
      if (to != from) std::memmove(to, from, static_cast<std::size_t>(transfer.row_bytes));
    }
  }

 private:
  static std::byte* row_at(const backend::Address& address, std::int64_t row) {
    std::byte* first =
        address.memory != nullptr ? host_address({address.memory, address.offset}) : address.host;
    return first + row * address.pitch;
  }
};

class IdleQueue final : public ImmediateQueue {
 public:
  void launch(backend::Program& /*program*/, const backend::Dispatch& /*dispatch*/) override {}

  void copy(const backend::Transfer& transfer) override {
    if (transfer.to.memory != nullptr) return;
    std::memset(transfer.to.host, 0, static_cast<std::size_t>(transfer.rows * transfer.row_bytes));
  }
};

class IdleDevice final : public backend::Device {
 public:
  using Device::Device;

  std::unique_ptr<backend::Memory> allocate(std::int64_t /*bytes*/) override {
    return std::make_unique<backend::Memory>();
  }
  std::shared_ptr<void> allocate_pinned(std::int64_t bytes) override {
    return allocate_host(bytes);
  }
  std::unique_ptr<backend::Queue> new_queue() override { return std::make_unique<IdleQueue>(); }
  std::unique_ptr<backend::Program> load(const ir::Function& /*lowered*/,
                                         const std::string& /*binary*/) override {
    return std::make_unique<backend::Program>();
  }
};

/// What the large allocations hold together. The kernel counts only the pages that were touched,
/// and kills a process whose further pages do not fit.
std::atomic<std::int64_t> promised_bytes = 0;

void require_room_for(std::int64_t bytes) {
  const auto wanted = static_cast<double>(bytes);
  if (const std::string shortage = memory_shortage(wanted, {.with_swap = true}); !shortage.empty())
    throw OutOfMemoryError("the host is out of memory: a buffer " + shortage);
  const std::int64_t promised = promised_bytes;
  if (wanted + static_cast<double>(promised) <= support::usable_memory({.with_swap = true})) return;
  throw OutOfMemoryError(fmt::format("{} bytes were asked for beside {} in other buffers, and {}",
                                     bytes, promised, describe_exhausted_memory()));
}

}  // namespace

std::shared_ptr<void> allocate_host(std::int64_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  const auto size = static_cast<std::size_t>(bytes);
  const bool is_large = size >= 2 * huge_page;
  // From here on, reading the limits costs little beside touching the pages.
  const std::int64_t counted = size >= 16 * huge_page ? bytes : 0;
  if (counted > 0) require_room_for(bytes);
  void* memory = nullptr;
  if (posix_memalign(&memory, is_large ? huge_page : cache_line, size) != 0) {
    throw OutOfMemoryError(
        fmt::format("{} bytes were asked for, and {}", bytes, describe_exhausted_memory()));
  }
  if (is_large) madvise(memory, size, MADV_HUGEPAGE);
  promised_bytes += counted;
  return {memory, [counted](void* start) {
            std::free(start);
            promised_bytes -= counted;
          }};
}

std::byte* host_address(const backend::BufferArgument& buffer) {
  return buffer.memory == nullptr ? nullptr
                                  : static_cast<HostMemory*>(buffer.memory)->data() + buffer.offset;
}

void describe_host_vectors(Traits& traits, int bytes) {
  traits.vector_bytes = bytes;
  // AVX-512 has twice the registers of SSE and AVX.
  traits.vector_registers = bytes >= 64 ? 32 : 16;
}

void describe_host_memory(DeviceInfo& info) {
  info.memory_bytes = info.max_buffer_bytes = static_cast<std::int64_t>(support::usable_memory());
  // The kernel's figure is what one core can use; sysconf gives that of the whole socket.
  for (int level = 0; level < 4; ++level) {
    std::int64_t kibibytes = 0;
    std::ifstream(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", level)) >>
        kibibytes;
    info.cache_bytes = std::max(info.cache_bytes, kibibytes * 1024);
  }
  info.shares_host_memory = true;
}

std::unique_ptr<backend::Memory> HostDevice::allocate(std::int64_t bytes) {
  return std::make_unique<HostMemory>(allocate_host(bytes));
}

std::unique_ptr<backend::Memory> HostDevice::wrap(void* host, std::int64_t /*bytes*/) {
  return std::make_unique<HostMemory>(std::shared_ptr<void>(host, [](void*) {}));
}

std::shared_ptr<void> HostDevice::allocate_pinned(std::int64_t bytes) {
  return allocate_host(bytes);
}

std::unique_ptr<backend::Queue> HostDevice::new_queue() { return std::make_unique<HostQueue>(); }

std::unique_ptr<backend::Device> make_idle_device(backend::Target target) {
  DeviceInfo& info = target.description.info;
  info.shares_host_memory = false;
  info.memory_bytes = info.max_buffer_bytes = INT64_MAX;
  return std::make_unique<IdleDevice>(std::move(target));
}

}  // namespace crosslane::runtime
