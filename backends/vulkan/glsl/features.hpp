#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace crosslane::vulkan {

/// Only NVIDIA's own driver and Mesa's CPU device are known well enough to be spared any guard.
enum class Driver : std::uint8_t { other, nvidia, llvmpipe };

/// What shaders depend on besides a device's traits. The defaults suit a desktop GPU of any make.
struct Features {
  struct Floats {
    bool atomic_add = false;
    /// The execution modes that the device accepts.
    bool keeps_specials = true;
    bool keeps_denormals = false;
    bool rounds_to_even = false;
  };

  bool stores_8_bits = true;
  bool stores_16_bits = true;
  /// For `float` and for `double`.
  std::array<Floats, 2> floats{};
  int push_constant_bytes = 128;
  Driver driver = Driver::other;
};

/// What GLSL's `fma` does, from best to worst.
enum class Fma : std::uint8_t { right, flushes, rounds_twice };

/// What a trial shows of a device's `float` or `double`.
struct Arithmetic {
  /// Completes "it does not"; empty if sums and products are those of IEEE 754.
  std::string_view lack;
  Fma fma = Fma::right;
};

/// The `fma` of `float` and of `double`.
using Fmas = std::array<Fma, 2>;

}  // namespace crosslane::vulkan
