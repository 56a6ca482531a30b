#include "backends/check/line_counter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace crosslane::check {
namespace {

constexpr std::size_t word_bytes = 4;
/// A GPU fetches global memory in sectors of so many words.
constexpr std::size_t sector_words = 8;
constexpr std::size_t banks = 32;

/// Whether half of what is fetched is wasted. A short run may straddle two sectors without blame.
bool is_uncoalesced(std::span<const std::uint64_t> words, std::size_t accesses) {
  std::size_t sectors = 0;
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (k == 0 || words[k] / sector_words != words[k - 1] / sector_words) ++sectors;
  }
  return sectors > 2 * accesses && 2 * words.size() <= sectors * sector_words;
}

/// Whether the sectors lie side by side, in runs of two or more on average. They are then so few
/// that the cache keeps them for the subgroup's next accesses.
bool has_short_gaps(std::span<const std::uint64_t> words) {
  std::size_t sectors = 1;
  std::size_t runs = 1;
  for (std::size_t k = 1; k < words.size(); ++k) {
    const std::uint64_t step = words[k] / sector_words - words[k - 1] / sector_words;
    if (step > 0) ++sectors;
    if (step > 1) ++runs;
  }
  return 2 * runs <= sectors;
}

/// A routine of the library takes its addresses in global memory from its caller, but its branches
/// and shared arrays are its own.
bool is_users_doing(const ir::Statement& statement, const LineCounts& counts) {
  ir::Location line = counts.global_accesses > 0 ? statement.where.blamed() : statement.where;
  // The branch of `&&` and `||` is part of the language.
  if (line.file().ends_with("crosslane/control.hpp") && line.caller().is_known())
    line = line.caller();
  return line.author() == ir::Location::Author::user;
}

