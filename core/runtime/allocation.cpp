// Where the memory of a buffer comes from and goes to, and what keeps its reuse in order.

#include "core/runtime/state.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::detail {
namespace {

using PoolBlock = runtime::MemoryPool::Block;

/// A queue takes the work on a new buffer after that on the old one by itself, but not another's.
void order_reuse(DeviceState& device) {
  if (!device.is_busy()) return;
  ++device.early_reuses;
  const auto queues = device.all_queues();
  if (queues.size() == 1) return;
  for (const auto& queue : queues) queue->precede(queues);
}

PoolBlock take_block(DeviceState& device, std::int64_t bytes) {
  std::optional<PoolBlock> block = device.pool.reuse(bytes);
  if (!block) return device.pool.allocate(bytes);
  order_reuse(device);
  return std::move(*block);
}

void give_block_back(Storage* dropped, std::int64_t bytes) {
  DeviceState& device = *dropped->device;
  if (device.is_parents()) return;
  const std::unique_ptr<Storage> storage(dropped);
  PoolBlock block{std::move(storage->memory), storage->place, bytes};
  if (!device.pools_memory || storage->was_lent) return device.pool.free(std::move(block));
  device.pool.keep(std::move(block));
  device.give_back_excess();
}

}  // namespace

std::int64_t checked_bytes(std::int64_t count, std::size_t element_bytes, std::int64_t limit,
                           const DeviceInfo& info) {
  if (count < 0) throw UsageError(fmt::format("a buffer cannot have {} elements", count));
  const ir::Int128 bytes = ir::Int128{count} * element_bytes;
  if (bytes > limit - ir::widest_access) {
    throw OutOfMemoryError(
        fmt::format("{} is out of memory: a buffer of {} bytes was asked for, and its limit is {}",
                    info.id, bytes, limit));
  }
  return static_cast<std::int64_t>(bytes);
}

RawView allocate_view(const std::shared_ptr<DeviceState>& device, std::int64_t count,
                      std::size_t element_bytes) {
  const std::int64_t bytes =
      checked_bytes(count, element_bytes, device->info().max_buffer_bytes, device->info());
  device->require_own();
  RawView view{.element_bytes = element_bytes, .extents = {count, 1, 1}};
  if (bytes == 0) {
    view.storage = share_state(Storage{device});
    return view;
  }
  PoolBlock block = take_block(*device, ir::padded_bytes(bytes));
  view.storage = {new Storage{device, std::move(block.memory), block.place},
                  [held = block.bytes](Storage* dropped) { give_block_back(dropped, held); }};
  if (device->observer) device->observer->allocated(*view.storage, bytes);
  return view;
}

bool DeviceState::is_busy() {
  const std::scoped_lock lock(queues_mutex);
  // Without a driver, work is done when its call returns.
  return has_driver && std::ranges::any_of(queues, &GuardedQueue::is_busy);
}

void DeviceState::give_back_excess() {
  if (pool.is_overfull() && !is_busy()) pool.release();
}

void DeviceState::finish_with_reused_memory() {
  if (finished_reuses != early_reuses) finish_all();
}

}  // namespace crosslane::detail
