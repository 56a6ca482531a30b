#include "backends/check/line_counter.hpp"

#include <algorithm>

namespace crosslane::check {
namespace {

constexpr std::size_t word_bytes = 4;
/// A GPU fetches global memory in sectors of so many words.
constexpr std::size_t sector_words = 8;
constexpr std::size_t banks = 32;

/// Whether half of what is fetched is wasted. A short run may straddle two sectors without blame.
bool is_uncoalesced(std::span<const std::uint64_t> words, std::size_t accesses) {
  std::size_t sectors = 1;
  for (std::size_t k = 1; k < words.size(); ++k) {
    if (words[k] / sector_words != words[k - 1] / sector_words) ++sectors;
  }
  return sectors > 2 * accesses && 2 * words.size() <= sectors * sector_words;
}

/// Whether some bank needs more turns than so many words and accesses must take.
bool has_bank_conflict(std::span<const std::uint64_t> words, std::size_t accesses) {
  std::array<std::size_t, banks> turns{};
  for (const std::uint64_t word : words) ++turns[word % banks];
  return std::ranges::max(turns) > std::max((words.size() + banks - 1) / banks, accesses);
}

/// Calls `visit` with the items of each subgroup that has any.
template <class Visit>
void for_each_subgroup(const Items& items, std::size_t width, Visit visit) {
  for (auto first = items.begin(); first != items.end();) {
    const auto end = std::lower_bound(first, items.end(), (*first / width + 1) * width);
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

void Ledger::add(const LineCounts& counts) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] =
      lines_.try_emplace({counts.kernel, counts.file, counts.line}, counts);
  if (is_new) return;
  for (const auto member :
       {&LineCounts::global_accesses, &LineCounts::uncoalesced, &LineCounts::shared_accesses,
        &LineCounts::bank_conflicts, &LineCounts::branches, &LineCounts::divergent}) {
    entry->second.*member += counts.*member;
  }
}

std::vector<LineCounts> Ledger::lines() const {
  const std::scoped_lock lock(mutex_);
  std::vector<LineCounts> all;
  all.reserve(lines_.size());
  for (const auto& [key, counts] : lines_) all.push_back(counts);
  return all;
}

LineCounter::LineCounter(const Frame& frame) : frame_(frame) { find_bundles(frame.function.body); }

void LineCounter::find_bundles(const ir::Region& region) {
  const ir::Function& function = frame_.function;
  std::map<std::tuple<std::uint32_t, ir::Kind, unsigned>, Bundle> open;
  const auto close_all = [&] {
    for (const auto& [key, bundle] : open) bundles_[bundle.back()] = bundle;
    open.clear();
  };
  for (const ir::Statement& statement : region) {
    if (!statement.regions.empty() || statement.kind == ir::Kind::barrier) close_all();
    for (const ir::Region& inner : statement.regions) find_bundles(inner);
    if (statement.kind != ir::Kind::load && statement.kind != ir::Kind::store) continue;
    const ir::Space space = function.memories[statement.target].space;
    if (space != ir::Space::global && space != ir::Space::shared) continue;
    const std::tuple key{statement.target, statement.kind, statement.where.line()};
    Bundle& bundle = open[key];
    bundle.push_back(&statement);
    if (std::ssize(bundle) * ir::size_of(function.accessed_type(statement)) >= ir::widest_access) {
      bundles_[&statement] = std::move(bundle);
      open.erase(key);
    }
  }
  close_all();
}

void LineCounter::collect_words(const Bundle& bundle, std::span<const std::size_t> items) {
  const ir::Memory& memory = frame_.function.memories[bundle[0]->target];
  const std::uint64_t start =
      memory.space == ir::Space::global ? frame_.dispatch.buffers[memory.argument].offset : 0;
  std::array<std::size_t, ir::widest_access> sizes{};
  for (std::size_t k = 0; k < bundle.size(); ++k)
    sizes[k] = ir::size_of(frame_.function.accessed_type(*bundle[k]));
  words_.clear();
  for (const std::size_t item : items) {
    for (std::size_t k = 0; k < bundle.size(); ++k) {
      const std::uint64_t word = (start + frame_.index(*bundle[k], item) * sizes[k]) / word_bytes;
      if (words_.empty() || words_.back() != word) words_.push_back(word);
      if (sizes[k] > word_bytes) words_.push_back(word + 1);
    }
  }
  if (!std::ranges::is_sorted(words_)) std::ranges::sort(words_);
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
}

void LineCounter::before(const ir::Statement& statement, const Items& items) {
  if (!statement.is_access()) return;
  const auto found = bundles_.find(&statement);
  if (found == bundles_.end()) return;
  const Bundle& bundle = found->second;
  LineCounts& counts = counts_[&statement];
  for_each_subgroup(items, frame_.subgroup_width, [&](std::span<const std::size_t> subgroup) {
    collect_words(bundle, subgroup);
    if (frame_.function.memories[statement.target].space == ir::Space::global) {
      ++counts.global_accesses;
      if (is_uncoalesced(words_, bundle.size())) ++counts.uncoalesced;
    } else {
      ++counts.shared_accesses;
      if (has_bank_conflict(words_, bundle.size())) ++counts.bank_conflicts;
    }
  });
}

void LineCounter::parted(const ir::Statement& statement, const Items& some, const Items& others) {
  const std::size_t width = frame_.subgroup_width;
  LineCounts& counts = counts_[&statement];
  for_each_subgroup(some, width, [&](std::span<const std::size_t>) { ++counts.branches; });
  for_each_subgroup(others, width, [&](std::span<const std::size_t> subgroup) {
    const std::size_t first = subgroup[0] / width * width;
    const auto other_way = std::ranges::lower_bound(some, first);
    const bool went_both_ways = other_way != some.end() && *other_way < first + width;
    ++(went_both_ways ? counts.divergent : counts.branches);
  });
}

void LineCounter::add_to(Ledger& ledger) const {
  for (auto [statement, counts] : counts_) {
    counts.kernel = frame_.function.name;
    counts.file = statement->where.file_name();
    counts.line = static_cast<int>(statement->where.line());
    ledger.add(counts);
  }
}

}  // namespace crosslane::check
