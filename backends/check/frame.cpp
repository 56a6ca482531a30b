#include "backends/check/frame.hpp"

#include "core/compiler/ir/kernel_error.hpp"
#include "core/runtime/host_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace crosslane::check {
namespace {

/// Items of an item kernel that run together.
constexpr int batch_size = 64;

}  // namespace

Frame::Frame(const ir::Function& kernel, const backend::Dispatch& launch, int width,
             Schedule schedule)
    : function(kernel),
      dispatch(launch),
      subgroup_width(width),
      size(kernel.group ? kernel.group->items() : batch_size),
      schedule_(schedule),
      group_turns_(schedule, group_count()),
      values_(kernel.values.size() * size) {
  for (const ir::Memory& memory : function.memories) {
    const bool is_private = memory.space == ir::Space::per_item;
    const auto count = static_cast<std::size_t>(memory.bytes);
    std::vector<std::byte>& array = arrays_.emplace_back(is_private ? size * count : count);
    std::ranges::copy(std::as_bytes(std::span(memory.contents)), array.begin());
    if (memory.space == ir::Space::global) {
      const backend::BufferArgument& buffer = dispatch.buffers[memory.argument];
      memories_.push_back({runtime::host_address(buffer), static_cast<std::size_t>(buffer.bytes)});
    } else {
      memories_.push_back({array.data(), count, is_private ? count : 0});
    }
  }
}

std::int64_t Frame::groups_in_row() const {
  return function.group ? dispatch.count[0] : (dispatch.count[0] + batch_size - 1) / batch_size;
}

std::uint64_t Frame::group_count() const {
  return groups_in_row() * dispatch.count[1] * dispatch.count[2];
}

Frame::Position Frame::place_of(std::uint64_t turn) const {
  const auto number = static_cast<std::int64_t>(group_turns_[turn]);
  const std::int64_t row = number / groups_in_row();
  return {number % groups_in_row() * (function.group ? 1 : batch_size), row % dispatch.count[1],
          row / dispatch.count[1]};
}

ir::Bits Frame::leaf_value(const ir::ValueInfo& leaf, const Position& place,
                           std::size_t item) const {
  switch (leaf.origin) {
    case ir::Origin::constant: return leaf.payload;
    case ir::Origin::scalar_argument:
      return ir::normalize(leaf.type, dispatch.scalars[leaf.payload]);
    case ir::Origin::local_id: return item;
    case ir::Origin::item:
      return static_cast<ir::Bits>(place[leaf.payload]) + (leaf.payload == 0 ? item : 0);
    default: return static_cast<ir::Bits>(place[leaf.payload]);
  }
}

Items Frame::enter_group(std::uint64_t turn) {
  turn_ = turn;
  const Position place = place_of(turn);
  for (ir::Id id = 0; id < function.values.size(); ++id) {
    const ir::ValueInfo& leaf = function.values[id];
    const bool is_set = turn > 0 && (leaf.origin == ir::Origin::constant ||
                                     leaf.origin == ir::Origin::scalar_argument);
    if (!leaf.is_leaf() || is_set) continue;
    for (std::size_t item = 0; item < size; ++item) value(id, item) = leaf_value(leaf, place, item);
  }
  for (std::size_t memory = 0; memory < arrays_.size(); ++memory) {
    if (function.memories[memory].space != ir::Space::constant)
      std::ranges::fill(arrays_[memory], unwritten_byte);
  }
  const auto left = static_cast<std::size_t>(dispatch.count[0] - place[0]);
  Items items(function.group ? size : std::min(size, left));
  std::iota(items.begin(), items.end(), 0);
  return items;
}

std::string Frame::name_item(std::uint64_t serial) const {
  const auto [x, y, z] = place_of(serial / size);
  const auto item = static_cast<std::int64_t>(serial % size);
  return function.group ? fmt::format("item {} of group ({}, {}, {})", item, x, y, z)
                        : fmt::format("item ({}, {}, {})", x + item, y, z);
}

std::string Frame::name_memory(const ir::Statement& access) const {
  const ir::Memory& memory = function.memories[access.target];
  constexpr std::array spaces{"", "a shared array", "a private array", "a table"};
  return memory.space == ir::Space::global ? fmt::format("buffer argument {}", memory.argument + 1)
                                           : spaces[static_cast<std::size_t>(memory.space)];
}

std::string Frame::name_element(const ir::Statement& access, ir::Bits index) const {
  return fmt::format("{} number {} of {}", ir::name_of(function.accessed_type(access)),
                     static_cast<std::int64_t>(index), name_memory(access));
}

std::string_view verb_for(const ir::Statement& access) {
  if (access.kind != ir::Kind::atomic) return access.kind == ir::Kind::load ? "reads" : "writes";
  return access.atomic == ir::AtomicOp::load ? "atomically reads" : "atomically writes";
}

void report(ir::Location where, std::string_view finding) {
  throw FindingError(ir::explain(where, finding));
}

}  // namespace crosslane::check
