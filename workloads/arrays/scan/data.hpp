#pragma once

#include <span>

namespace crosslane::workloads::scan {

/// One step as plain data.
template <class T>
struct Data {
  bool exclusive = false;
  std::span<const T> x;
  std::span<T> sums;
};

}  // namespace crosslane::workloads::scan
