#pragma once

#include <span>

namespace crosslane::workloads::lu {

/// One step as peers see it: factor a copy of A, and solve A x = b.
template <class T>
struct Data {
  /// Dense, in row-major order.
  std::span<const T> a;
  std::span<const T> b;
  std::span<T> x;
};

}  // namespace crosslane::workloads::lu
