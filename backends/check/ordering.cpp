#include "backends/check/ordering.hpp"

#include <algorithm>

namespace crosslane::check {

void Ordering::Scoped::advance_to(const Scoped& other) {
  group = std::max(group, other.group);
  device = std::max(device, other.device);
}

void Ordering::Releases::add(std::uint64_t owner, Time covered, Time time) {
  if (covered == 0) return;
  std::vector<Release>& releases = by_owner_[owner];
  if (releases.empty() || releases.back().covered < covered) releases.push_back({covered, time});
}

bool Ordering::Releases::cover(std::uint64_t owner, Time done, Time limit) const {
  const auto found = by_owner_.find(owner);
  if (found == by_owner_.end()) return false;
  const auto first = std::ranges::upper_bound(found->second, done, {}, &Release::covered);
  return first != found->second.end() && first->time <= limit;
}

void Ordering::begin_group() {
  std::ranges::fill(clocks_, Clocks{});
  relayed_ = 0;
  items_to_group_ = {};
}

void Ordering::barrier() {
  last_barrier_ = ++now_;
  Clocks shared;
  for (const Clocks& clocks : clocks_) {
    shared.fenced.advance_to(clocks.fenced);
    shared.fenced_for_group = std::max(shared.fenced_for_group, clocks.fenced.device);
    shared.seen.advance_to(clocks.seen);
    shared.acquired.advance_to(clocks.acquired);
  }
  std::ranges::fill(clocks_, shared);
}

void Ordering::acquire(Scope scope, Clocks& clocks) const {
  const Time from_device = scope == Scope::device ? clocks.seen.device : 0;
  clocks.acquired.advance_to({clocks.seen.group, std::max(from_device, relayed_)});
}

void Ordering::prepare_release(Scope scope, Clocks& clocks) {
  clocks.fenced.group = ++now_;
  if (scope == Scope::device) clocks.fenced.device = now_;
  if (!frame_.function.group) return;
  relayed_ = std::max(relayed_, clocks.acquired.device);
  if (scope == Scope::device) {
    clocks.fenced_for_group = std::max(last_barrier_, clocks.acquired.group);
  }
}

void Ordering::fence(Scope scope, std::size_t item) {
  acquire(scope, clocks_[item]);
  prepare_release(scope, clocks_[item]);
}

void Ordering::release(std::size_t item, const std::byte* element) {
  const Clocks& clocks = clocks_[item];
  if (clocks.fenced.group == 0) return;
  ++now_;
  items_to_group_.add(frame_.serial(item), clocks.fenced.group, now_);
  items_to_device_.add(frame_.serial(item), clocks.fenced.device, now_);
  groups_to_device_.add(frame_.serial(item) / frame_.size, clocks.fenced_for_group, now_);
  released_through_[element].advance_to({now_, clocks.fenced.device == 0 ? 0 : now_});
}

void Ordering::atomic(const ir::Statement& statement, std::size_t item, const std::byte* element) {
  Clocks& clocks = clocks_[item];
  const auto has_order = [&](Order order) {
    return statement.order == order || statement.order == Order::acquire_release;
  };
  if (statement.atomic != ir::AtomicOp::store) {
    const auto last = released_through_.find(element);
    if (last != released_through_.end()) clocks.seen.advance_to(last->second);
  }
  if (has_order(Order::acquire)) acquire(statement.scope, clocks);
  if (has_order(Order::release)) prepare_release(statement.scope, clocks);
  if (statement.atomic != ir::AtomicOp::load) release(item, element);
}

bool Ordering::was_handed_over(const Touch& earlier, std::size_t item) const {
  const Scoped& acquired = clocks_[item].acquired;
  const Time limit = in_group(earlier) ? acquired.group : acquired.device;
  if (earlier.time >= limit) return false;
  // An atomic that follows its fence is in no release, yet whoever saw it may reset its element.
  if (earlier.statement->kind == ir::Kind::atomic) return true;
  if (in_group(earlier)) return items_to_group_.cover(earlier.item, earlier.time, limit);
  return items_to_device_.cover(earlier.item, earlier.time, limit) ||
         groups_to_device_.cover(earlier.item / frame_.size, earlier.time, limit);
}

}  // namespace crosslane::check
