#pragma once

#include "backends/check/schedule.hpp"
#include "core/compiler/ir/evaluate.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::check {

/// Places in the present group, ascending.
using Items = std::vector<std::size_t>;

/// Fills memory at first, so that an unwritten element does not pass for zero.
inline constexpr std::byte unwritten_byte{0xa5};

/// The state of one dispatch: the values and arrays of the group that runs at present. The items
/// of an item kernel run in batches, which count as groups here.
class Frame {
 public:
  Frame(const ir::Function& kernel, const backend::Dispatch& launch, int width,
        Schedule schedule = Schedule::ascending);

  [[nodiscard]] std::uint64_t group_count() const;

  /// Sets up the group that has this turn, and returns its items.
  Items enter_group(std::uint64_t turn);

  /// Calls `visit` with each of the items, in the order of the schedule.
  template <class Visit>
  void in_turns(const Items& items, Visit visit) const {
    if (schedule_ == Schedule::ascending) {
      for (const std::size_t item : items) visit(item);
      return;
    }
    const Turns turns(schedule_, items.size());
    for (std::size_t turn = 0; turn < items.size(); ++turn) visit(items[turns[turn]]);
  }

  ir::Bits& value(ir::Id id, std::size_t item) { return values_[id * size + item]; }
  [[nodiscard]] ir::Bits value(ir::Id id, std::size_t item) const {
    return values_[id * size + item];
  }

  [[nodiscard]] ir::Bits amount(const ir::Amount& amount) const {
    return amount.slot ? dispatch.scalars[*amount.slot] : static_cast<ir::Bits>(amount.fixed);
  }

  /// The linear index, in scalars of the accessed type.
  [[nodiscard]] ir::Bits index(const ir::Statement& access, std::size_t item) const {
    const auto offset = static_cast<ir::Bits>(access.offset);
    if (access.axes == 0) return value(access.operands[0], item) + offset;
    const ir::Memory& memory = function.memories[access.target];
    ir::Bits element = 0;
    for (std::size_t axis = 0; axis < access.axes; ++axis)
      element += value(access.operands[axis], item) * amount(memory.axes[axis].stride);
    return element * (memory.element_bytes / ir::size_of(function.accessed_type(access))) + offset;
  }

  /// A memory as an item sees it.
  [[nodiscard]] std::span<std::byte> bytes(std::uint32_t memory, std::size_t item) const {
    const Bytes& all = memories_[memory];
    return {all.first + item * all.item_stride, all.count};
  }

  /// A number that no other item of the dispatch has, and that is greater in a later group.
  [[nodiscard]] std::uint64_t serial(std::size_t item) const { return turn_ * size + item; }

  /// Such as "item 3 of group (1, 0, 0)".
  [[nodiscard]] std::string name_item(std::uint64_t serial) const;

  /// Such as "buffer argument 2".
  [[nodiscard]] std::string name_memory(const ir::Statement& access) const;

  /// Such as "f32 number 7 of buffer argument 2".
  [[nodiscard]] std::string name_element(const ir::Statement& access, ir::Bits index) const;

  const ir::Function& function;
  const backend::Dispatch& dispatch;
  const std::size_t subgroup_width;
  /// The items in a group.
  const std::size_t size;

 private:
  using Position = std::array<std::int64_t, 3>;

  struct Bytes {
    std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t item_stride = 0;
  };

  [[nodiscard]] std::int64_t groups_in_row() const;
  /// The place in the dispatch of the group that has this turn, or that of a batch's first item.
  [[nodiscard]] Position place_of(std::uint64_t turn) const;
  [[nodiscard]] ir::Bits leaf_value(const ir::ValueInfo& leaf, const Position& place,
                                    std::size_t item) const;

  Schedule schedule_;
  Turns group_turns_;
  std::uint64_t turn_ = 0;
  std::vector<ir::Bits> values_;
  std::vector<std::vector<std::byte>> arrays_;
  std::vector<Bytes> memories_;
};

/// Such as "reads" or "atomically writes".
std::string_view verb_for(const ir::Statement& access);

/// Throws `FindingError`.
[[noreturn]] void report(ir::Location where, std::string_view finding);

}  // namespace crosslane::check
