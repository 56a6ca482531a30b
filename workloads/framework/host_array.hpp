#pragma once

#include <crosslane/ranks.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

namespace crosslane::workloads {

/// Throws `OutOfMemoryError` unless this process may take `bytes` more, and the machine can spare
/// them for each of its ranks. Alone, each would find room, and the kernel would kill one later.
void require_host_memory(const Ranks& ranks, double bytes);

/// Zeroed memory that starts on a page. Throws `OutOfMemoryError` if the machine cannot spare it.
[[nodiscard]] std::shared_ptr<void> allocate_pages(std::size_t count, std::size_t element_bytes);

/// A problem's large array. Unlike a vector it is aligned for any device to borrow, is cleared by
/// all cores, and is refused rather than left to the kernel's out-of-memory killer.
template <class T>
class HostArray {
 public:
  HostArray() = default;
  explicit HostArray(std::size_t count) : memory_(allocate_pages(count, sizeof(T))), size_(count) {}
  explicit HostArray(std::span<const T> values) : HostArray(values.size()) {
    std::ranges::copy(values, data());
  }
  HostArray(HostArray&&) noexcept = default;
  HostArray& operator=(HostArray&&) noexcept = default;

  [[nodiscard]] std::size_t size() const { return memory_ ? size_ : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] T* end() { return data() + size(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace crosslane::workloads
