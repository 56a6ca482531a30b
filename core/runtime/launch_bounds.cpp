#include "core/runtime/launch_bounds.hpp"

#include "core/compiler/ir/evaluate.hpp"
#include "core/compiler/ir/kernel_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory_resource>
#include <random>

namespace crosslane::runtime {
namespace {

/// The first position, the last that the launch asks for, and the last of its whole groups.
class EndsAlong {
 public:
  EndsAlong(std::uint64_t extent, std::int64_t covers) {
    const auto last = static_cast<std::int64_t>(extent) - 1;
    for (const std::int64_t next :
         {last, covers == 1 ? last : last / covers * covers + covers - 1}) {
      if (next != positions_[count_ - 1]) positions_[count_++] = next;
    }
  }

  [[nodiscard]] const std::int64_t* begin() const { return positions_.data(); }
  [[nodiscard]] const std::int64_t* end() const { return begin() + count_; }

 private:
  std::array<std::int64_t, 3> positions_{};
  std::size_t count_ = 1;
};

std::string describe_array(const ir::Memory& memory) {
  if (memory.space == ir::Space::constant) return "table";
  return memory.space == ir::Space::shared ? "shared array" : "private array";
}

}  // namespace

LaunchBounds::LaunchBounds(const ir::Function& traced, std::size_t buffer_count) : kernel_(traced) {
  BoundsProbes found = find_bounds_probes(traced, buffer_count);
  const ir::Function& arithmetic = found.arithmetic;
  probes_ = std::move(found.probes);
  std::vector<bool> used = ir::used_values(arithmetic);
  for (const BoundsProbe& probe : probes_) used[probe.index] = used[probe.reached] = true;
  loops_ = std::move(found.loops);
  for (const auto& [rules, bounds, reached, where] : loops_)
    used[reached] = used[bounds[0]] = used[bounds[1]] = used[bounds[2]] = true;

  std::vector<ir::Id> registers(arithmetic.values.size());
  ir::Id next = 0;
  std::mt19937_64 random(1);
  for (ir::Id id = 0; id < used.size(); ++id) {
    const ir::ValueInfo& value = arithmetic.values[id];
    if (!used[id] || !value.is_leaf()) continue;
    registers[id] = next++;
    leaves_.push_back(value);
    if (value.origin == ir::Origin::scalar_argument &&
        kernel_.scalars[value.payload].role == ir::Role::user)
      slots_.emplace_back(value.payload, random() | 1U);
  }
  for (const ir::Statement& statement : arithmetic.body) {
    Step& step = steps_.emplace_back(Step{statement.op, arithmetic.type(statement.results[0]),
                                          arithmetic.type(statement.operands[0])});
    std::ranges::transform(statement.operands, step.operands.begin(),
                           [&](ir::Id operand) { return registers[operand]; });
    registers[statement.results[0]] = next++;
  }
  for (BoundsProbe& probe : probes_) {
    probe.index = registers[probe.index];
    probe.reached = registers[probe.reached];
  }
  for (LoopProbe& loop : loops_) {
    for (ir::Id& bound : loop.bounds) bound = registers[bound];
    loop.reached = registers[loop.reached];
  }
  for (std::uint32_t slot = 0; slot < kernel_.scalars.size(); ++slot) {
    const bool follows_from_extent = slot >= ir::slot::group_count && slot < ir::slot::first_free;
    if (kernel_.scalars[slot].role != ir::Role::user && !follows_from_extent)
      slots_.emplace_back(slot, random() | 1U);
  }
}

void LaunchBounds::require_kept(const Arguments& launch) const {
  if (probes_.empty() && loops_.empty()) return;
  // A sum, since its products do not wait for each other.
  std::uint64_t hash = 0;
  for (const auto& [slot, factor] : slots_) hash += launch.scalars[slot] * factor;
  std::atomic<std::uint64_t>& passed = passed_[hash >> 56U];
  hash |= 1U;
  if (passed.load(std::memory_order_relaxed) == hash) return;
  probe_corners(launch);
  passed.store(hash, std::memory_order_relaxed);
}

void LaunchBounds::probe_corners(const Arguments& launch) const {
  const Position covers = kernel_.group.value_or(ir::GroupShape{}).covers;
  const auto along = [&](std::size_t d) {
    return EndsAlong(launch.scalars[ir::slot::extent + d], covers[d]);
  };
  const std::array ends{along(0), along(1), along(2)};
  std::array<std::byte, 2048> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  std::pmr::vector<std::uint64_t> registers(leaves_.size() + steps_.size(), &memory);
  for (const std::int64_t z : ends[2]) {
    for (const std::int64_t y : ends[1]) {
      for (const std::int64_t x : ends[0]) probe_item(launch, {x, y, z}, registers);
    }
  }
}

void LaunchBounds::probe_item(const Arguments& launch, const Position& position,
                              std::span<std::uint64_t> registers) const {
  evaluate(launch, position, registers);
  for (const auto& [rules, bounds, reached, where] : loops_) {
    if (registers[reached] == 0) continue;
    const std::string fault =
        rules.fault({registers[bounds[0]], registers[bounds[1]], registers[bounds[2]]});
    if (!fault.empty()) throw ir::KernelError(where, fault);
  }
  for (const BoundsProbe& probe : probes_) {
    const auto index = static_cast<std::int64_t>(registers[probe.index]);
    if (registers[probe.reached] != 0 && leaves(launch, probe, index))
      refuse(launch, probe, index, position);
  }
}

void LaunchBounds::evaluate(const Arguments& launch, const Position& position,
                            std::span<std::uint64_t> registers) const {
  const std::array size = kernel_.group.value_or(ir::GroupShape{}).size;
  const std::array covers = kernel_.group.value_or(ir::GroupShape{}).covers;
  std::int64_t local_id = 0;
  if (kernel_.group) {
    for (const std::size_t d : {2, 1, 0})
      local_id = local_id * size[d] + std::min<std::int64_t>(position[d] % covers[d], size[d] - 1);
  }
  const auto value_of = [&](const ir::ValueInfo& leaf) -> std::uint64_t {
    const std::uint64_t at = leaf.payload;
    switch (leaf.origin) {
      case ir::Origin::constant: return leaf.payload;
      case ir::Origin::item: return position[at];
      case ir::Origin::local_id: return local_id;
      case ir::Origin::scalar_argument:
        if (at < ir::slot::group_count || at >= ir::slot::first_group)
          return ir::normalize(leaf.type, launch.scalars[at]);
        return (launch.scalars[at - ir::slot::group_count] - 1) /
                   covers[at - ir::slot::group_count] +
               1;
      default: return position[at] / covers[at];
    }
  };
  auto next = std::ranges::transform(leaves_, registers.begin(), value_of).out;
  for (const auto& [op, result, operand, from] : steps_) {
    *next++ = ir::evaluate(op, result, operand,
                           {registers[from[0]], registers[from[1]], registers[from[2]]});
  }
}

bool LaunchBounds::leaves(const Arguments& launch, const BoundsProbe& probe,
                          std::int64_t index) const {
  const ir::Memory& memory = kernel_.memories[probe.memory];
  const ir::Int128 first = ir::Int128{index} * probe.bytes;
  if (first < 0) return true;
  if (memory.space != ir::Space::global) return first + probe.bytes > memory.bytes;
  const backend::BufferArgument& buffer = launch.buffers[memory.argument];
  return first + probe.bytes > buffer.bytes || buffer.is_gap(static_cast<std::int64_t>(first));
}

void LaunchBounds::refuse(const Arguments& launch, const BoundsProbe& probe, std::int64_t index,
                          const Position& position) const {
  const ir::Memory& memory = kernel_.memories[probe.memory];
  const ir::Int128 byte = ir::Int128{index} * probe.bytes;
  std::string place =
      fmt::format("at byte {} of a {} of {} bytes", byte, describe_array(memory), memory.bytes);
  if (memory.space == ir::Space::global) {
    const detail::RawView& view = *launch.views[memory.argument];
    const auto [width, height, depth] = view.extents;
    const auto size = static_cast<std::int64_t>(view.element_bytes);
    const ir::Int128 element = (byte < 0 ? byte - size + 1 : byte) / size;
    place = view.size() == width
                ? fmt::format("element {} of buffer argument {}, which has {}", element,
                              memory.argument + 1, width)
                : fmt::format("outside buffer argument {}, which has {}x{}{} elements",
                              memory.argument + 1, width, height,
                              depth == 1 ? "" : fmt::format("x{}", depth));
  }
  throw ir::KernelError(
      probe.where, fmt::format("out of bounds: item ({}, {}, {}) of the launch at {} would {} {}",
                               position[0], position[1], position[2], ir::to_string(launch.where),
                               probe.writes ? "write" : "read", place));
}

}  // namespace crosslane::runtime
