#include "compare/measure/cache_flush.hpp"

#include <unistd.h>
#include <crosslane/crosslane.hpp>

#include <algorithm>

namespace crosslane::tool {
namespace {

constexpr std::int64_t mebibyte = std::int64_t{1} << 20;
constexpr std::int64_t word_bytes = sizeof(std::uint64_t);

// The floor is there because virtual machines and drivers understate their caches.
std::int64_t cpu_flush_bytes(std::int64_t cache_bytes) {
  return std::max(2 * cache_bytes, 64 * mebibyte);
}

std::int64_t flush_bytes(const DeviceInfo& info) {
  if (info.simulated) return 0;
  // The fastest GPUs read this in 0.1 ms, which is more than a host needs to queue a step.
  const std::int64_t for_gpu = std::max(4 * info.cache_bytes, 512 * mebibyte);
  const std::int64_t wanted =
      info.kind == DeviceKind::gpu ? for_gpu : cpu_flush_bytes(info.cache_bytes);
  return std::min({wanted, info.memory_bytes / 8, info.max_buffer_bytes});
}

void sweep_item(Out<std::uint64_t> sink, In<std::uint64_t> zeros) {
  const Value<std::uint64_t> word = zeros[item()];
  if_(word != 0U, [&] { sink[0] = word; });
}

}  // namespace

DeviceFlush::DeviceFlush(Device device)
    : device_(std::move(device)),
      sweep_(kernel_name, sweep_item),
      zeros_(device_.buffer<std::uint64_t>(flush_bytes(device_.info()) / word_bytes)),
      sink_(device_.buffer<std::uint64_t>(1)) {
  const Kernel clear{kernel_name, [](Out<std::uint64_t> words) { words[item()] = 0U; }};
  device_.launch(clear, zeros_.size(), zeros_);
  enqueue();
  device_.finish();
}

void DeviceFlush::enqueue() const { device_.launch(sweep_, zeros_.size(), sink_, zeros_); }

std::int64_t DeviceFlush::bytes() const { return zeros_.size() * word_bytes; }

HostFlush::HostFlush() : zeros_(cpu_flush_bytes(sysconf(_SC_LEVEL3_CACHE_SIZE)) / word_bytes) {}

void HostFlush::run() const {
  constexpr std::size_t words_in_a_line = 8;
  const volatile std::uint64_t* words = zeros_.data();
  for (std::size_t i = 0; i < zeros_.size(); i += words_in_a_line) {
    [[maybe_unused]] const std::uint64_t word = words[i];
  }
}

}  // namespace crosslane::tool
