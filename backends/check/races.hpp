#pragma once

#include "backends/check/ordering.hpp"

namespace crosslane::check {

/// Remembers who touched the elements of one memory, and reports accesses that race with those.
class RaceFinder {
 public:
  RaceFinder(const Frame& frame, const Ordering& ordering, std::uint32_t memory);

  /// Takes in an access, at `time`, to the scalar that starts at byte `offset`.
  void touch(const ir::Statement& access, std::size_t item, std::size_t offset, Time time);

 private:
  /// `Count` touches for each scalar, in pages that are made when first written.
  template <std::size_t Count>
  class History {
   public:
    std::span<const Touch> find(std::size_t scalar) const;
    std::span<Touch> at(std::size_t scalar);

   private:
    static constexpr std::size_t page_scalars = 256;
    std::vector<std::vector<Touch>> pages_;
  };

  [[nodiscard]] bool is_present(const Touch& touch) const;
  [[nodiscard]] bool are_atomic_together(const Touch& earlier, const ir::Statement& access) const;
  void require_order(std::span<const Touch> touches, const ir::Statement& access,
                     std::size_t item) const;
  void remember(std::span<Touch> touches, const Touch& touch, std::size_t item) const;

  const Frame& frame_;
  const Ordering& ordering_;
  bool is_shared_;
  /// The logarithm of the bytes of the smallest scalar in the memory.
  int scalar_shift_ = 3;
  History<1> writes_;
  /// Of two unordered touches, one is by another item than the next to write.
  History<2> reads_, atomic_writes_;
};

}  // namespace crosslane::check
