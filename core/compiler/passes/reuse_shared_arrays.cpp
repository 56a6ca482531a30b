#include "core/compiler/passes/passes.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace crosslane::passes {
namespace {

/// A statement's place in its region, and those of the statements around it, outermost first.
struct PathStep {
  const ir::Region* region;
  std::size_t index;
  /// Of the region, as arms and bodies are numbered within their statement.
  std::size_t arm;
  int loops_around;
};
using Path = std::vector<PathStep>;

/// Orders statements as the text of the kernel does.
using Position = std::vector<std::size_t>;

Position position_of(Path path, std::size_t index) {
  path.back().index = index;
  Position position;
  for (const PathStep& step : path) position.insert(position.end(), {step.arm, step.index});
  return position;
}

struct ArrayUse {
  Path first, last;
  /// A bit for each type that the array is accessed as.
  unsigned types = 0;
};

/// From the first access up to a barrier that every item passes after the last.
struct Lifetime {
  std::uint32_t memory;
  unsigned types;
  Position begin, end;
};

void find_uses(const ir::Function& function, Path& path, std::vector<ArrayUse>& uses) {
  const PathStep here = path.back();
  for (const ir::Statement& statement : *here.region) {
    if (statement.is_access() && function.memories[statement.target].space == ir::Space::shared) {
      ArrayUse& use = uses[statement.target];
      if (use.first.empty()) use.first = path;
      use.last = path;
      use.types |= 1U << static_cast<unsigned>(function.accessed_type(statement));
    }
    for (std::size_t arm = 0; arm < statement.regions.size(); ++arm) {
      path.push_back(
          {&statement.regions[arm], 0, arm, here.loops_around + int{statement.is_loop()}});
      find_uses(function, path, uses);
      path.pop_back();
    }
    ++path.back().index;
  }
}

/// The first barrier after the statements `first` to `last` that no jump can pass over.
std::optional<std::size_t> closing_barrier(const ir::Region& region, std::size_t first,
                                           std::size_t last) {
  for (std::size_t index = first; index < region.size(); ++index) {
    if (ir::jumps_out(region[index])) break;
    if (index > last && region[index].kind == ir::Kind::barrier) return index;
  }
  return std::nullopt;
}

Lifetime lifetime_of(std::uint32_t memory, const ArrayUse& use, int loops_around) {
  Path path = use.first;
  const auto parted =
      std::ranges::mismatch(path, use.last, {}, &PathStep::region, &PathStep::region).in1;
  path.erase(parted, path.end());
  for (;; path.pop_back()) {
    const PathStep& step = path.back();
    // Its contents last through the turns of a loop within which it was not declared.
    const auto barrier =
        step.loops_around > loops_around
            ? std::nullopt
            : closing_barrier(*step.region, step.index, use.last[path.size() - 1].index);
    if (barrier || path.size() == 1) {
      return {memory, use.types, position_of(path, step.index),
              position_of(path, barrier.value_or(std::numeric_limits<std::size_t>::max()))};
    }
  }
}

std::vector<Lifetime> lifetimes_in(const ir::Function& function) {
  std::vector<ArrayUse> uses(function.memories.size());
  Path path{{&function.body, 0, 0, 0}};
  find_uses(function, path, uses);
  std::vector<Lifetime> lifetimes;
  for (std::uint32_t memory = 0; memory < uses.size(); ++memory) {
    if (uses[memory].first.empty()) continue;
    lifetimes.push_back(lifetime_of(memory, uses[memory], function.memories[memory].loops_around));
  }
  std::ranges::sort(lifetimes, {},
                    [](const Lifetime& one) { return std::tie(one.begin, one.memory); });
  return lifetimes;
}

void renumber_memories(ir::Region& region, const std::vector<std::uint32_t>& numbers) {
  for (ir::Statement& statement : region) {
    if (statement.is_access()) statement.target = numbers[statement.target];
    for (ir::Region& inner : statement.regions) renumber_memories(inner, numbers);
  }
}

/// Puts each array in the place of one that has ended, and of those in the one nearest in size.
void merge_arrays(ir::Function& function, bool across_types) {
  std::vector<ir::Memory>& memories = function.memories;
  std::vector<std::optional<std::uint32_t>> hosts(memories.size());
  std::vector<Lifetime> places;
  for (const Lifetime& array : lifetimes_in(function)) {
    const std::int64_t bytes = memories[array.memory].bytes;
    const auto misfit = [&](const Lifetime& place) {
      const bool is_free = place.end < array.begin && (across_types || place.types == array.types);
      return is_free ? std::abs(memories[place.memory].bytes - bytes) : INT64_MAX;
    };
    const auto best = std::ranges::min_element(places, {}, misfit);
    if (best == places.end() || misfit(*best) == INT64_MAX) {
      places.push_back(array);
      continue;
    }
    best->end = array.end;
    memories[best->memory].bytes = std::max(memories[best->memory].bytes, bytes);
    hosts[array.memory] = best->memory;
  }

  std::vector<std::uint32_t> numbers(memories.size());
  std::vector<ir::Memory> kept;
  for (std::size_t memory = 0; memory < memories.size(); ++memory) {
    numbers[memory] = static_cast<std::uint32_t>(kept.size());
    if (!hosts[memory]) kept.push_back(std::move(memories[memory]));
  }
  for (std::size_t memory = 0; memory < memories.size(); ++memory) {
    if (const auto host = hosts[memory]) numbers[memory] = numbers[*host];
  }
  memories = std::move(kept);
  renumber_memories(function.body, numbers);
}

}  // namespace

ir::Function reuse_shared_arrays(ir::Function function, std::int64_t most_bytes) {
  if (std::ranges::count(function.memories, ir::Space::shared, &ir::Memory::space) < 2)
    return function;
  ir::Function merged = function;
  merge_arrays(merged, false);
  const std::int64_t merged_bytes = ir::bytes_in(merged, ir::Space::shared);
  if (merged_bytes <= most_bytes) return merged;
  // An array of mixed types is slower where a language has no casts between pointers.
  merge_arrays(function, true);
  if (ir::bytes_in(function, ir::Space::shared) > merged_bytes) return merged;
  return function;
}

}  // namespace crosslane::passes
