#pragma once

#include "core/runtime/backend.hpp"
#include "core/support/fork_mark.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace crosslane::runtime {

/// Keeps the memory of a device's dropped buffers for later ones. A driver takes long to allocate,
/// and waits for the device before it frees.
class MemoryPool {
 public:
  struct Block {
    std::unique_ptr<backend::Memory> memory;
    backend::Place place;
    std::int64_t bytes = 0;
  };

  MemoryPool(backend::Device& device, bool has_driver);
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool();

  /// A kept block of `bytes` or a little more. Work on its last buffer may still be under way.
  std::optional<Block> reuse(std::int64_t bytes);
  Block allocate(std::int64_t bytes);

  /// These two take what `reuse` and `allocate` gave.
  void keep(Block block);
  void free(Block block) { used_bytes_ -= block.bytes; }

  /// Whether it keeps more than other users of the device should go without.
  [[nodiscard]] bool is_overfull() const { return is_overfull_.load(std::memory_order_relaxed); }
  void release();

  /// Calls `allocate`, and if memory is short, once more when all pools have given theirs back.
  static auto making_room(const auto& allocate) {
    try {
      return allocate();
    } catch (const OutOfMemoryError&) {
      release_all();
      return allocate();
    }
  }

 private:
  static void release_all();

  backend::Device& device_;
  bool has_driver_;
  support::ForkMark process_;
  std::mutex mutex_;
  std::multimap<std::int64_t, Block> kept_;
  std::int64_t kept_bytes_ = 0;
  std::atomic<std::int64_t> used_bytes_ = 0;
  std::atomic<bool> is_overfull_ = false;
};

}  // namespace crosslane::runtime
