#include "backends/check/races.hpp"

#include "core/compiler/ir/kernel_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace crosslane::check {

template <std::size_t Count>
std::span<const Touch> RaceFinder::History<Count>::find(std::size_t scalar) const {
  const std::size_t page = scalar / page_scalars;
  if (page >= pages_.size() || pages_[page].empty()) return {};
  return {&pages_[page][scalar % page_scalars * Count], Count};
}

template <std::size_t Count>
std::span<Touch> RaceFinder::History<Count>::at(std::size_t scalar) {
  const std::size_t page = scalar / page_scalars;
  if (page >= pages_.size()) pages_.resize(page + 1);
  if (pages_[page].empty()) pages_[page].resize(page_scalars * Count);
  return {&pages_[page][scalar % page_scalars * Count], Count};
}

RaceFinder::RaceFinder(const Frame& frame, const Ordering& ordering, std::uint32_t memory)
    : frame_(frame),
      ordering_(ordering),
      is_shared_(frame.function.memories[memory].space == ir::Space::shared) {
  ir::for_each_statement(frame.function.body, [&](const ir::Statement& statement) {
    if (!statement.is_access() || statement.target != memory) return;
    const auto bytes = static_cast<unsigned>(ir::size_of(frame.function.accessed_type(statement)));
    scalar_shift_ = std::min(scalar_shift_, std::countr_zero(bytes));
  });
}

// Each group has a shared array of its own.
bool RaceFinder::is_present(const Touch& touch) const {
  return touch.statement != nullptr && (!is_shared_ || ordering_.in_group(touch));
}

bool RaceFinder::are_atomic_together(const Touch& earlier, const ir::Statement& access) const {
  const ir::Statement& other = *earlier.statement;
  if (other.kind != ir::Kind::atomic || access.kind != ir::Kind::atomic) return false;
  return ordering_.in_group(earlier) ||
         (other.scope == Scope::device && access.scope == Scope::device);
}

void RaceFinder::require_order(std::span<const Touch> touches, const ir::Statement& access,
                               std::size_t item) const {
  for (const Touch& earlier : touches) {
    if (!is_present(earlier) || are_atomic_together(earlier, access) ||
        ordering_.precedes(earlier, item)) {
      continue;
    }
    const ir::Statement& other = *earlier.statement;
    const char* cause = ordering_.in_group(earlier) ? "no barrier" : "no release and acquire";
    if (other.kind == ir::Kind::atomic && access.kind == ir::Kind::atomic)
      cause = "no common scope";
    report(access.where, fmt::format("race: {} {} {}, which {} {} at {}, with {} between them",
                                     frame_.name_item(frame_.serial(item)), verb_for(access),
                                     frame_.name_element(access, frame_.index(access, item)),
                                     frame_.name_item(earlier.item), verb_for(other),
                                     ir::to_string(other.where), cause));
  }
}

// What races with a touch that precedes this one races with this one too.
void RaceFinder::remember(std::span<Touch> touches, const Touch& touch, std::size_t item) const {
  if (!is_present(touches[0]) || ordering_.precedes(touches[0], item)) {
    touches[0] = touch;
  } else {
    touches[1] = touch;
  }
}

void RaceFinder::touch(const ir::Statement& access, std::size_t item, std::size_t offset,
                       Time time) {
  const std::size_t scalar = offset >> scalar_shift_;
  const Touch present{&access, frame_.serial(item), time};
  const bool is_atomic = access.kind == ir::Kind::atomic;
  require_order(writes_.find(scalar), access, item);
  require_order(atomic_writes_.find(scalar), access, item);
  if (is_atomic ? access.atomic == ir::AtomicOp::load : access.kind == ir::Kind::load) {
    return remember(reads_.at(scalar), present, item);
  }
  require_order(reads_.find(scalar), access, item);
  if (is_atomic) return remember(atomic_writes_.at(scalar), present, item);
  writes_.at(scalar)[0] = present;
}

}  // namespace crosslane::check
