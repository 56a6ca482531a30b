#pragma once

#include <cstdint>
#include <span>

namespace crosslane::workloads::random_numbers {

/// The start of a seed's first stream. T is `std::uint32_t` for plain bits.
template <class T>
struct Data {
  static constexpr std::size_t per_block = 16 / sizeof(T);

  std::uint64_t seed = 0;
  bool is_normal = false;
  /// Whole blocks.
  std::span<T> numbers;
};

}  // namespace crosslane::workloads::random_numbers
