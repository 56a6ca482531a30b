#pragma once

#include "core/runtime/host_device.hpp"

namespace crosslane::check {

/// What is known of a byte. Floats are told apart so that results can be compared within rounding.
enum class Mark : std::uint8_t { unwritten, written, f16, bf16, f32, f64 };

/// Host memory with a mark for each byte. It starts unwritten.
class TrackedMemory final : public runtime::HostMemory {
 public:
  explicit TrackedMemory(std::int64_t bytes);

  [[nodiscard]] Mark* marks() { return marks_.data(); }

 private:
  std::vector<Mark> marks_;
};

/// The marks from `offset` on; null for the host's own memory, all of which counts as written.
Mark* marks_at(backend::Memory* memory, std::int64_t offset);

/// A queue that leaves the work to `queue`, and whose copies move the marks with the bytes.
std::unique_ptr<backend::Queue> track_copies(std::unique_ptr<backend::Queue> queue);

}  // namespace crosslane::check
