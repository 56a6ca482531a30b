#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace crosslane::workloads {

/// A fast fingerprint that tells whether two rows saw the same data. It is not cryptographic.
class Hasher {
 public:
  /// As saved comparisons name it. It needs another name when a workload hashes other things.
  static constexpr const char* kind = "xxh3";

  Hasher& add_bytes(std::span<const std::byte> bytes);

  /// The elements of a vector, an array or a span.
  template <class Array>
  Hasher& add_array(const Array& array) {
    return add_bytes(std::as_bytes(std::span(array)));
  }

  /// A number or an enum.
  template <class T>
  Hasher& add(const T& value) {
    return add_bytes(std::as_bytes(std::span(&value, 1)));
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace crosslane::workloads
