#include "backends/common/simd/accesses.hpp"

#include "backends/common/simd/pieces.hpp"
#include "core/compiler/passes/byte_runs.hpp"
#include "core/compiler/passes/pipeline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace crosslane::simd {
namespace {

std::string mask_argument(std::string_view mask) {
  return mask.empty() ? "" : fmt::format(", {}", mask);
}

}  // namespace

Accesses::Accesses(const LaneValues& values, bool streaming)
    : values_(values),
      function_(values.function()),
      sees_terms_(!PieceCutter::is_too_long(function_.body) &&
                  std::ranges::none_of(function_.body, ir::has_barrier)) {
  find_words(function_.body);
  if (streaming) find_streams(function_.body);
}

/// Stores that all items make, each to a place of its own, fill whole cache lines in turn.
void Accesses::find_streams(const ir::Region& region) {
  for (const ir::Statement& statement : region) {
    if (statement.kind == ir::Kind::branch && !values_.variance().diverges(statement)) {
      for (const ir::Region& arm : statement.regions) find_streams(arm);
    }
    if (statement.kind != ir::Kind::store || !suits_streaming(statement)) continue;
    const auto is_in_its_way = [&](const ir::Statement& other) {
      if (other.kind != ir::Kind::store || other.target != statement.target) return false;
      const bool is_beside = &other >= region.data() && &other <= &region.back();
      return !is_beside || !suits_streaming(other);
    };
    if (!ir::any_statement(region, is_in_its_way)) streamed_.insert(&statement);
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

/// A loop's counter is added to the pointer by itself, since a compiler cannot follow a sum that
/// may wrap around. This one does not: it is a valid index, and the counter is small.
std::string Accesses::index_of(const ir::Statement& access) const {
  const ir::ValueInfo& sum = function_.values[access.operands[0]];
  if (sees_terms_ && sum.origin == ir::Origin::computed && sum.op == ir::Op::add &&
      sum.type == ir::Type::i32) {
    const ir::ValueInfo& last = function_.values[sum.operands[1]];
    if (last.origin == ir::Origin::statement && last.facts.min >= 0 &&
        last.facts.max <= passes::small_limit)
      return fmt::format("{} + {}", values_.name(sum.operands[0]), values_.name(sum.operands[1]));
  }
  return values_.name(access.operands[0]);
}

Accesses::Address Accesses::address_of(const ir::Statement& access) const {
  const ir::Id index = access.operands[0];
  const ir::Shape& shape = values_.shape(index);
  const std::string array = array_of(access);
  if (function_.memories[access.target].space == ir::Space::per_item) {
    // The lanes' copies of an element lie side by side.
    const std::string first = fmt::format("{} + {} * W", array, access.offset);
    if (shape.uniform())
      return {fmt::format("{} + {} * W", first, values_.name(index)), values_.lanes() > 1 ? 1 : 0};
    return {first, std::nullopt, fmt::format("{} * W + vi32{{LANES}}", values_.vector(index))};
  }
  const std::string first =
      access.offset == 0 ? array : fmt::format("{} + {}", array, access.offset);
  if (shape.varying) return {first, std::nullopt, values_.name(index)};
  return {fmt::format("{} + {}", first, index_of(access)), shape.stride};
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

std::string Accesses::load_blocks(const ir::Statement& access, std::string_view mask) const {
  const auto [pointer, stride, indices] = address_of(access);
  return fmt::format(
      "load_blocks<{}>({}, {}{})", values_.vector_type(function_.accessed_type(access)), pointer,
      stride ? fmt::format("ramp<vi32>(0, {})", *stride) : indices, mask_argument(mask));
}

std::string Accesses::store_blocks(const ir::Statement& access, std::string_view mask) const {
  const auto [pointer, stride, indices] = address_of(access);
  std::vector<std::string> parts;
  for (const ir::Id value : access.stored()) parts.push_back(values_.vector(value));
  return fmt::format("store_blocks({}, {}, Blocks<{}>{{{{{}}}}}{})", pointer,
                     stride ? fmt::format("ramp<vi32>(0, {})", *stride) : indices,
                     values_.vector_type(function_.accessed_type(access)), fmt::join(parts, ", "),
                     mask_argument(mask));
}

std::string Accesses::store(const ir::Statement& access, std::string_view mask) const {
  if (access.stored().size() > 1) return store_blocks(access, mask);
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
  if (first.stored().size() > 1 || second.stored().size() > 1) return {};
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