/// Removes the words that lie in a sector with one of `fetched`. Both ascend.
void drop_sectors_of(std::span<const std::uint64_t> fetched, std::vector<std::uint64_t>& words) {
  if (words.empty()) return;
  auto next = std::ranges::lower_bound(fetched, words[0] - words[0] % sector_words);
  std::erase_if(words, [&](std::uint64_t word) {
    while (next != fetched.end() && *next / sector_words < word / sector_words) ++next;
    return next != fetched.end() && *next / sector_words == word / sector_words;
  });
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

LineCounter::LineCounter(const Frame& frame) : frame_(frame) {
  find_stretches(frame.function.body);
}

void LineCounter::find_stretches(const ir::Region& region) {
  const ir::Function& function = frame_.function;
  std::map<std::pair<std::uint32_t, ir::Kind>, Stretch> open;
  const auto close_all = [&] {
    for (const auto& [key, stretch] : open) stretches_[stretch.back().statement] = stretch;
    open.clear();
  };
  for (const ir::Statement& statement : region) {
    if (!statement.regions.empty() || statement.kind == ir::Kind::barrier) close_all();
    for (const ir::Region& inner : statement.regions) find_stretches(inner);
    if (statement.kind != ir::Kind::load && statement.kind != ir::Kind::store) continue;
    const ir::Space space = function.memories[statement.target].space;
    if (space != ir::Space::global && space != ir::Space::shared) continue;
    open[{statement.target, statement.kind}].push_back(
        {&statement, ir::size_of(function.accessed_type(statement))});
  }
  close_all();
}

std::uint64_t LineCounter::address(const Access& access, std::size_t item) const {
  const ir::Memory& memory = frame_.function.memories[access.statement->target];
  const std::uint64_t start =
      memory.space == ir::Space::global ? frame_.dispatch.buffers[memory.argument].offset : 0;
  return start + frame_.index(*access.statement, item) * access.bytes;
}

void LineCounter::collect_words(std::span<const Access> accesses, Subgroup items,
                                Bundle& bundle) const {
  std::vector<std::uint64_t>& words = bundle.words;
  words.clear();
  for (const std::size_t item : items) {
    for (const Access& access : accesses) {
      const std::uint64_t word = address(access, item) / word_bytes;
      if (words.empty() || words.back() != word) words.push_back(word);
      if (std::cmp_greater(access.bytes, word_bytes)) words.push_back(word + 1);
    }
  }
  if (!std::ranges::is_sorted(words)) std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  bundle.first = accesses[0].statement;
  bundle.accesses = accesses.size();
}

// Neighbours are known by the addresses of the subgroup's first and last items.
std::span<LineCounter::Bundle> LineCounter::bundle_up(Stretch& stretch, Subgroup items) {
  const auto place_of = [&](const Access& access) {
    const std::uint64_t first = address(access, items.front());
    return std::tuple(access.statement->where.blamed().line(),
                      address(access, items.back()) - first, first);
  };
  if (!std::ranges::is_sorted(stretch, {}, place_of)) std::ranges::sort(stretch, {}, place_of);
  if (bundles_.size() < stretch.size()) bundles_.resize(stretch.size());
  std::size_t count = 0;
  for (auto first = stretch.begin(); first != stretch.end();) {
    const auto head = place_of(*first);
    const auto end = std::find_if(first + 1, stretch.end(), [&](const Access& access) {
      const auto [line, reach, start] = place_of(access);
      return line != std::get<0>(head) || reach != std::get<1>(head) ||
             start - std::get<2>(head) + access.bytes > ir::widest_access;
    });
    collect_words({first, end}, items, bundles_[count++]);
    first = end;
  }
  return {bundles_.data(), count};
}

void LineCounter::count_global(std::span<Bundle> bundles, std::size_t subgroup) {
  for (Bundle& bundle : bundles) {
    ++counts_[bundle.first].global_accesses;
    bundle.is_wasteful = is_uncoalesced(bundle.words, bundle.accesses);
  }
  for (Bundle& bundle : bundles) {
    if (!bundle.is_wasteful) continue;
    // The cache holds the sectors of the coalesced loads, such as a stencil's neighbours.
    for (const Bundle& other : bundles) {
      if (other.is_wasteful || other.first->kind != ir::Kind::load) continue;
      drop_sectors_of(other.words, bundle.words);
    }
    if (!is_uncoalesced(bundle.words, bundle.accesses)) continue;
    if (has_short_gaps(bundle.words)) {
      note_gaps(bundle, subgroup);
    } else {
      ++counts_[bundle.first].uncoalesced;
    }
  }
}

void LineCounter::note_gaps(const Bundle& bundle, std::size_t subgroup) {
  const ir::Statement& access = *bundle.first;
  std::vector<const UsedWords*>& sectors = gapped_.emplace_back(Gapped{&access, {}}).sectors;
  for (const std::uint64_t word : bundle.words) {
    UsedWords& used = used_[{subgroup, access.target, access.kind, word / sector_words}];
    used |= 1U << (word % sector_words);
    if (sectors.empty() || sectors.back() != &used) sectors.push_back(&used);
  }
}

void LineCounter::count_unfilled_gaps() {
  for (const auto& [statement, sectors] : gapped_) {
    std::size_t words = 0;
    for (const UsedWords* used : sectors) words += std::popcount(*used);
    if (2 * words <= sectors.size() * sector_words) ++counts_[statement].uncoalesced;
  }
  gapped_.clear();
  used_.clear();
}

void LineCounter::begin_group() { count_unfilled_gaps(); }

void LineCounter::before(const ir::Statement& statement, const Items& items) {
  if (!statement.is_access()) return;
  const auto found = stretches_.find(&statement);
  if (found == stretches_.end()) return;
  for_each_subgroup(items, frame_.subgroup_width, [&](Subgroup subgroup) {
    const std::span<Bundle> bundles = bundle_up(found->second, subgroup);
    if (frame_.function.memories[statement.target].space == ir::Space::global)
      return count_global(bundles, subgroup[0] / frame_.subgroup_width);
    for (const Bundle& bundle : bundles) {
      LineCounts& counts = counts_[bundle.first];
      ++counts.shared_accesses;
      if (has_bank_conflict(bundle.words, bundle.accesses)) ++counts.bank_conflicts;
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

void LineCounter::add_to(Ledger& ledger) {
  count_unfilled_gaps();
  for (auto [statement, counts] : counts_) {
    if (!is_users_doing(*statement, counts)) continue;
    counts.kernel = frame_.function.name;
    counts.file = statement->where.blamed().file();
    counts.line = static_cast<int>(statement->where.blamed().line());
    ledger.add(counts);
  }
}

}  // namespace crosslane::check
