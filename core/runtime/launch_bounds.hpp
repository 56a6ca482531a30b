#pragma once

#include "core/runtime/backend.hpp"
#include "core/runtime/bounds_probes.hpp"

#include <atomic>

namespace crosslane::runtime {

/// Refuses a launch in which an item at one of its corners is certain to leave a buffer or an
/// array, or to break the rules of a counted loop. An index that is affine in the item has its
/// extremes there.
class LaunchBounds {
 public:
  LaunchBounds(const ir::Function& traced, std::size_t buffer_count);

  struct Arguments {
    /// By slot, as a dispatch takes them.
    std::span<const std::uint64_t> scalars;
    std::span<const backend::BufferArgument> buffers;
    std::span<const detail::RawView* const> views;
    Location where;
  };

  /// Throws `KernelError`. Any thread may call it.
  void require_kept(const Arguments& launch) const;

 private:
  using Position = std::array<std::int64_t, 3>;

  /// Values are numbered as registers here.
  struct Step {
    ir::Op op;
    ir::Type result, operand;
    std::array<ir::Id, 3> operands;
  };

  void probe_corners(const Arguments& launch) const;
  void probe_item(const Arguments& launch, const Position& position,
                  std::span<std::uint64_t> registers) const;
  void evaluate(const Arguments& launch, const Position& position,
                std::span<std::uint64_t> registers) const;
  [[nodiscard]] bool leaves(const Arguments& launch, const BoundsProbe& probe,
                            std::int64_t index) const;
  [[noreturn]] void refuse(const Arguments& launch, const BoundsProbe& probe, std::int64_t index,
                           const Position& position) const;

  ir::Signature kernel_;
  /// The leaves take the first registers, and each step the next.
  std::vector<ir::ValueInfo> leaves_;
  std::vector<Step> steps_;
  std::vector<BoundsProbe> probes_;
  std::vector<LoopProbe> loops_;
  /// The scalars on which the outcome depends, each with a random, odd factor for the hash.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> slots_;
  /// Hashes of those scalars in launches that passed, so that a repeated one costs next to nothing.
  mutable std::array<std::atomic<std::uint64_t>, 256> passed_{};
};

}  // namespace crosslane::runtime
