#include "core/compiler/passes/byte_runs.hpp"

#include <map>

namespace crosslane::passes {

std::vector<ByteRun> find_byte_runs(const ir::Function& function, const ir::Region& region,
                                    std::int64_t shortest) {
  // A jump may be what keeps later loads within bounds, so each begins another stretch.
  using Key = std::tuple<int, std::uint32_t, ir::Id>;
  std::map<Key, std::multimap<std::int64_t, const ir::Statement*>> neighbours;
  int stretch = 0;
  for (const ir::Statement& statement : region) {
    if (statement.is_jump() || !statement.regions.empty()) ++stretch;
    if (statement.kind == ir::Kind::load && ir::size_of(function.accessed_type(statement)) == 1 &&
        function.memories[statement.target].access == ir::Access::read) {
      const Key key{stretch, statement.target, statement.operands[0]};
      neighbours[key].emplace(statement.offset, &statement);
    }
  }

  std::vector<ByteRun> runs;
  for (const auto& [key, by_offset] : neighbours) {
    runs.push_back({.first = by_offset.begin()->first});
    for (const auto& [offset, load] : by_offset) {
      if (offset > runs.back().first + runs.back().count) runs.push_back({.first = offset});
      runs.back().count = offset - runs.back().first + 1;
      runs.back().loads.push_back(load);
    }
  }
  std::erase_if(runs, [&](const ByteRun& run) { return run.count < shortest; });
  return runs;
}

}  // namespace crosslane::passes
