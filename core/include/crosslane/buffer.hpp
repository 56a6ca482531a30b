#pragma once

#include <crosslane/struct.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace crosslane {

/// The size of a launch or a view, in up to three dimensions; x varies fastest.
struct Extent {
  template <Integer X, Integer Y = int, Integer Z = int>
  constexpr Extent(X width, Y height = 1, Z depth = 1)
      : x(static_cast<std::int64_t>(width)),
        y(static_cast<std::int64_t>(height)),
        z(static_cast<std::int64_t>(depth)) {}

  std::int64_t x, y, z;
};

namespace detail {

struct Storage;

/// A view without its element type. Offsets, extents and pitches count elements.
struct RawView {
  std::shared_ptr<Storage> storage;
  std::size_t element_bytes = 1;
  std::int64_t offset = 0;
  std::array<std::int64_t, 3> extents{0, 1, 1};
  std::array<std::int64_t, 2> pitches{0, 0};
  /// Other arrays may share these elements, or hold a copy of them on the host.
  bool lent_by_array = false;

  [[nodiscard]] std::int64_t size() const { return extents[0] * extents[1] * extents[2]; }
  [[nodiscard]] RawView block(Extent origin, Extent extent) const;
  [[nodiscard]] RawView reshaped(Extent extent, std::int64_t row_pitch,
                                 std::int64_t plane_pitch) const;
  void read(std::span<std::byte> host) const;
  void write(std::span<const std::byte> host) const;
  /// `element` has the bytes of one, which is aligned to `alignment`.
  void fill(const void* element, std::size_t alignment) const;
};

}  // namespace detail

/// Elements in device memory: a whole buffer or a part of one, in 1 to 3 dimensions. Copies refer
/// to the same memory, which lives as long as any view of it or any work that uses it.
template <Storable T, int Dimensions = 1>
class View {
  static_assert(!std::is_same_v<T, bool>, "Keep truth values in a buffer of std::uint8_t.");
  static_assert(Dimensions >= 1 && Dimensions <= 3, "Views have 1 to 3 dimensions.");

 public:
  /// No elements, on no device.
  View() { raw_.element_bytes = sizeof(T); }
  explicit View(detail::RawView raw) : raw_(std::move(raw)) {}

  /// The number of elements, without the gaps between rows.
  [[nodiscard]] std::int64_t size() const { return raw_.size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::int64_t width() const { return raw_.extents[0]; }
  [[nodiscard]] std::int64_t height() const { return raw_.extents[1]; }
  [[nodiscard]] std::int64_t depth() const { return raw_.extents[2]; }
  [[nodiscard]] Extent extent() const { return {width(), height(), depth()}; }

  /// `count` elements from `first` on.
  [[nodiscard]] View slice(std::int64_t first, std::int64_t count) const
    requires(Dimensions == 1)
  {
    return View(raw_.block({first, 0, 0}, count));
  }

  /// A rectangle within this one.
  [[nodiscard]] View block(std::int64_t x, std::int64_t y, Extent size) const
    requires(Dimensions == 2)
  {
    return View(raw_.block({x, y, 0}, size));
  }

  /// A box within this one.
  [[nodiscard]] View block(std::int64_t x, std::int64_t y, std::int64_t z, Extent size) const
    requires(Dimensions == 3)
  {
    return View(raw_.block({x, y, z}, size));
  }

  /// The same memory as rows that start `pitch` elements apart (by default, `columns`). Kernels
  /// are fastest where a pitch is a multiple of 16 bytes.
  [[nodiscard]] View<T, 2> as_2d(std::int64_t columns, std::int64_t rows,
                                 std::int64_t pitch = 0) const
    requires(Dimensions == 1)
  {
    return View<T, 2>(raw_.reshaped({columns, rows}, pitch, 0));
  }

  /// The same memory as planes of rows; by default without gaps.
  [[nodiscard]] View<T, 3> as_3d(Extent size, std::int64_t row_pitch = 0,
                                 std::int64_t plane_pitch = 0) const
    requires(Dimensions == 1)
  {
    return View<T, 3>(raw_.reshaped(size, row_pitch, plane_pitch));
  }

  /// Waits for all work on the device, then copies the elements, row after row, to `host`.
  void read(std::span<T> host) const { raw_.read(std::as_writable_bytes(host)); }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> host(static_cast<std::size_t>(size()));
    read(host);
    return host;
  }

  /// Waits for all work on the device, then copies the elements, row after row, from `host`.
  void write(std::span<const T> host) const { raw_.write(std::as_bytes(host)); }

  /// Waits for all work on the device, then gives every element the bits of `value`.
  void fill(const T& value) const { raw_.fill(&value, alignof(T)); }

  [[nodiscard]] const detail::RawView& raw() const { return raw_; }

 private:
  detail::RawView raw_;
};

/// What `Device::buffer` returns: a one-dimensional view of a whole allocation.
template <class T>
using Buffer = View<T, 1>;

class Device;

/// Host memory that a device copies to and from at full speed, while the host goes on.
/// Copies refer to the same memory.
template <Storable T>
class Pinned {
 public:
  Pinned() = default;

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return memory_ ? size_ : 0; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  friend class Device;
  Pinned(std::shared_ptr<void> memory, std::size_t size)
      : memory_(std::move(memory)), size_(size) {}

  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace crosslane
