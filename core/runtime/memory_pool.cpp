#include "core/runtime/memory_pool.hpp"

#include <pthread.h>

#include <set>

namespace crosslane::runtime {
namespace {

/// Several devices may draw on the memory of one card, or on the host's.
struct AllPools {
  std::mutex mutex;
  std::set<MemoryPool*> pools;
};

AllPools& all_pools() {
  static auto& all = detail::lasting_new<AllPools>();
  return all;
}

const int guarding_forks =
    pthread_atfork([] { all_pools().mutex.lock(); }, [] { all_pools().mutex.unlock(); },
                   [] { all_pools().mutex.unlock(); });

}  // namespace

MemoryPool::MemoryPool(backend::Device& device, bool has_driver)
    : device_(device), has_driver_(has_driver) {
  const std::scoped_lock lock(all_pools().mutex);
  all_pools().pools.insert(this);
}

MemoryPool::~MemoryPool() {
  const std::scoped_lock lock(all_pools().mutex);
  all_pools().pools.erase(this);
}

std::optional<MemoryPool::Block> MemoryPool::reuse(std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto fitting = kept_.lower_bound(bytes);
  if (fitting == kept_.end() || fitting->first - bytes > bytes / 8) return {};
  kept_bytes_ -= fitting->first;
  used_bytes_ += fitting->first;
  return std::move(kept_.extract(fitting).mapped());
}

MemoryPool::Block MemoryPool::allocate(std::int64_t bytes) {
  // OpenCL's drivers, like Linux, grant memory that they find to be missing only when it is used.
  // Each pool keeps about an eighth at most.
  if (bytes > device_.description().info.memory_bytes / 4 * 3 - used_bytes_) release_all();
  if (is_overfull()) release();
  Block block{.memory = making_room([&] { return device_.allocate(bytes); }), .bytes = bytes};
  block.place = block.memory->native().place;
  used_bytes_ += bytes;
  return block;
}

void MemoryPool::keep(Block block) {
  // Vulkan's drivers may grant as few as 4,096 allocations.
  constexpr std::size_t most_blocks = 512;
  const std::int64_t bytes = block.bytes;
  const std::scoped_lock lock(mutex_);
  used_bytes_ -= bytes;
  kept_bytes_ += bytes;
  // Ahead of its equals, since the newest is the likeliest to be in a cache.
  kept_.emplace_hint(kept_.lower_bound(bytes), bytes, std::move(block));
  is_overfull_ =
      kept_.size() > most_blocks || kept_bytes_ > device_.description().info.memory_bytes / 8;
}

void MemoryPool::release() {
  // They go after the lock does, since freeing may wait for the device.
  std::multimap<std::int64_t, Block> freed;
  const std::scoped_lock lock(mutex_);
  freed.swap(kept_);
  kept_bytes_ = 0;
  is_overfull_ = false;
}

void MemoryPool::release_all() {
  const std::scoped_lock lock(all_pools().mutex);
  for (MemoryPool* pool : all_pools().pools) {
    if (!pool->has_driver_ || !pool->process_.is_inherited()) pool->release();
  }
}

}  // namespace crosslane::runtime
