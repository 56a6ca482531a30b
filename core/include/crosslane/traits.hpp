#pragma once

#include <cstdint>

namespace crosslane {

/// How freely a device may evaluate floating-point expressions.
enum class Math : std::uint8_t {
  /// Division and square root as accurate as the device offers; `a * b + c` may be fused.
  standard,
  /// Every function that has a variant in `crosslane::fast` uses it.
  fast,
  /// The same bits on every device; the language reference says what that takes.
  exact,
};

/// What a kernel may know about its device while it is traced.
struct Traits {
  /// Items in a subgroup: a power of two.
  int subgroup_width = 8;
  /// False where subgroup operations go through shared memory and barriers.
  bool native_subgroups = false;
  /// True where shared memory is on the chip; false where it is ordinary, cached memory.
  bool real_shared_memory = false;
  /// Bytes of the vector registers in which the items run; 0 where each item is a thread.
  int vector_bytes = 0;
  /// An item does best to touch this many consecutive bytes; 0 where one element is best.
  int access_bytes = 0;
  /// True where a group may spin until a group that started earlier has written something.
  bool groups_may_wait = false;
  /// Cores or multiprocessors.
  int compute_units = 1;
  int max_group_size = 1024;
  std::int64_t max_shared_bytes = std::int64_t{48} * 1024;
  bool has_double = true;
  bool has_64_bit_atomics = true;
  /// How many registers of `vector_bytes` a kernel can count on; 0 where each item is a thread.
  int vector_registers = 0;
  /// True where an item's own consecutive elements fill a vector, and not neighbouring items.
  bool item_fills_vector = false;
  /// True where a thread may need nearly all of its registers, and the compiler still spills none.
  bool packs_registers = false;
  /// True where one instruction converts between `half` and `float`.
  bool converts_half = false;
  /// The part of `max_shared_bytes` that a group takes from the cache and from other groups.
  std::int64_t extra_shared_bytes = 0;

  /// What a kernel does best to keep to, if it can choose.
  [[nodiscard]] std::int64_t preferred_shared_bytes() const {
    return max_shared_bytes - extra_shared_bytes;
  }
};

/// The traits of the device for which the current kernel is being traced.
const Traits& traits();

/// The math mode in which the current kernel is being traced.
Math math_mode();

}  // namespace crosslane
