#pragma once

#include <crosslane/buffer.hpp>

#include <ranges>

namespace crosslane::compare {

/// Elements on the host, row after row. Like a span it only refers to them, and is captured by
/// value. They live as long as the functions that `Setup` was given.
template <Storable T>
class Array {
 public:
  Array() = default;
  Array(T* data, Extent extent) : data_(data), extent_(extent) {}

  [[nodiscard]] Extent extent() const { return extent_; }
  [[nodiscard]] std::int64_t width() const { return extent_.x; }
  [[nodiscard]] std::int64_t height() const { return extent_.y; }
  [[nodiscard]] std::int64_t depth() const { return extent_.z; }
  [[nodiscard]] std::int64_t size() const { return width() * height() * depth(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size(); }
  T& operator[](std::int64_t index) const { return data_[index]; }
  T& operator()(std::int64_t x, std::int64_t y, std::int64_t z = 0) const {
    return data_[(z * height() + y) * width() + x];
  }

 private:
  T* data_ = nullptr;
  Extent extent_{0};
};

}  // namespace crosslane::compare

template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<crosslane::compare::Array<T>> = true;
