#pragma once

#include "core/compiler/ir/function.hpp"

#include <crosslane/traits.hpp>

#include <compare>

namespace crosslane::passes {

/// Sizes up to this leave room in 32 bits for the sums that indices are made of.
inline constexpr std::int64_t small_limit = std::int64_t{1} << 30;

/// What a launch promises about its arguments. Each variant is compiled apart.
struct Variant {
  /// No extent, and no buffer's count of scalars, exceeds `small_limit`.
  bool small = false;
  /// Every buffer starts at a multiple of 16 bytes, and every pitch is one.
  bool aligned = false;
  /// The buffers are too large for the cache, so what is written need not pass through it.
  bool streaming = false;
  /// An item kernel runs over many rows that are too short to fill a group.
  bool thin = false;

  auto operator<=>(const Variant&) const = default;
};

struct Request {
  Traits traits;
  Variant variant;
  Math math = Math::standard;
  /// For item kernels on devices that run them in groups.
  int item_group_size = 256;
};

/// For a device on which each item is a thread. The result is a group kernel.
ir::Function lower_for_threads(const ir::Function& traced, const Request& request,
                               bool native_float_atomics);

/// For a device on which items are the lanes of vectors.
ir::Function lower_for_lanes(const ir::Function& traced, const Request& request);

}  // namespace crosslane::passes
