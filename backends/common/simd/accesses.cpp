#include "backends/common/simd/accesses.hpp"

#include "core/compiler/passes/byte_runs.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::simd {
namespace {

std::string mask_argument(std::string_view mask) {
  return mask.empty() ? "" : fmt::format(", {}", mask);
}

}  // namespace

Accesses::Accesses(const LaneValues& values, bool streaming)
    : values_(values), function_(values.function()) {
  find_words(function_.body);
  if (!streaming) return;
  std::vector<int> stores(function_.memories.size());
  ir::for_each_statement(function_.body, [&](const ir::Statement& statement) {
    if (statement.kind == ir::Kind::store) ++stores[statement.target];
  });
  // A lone store that every item makes fills whole cache lines, one after the other.
  for (const ir::Statement& statement : function_.body) {
    if (statement.kind == ir::Kind::store && stores[statement.target] == 1 &&
        suits_streaming(statement))
      streamed_.insert(&statement);
  }
}

void Accesses::find_words(const ir::Region& region) {
  for (const passes::ByteRun& run : passes::find_byte_runs(function_, region, 4)) {
    for (const ir::Statement* load : run.loads) {
      word_of_[load] = run.first + std::min((load->offset - run.first) / 4 * 4, run.count - 4);
    }
  }
  for (const ir::Statement& statement : region) {
    for (const ir::Region& inner : statement.regions) find_words(inner);
  }
}

bool Accesses::suits_streaming(const ir::Statement& store) const {
  const ir::Memory& memory = function_.memories[store.target];
  const ir::Shape& index = values_.shape(store.operands[0]);
  const int size = ir::size_of(function_.accessed_type(store));
  return memory.access == ir::Access::write && memory.aligned && size >= 4 &&
         size * values_.lanes() >= ir::widest_access && !index.varying && index.stride == 1 &&
         index.base_zero_bits >= (size == 4 ? 2 : 1) &&
         store.offset * size % ir::widest_access == 0;
}

std::string Accesses::array_of(const ir::Statement& access) const {
  return fmt::format("({}*){}", values_.scalars().type(function_.accessed_type(access)),
                     values_.scalars().memory(access.target));
}

Accesses::Address Accesses::address_of(const ir::Statement& access) const {
  const ir::Id index = access.operands[0];
  const ir::Shape& shape = values_.shape(index);
  const std::string array = array_of(access);
  if (function_.memories[access.target].space == ir::Space::per_item) {
    // The lanes' copies of an element lie side by side.
    const std::string first = fmt::format("{} + {} * W", array, access.offset);
    if (shape.uniform()) return {fmt::format("{} + {} * W", first, values_.name(index)), 1};
    return {first, std::nullopt, fmt::format("{} * W + vi32{{LANES}}", values_.vector(index))};
  }
  const std::string first =
      access.offset == 0 ? array : fmt::format("{} + {}", array, access.offset);
  if (shape.varying) return {first, std::nullopt, values_.name(index)};
  return {fmt::format("{} + {}", first, values_.name(index)), shape.stride};
}

std::string Accesses::load(const ir::Statement& access, std::string_view mask) const {
  const auto [pointer, stride, indices] = address_of(access);
  const std::string type = values_.vector_type(function_.accessed_type(access));
  if (stride == 0) return fmt::format("*({})", pointer);
  if (stride) return fmt::format("load<{}, {}>({}{})", type, *stride, pointer, mask_argument(mask));
  if (const auto word = word_of_.find(&access); word != word_of_.end() && mask.empty()) {
    // The compiler gathers a word once for all its bytes.
    return fmt::format("byte_of_words<{}>({} + {}, {})", access.offset - word->second,
                       array_of(access), word->second, indices);
  }
  return fmt::format("load_at<{}>({}, {}{})", type, pointer, indices, mask_argument(mask));
}

std::string Accesses::store(const ir::Statement& access, std::string_view mask) const {
  const auto [pointer, stride, indices] = address_of(access);
  const ir::Id value = access.operands[1];
  if (stride == 0 && values_.shape(value).uniform())
    return fmt::format("*({}) = {}", pointer, values_.name(value));
  if (mask.empty() && streamed_.contains(&access))
    return fmt::format("stream({}, {})", pointer, values_.vector(value));
  if (stride)
    return fmt::format("store<{}>({}, {}{})", *stride, pointer, values_.vector(value),
                       mask_argument(mask));
  return fmt::format("scatter{}({}, {}, {}{})", mask.empty() ? "" : "_some", pointer, indices,
                     values_.vector(value), mask_argument(mask));
}

std::string Accesses::store_pairs(const ir::Statement& first, const ir::Statement& second,
                                  std::string_view mask) const {
  if (first.kind != ir::Kind::store || second.kind != ir::Kind::store) return {};
  const bool are_neighbours = first.target == second.target &&
                              first.operands[0] == second.operands[0] &&
                              first.offset + 1 == second.offset &&
                              function_.accessed_type(first) == function_.accessed_type(second);
  const Address address = address_of(first);
  if (!are_neighbours || address.stride != 2) return {};
  return fmt::format("store_pairs({}, {}, {}{})", address.pointer,
                     values_.vector(first.operands[1]), values_.vector(second.operands[1]),
                     mask_argument(mask));
}

std::string Accesses::atomic_lane(const ir::Statement& access) const {
  std::vector<std::string> operands;
  operands.reserve(access.operands.size());
  for (const ir::Id operand : access.operands) operands.push_back(values_.lane(operand, "k"));
  operands[0] = fmt::format("{} + {} + {}", array_of(access), access.offset, operands[0]);
  // One thread runs a whole group, so its shared arrays need no locks.
  if (access.atomic == ir::AtomicOp::add &&
      function_.memories[access.target].space == ir::Space::shared) {
    return fmt::format("add_unlocked({}, {})", operands[0], operands[1]);
  }
  return values_.scalars().atomic(access, operands);
}

}  // namespace crosslane::simd
