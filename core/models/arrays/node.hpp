#pragma once

#include "core/models/workspace.hpp"

#include <crosslane/models/detail/array_graph.hpp>

namespace crosslane::models {

/// An array's elements on the device, on the host, or on both. Each side is copied when it is
/// needed and stale. Where the host can reach the device's memory, the two are one.
class Elements {
 public:
  Elements() = default;
  /// Unwritten, and in no memory yet.
  Elements(std::shared_ptr<detail::Workspace> workspace, const Shape& shape,
           std::size_t element_bytes);
  /// Memory of the program's, which is never written.
  Elements(std::shared_ptr<detail::Workspace> workspace, detail::RawView borrowed);

  /// Without its storage.
  [[nodiscard]] const detail::RawView& layout() const { return layout_; }
  /// False if the program has a view of the memory.
  [[nodiscard]] bool is_exclusive() const;
  [[nodiscard]] bool is_on_host() const { return host_is_fresh_; }

  detail::RawView on_device();
  std::span<std::byte> on_host();

  /// The caller is going to write this side, so the other is stale and this one needs no copy.
  detail::RawView overwrite_on_device();
  std::span<std::byte> overwrite_on_host();

  /// Whatever it holds.
  detail::RawView device_memory();

 private:
  std::span<std::byte> host_memory();
  [[nodiscard]] bool is_unified() const;

  std::shared_ptr<detail::Workspace> workspace_;
  detail::RawView layout_;
  std::shared_ptr<detail::Storage> borrowed_;
  std::shared_ptr<detail::Storage> owned_;
  std::unique_ptr<std::byte[]> host_;
  bool device_is_fresh_ = false, host_is_fresh_ = false;
};

/// What computing an expression takes of one kernel, at most.
struct Bulk {
  int steps = 0;
  int buffers = 0;
  /// Of 8 bytes, for arguments.
  int words = 0;

  /// A device may take as few as 128 words, and the launch and its results take some.
  [[nodiscard]] bool fits_kernel() const { return steps <= 512 && buffers <= 24 && words <= 100; }
  Bulk& operator+=(const Bulk& more) {
    return *this = {steps + more.steps, buffers + more.buffers, words + more.words};
  }
};

/// The bulk of reading an array of that shape.
Bulk bulk_of_buffer(const Shape& shape);

}  // namespace crosslane::models

namespace crosslane::detail {

struct ArrayNode {
  enum class Kind : std::uint8_t {
    /// Any other kind becomes this one when it is evaluated, and lets its operands go.
    stored,
    number,
    coordinate,
    operation,
    function,
    shift,
    block,
    transpose,
    reduction,
  };

  Kind kind = Kind::stored;
  Type type = Type::f32;
  models::Shape shape{1, 1, 1};
  /// Null for a host number.
  std::shared_ptr<Workspace> workspace;
  Location where;
  std::vector<NodePointer> operands;

  Op op = Op::add;
  ElementFunction function = nullptr;
  std::uint64_t bits = 0;
  /// A shift's distance, or a block's origin.
  models::Shape offset{};
  Border border = Border::clamp;
  /// That of a coordinate or a reduction, or the two of a transposition.
  std::optional<int> axis, other_axis;

  /// Whether element i needs only element i of arrays without gaps, or arrays of one element.
  bool is_flat = true;
  models::Bulk bulk;
  /// Of nodes that are still to be evaluated.
  int depth = 0;
  models::Elements elements;

  [[nodiscard]] std::int64_t size() const { return models::size_of(shape); }
  void become_stored(models::Elements computed);
};

}  // namespace crosslane::detail
