#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

#include <algorithm>

namespace crosslane::passes {
namespace {

bool reads_item(const ir::Function& function, std::uint64_t dimension) {
  const std::vector<bool> used = ir::used_values(function);
  for (ir::Id id = 0; id < used.size(); ++id) {
    const ir::ValueInfo& value = function.values[id];
    if (used[id] && value.origin == ir::Origin::item && value.payload == dimension) return true;
  }
  return false;
}

ir::Signature grouped_signature(const ir::Function& function, const Request& request,
                                int widening) {
  // Rows of 64 threads keep accesses coalesced, and several rows share what a stencil reads.
  const int row = request.variant.thin ? 2 : 64;
  const int group_size = request.item_group_size;
  const int rows = reads_item(function, 1) && group_size % row == 0 ? group_size / row : 1;
  const int columns = group_size / rows;
  ir::Signature signature = function;
  signature.group = {{columns, rows, 1}, {std::int64_t{columns} * widening, rows, 1}};
  return signature;
}

class ItemGrouper : public Rewriter {
 public:
  ItemGrouper(const ir::Function& input, const Request& request, int widening)
      : Rewriter(input, grouped_signature(input, request, widening)), widening_(widening) {}

 private:
  ir::Id rewrite_leaf(const ir::ValueInfo& leaf) override {
    return leaf.origin == ir::Origin::item ? item_[leaf.payload] : Rewriter::rewrite_leaf(leaf);
  }

  ir::Id extent(std::uint32_t dimension) { return out.argument(ir::slot::extent + dimension); }

  /// Items do not depend on each other, so their statements may alternate. That puts the
  /// accesses of neighbours side by side, for `merge_accesses`.
  void interleave_items(ir::Id first) {
    std::vector<Mapping> mappings(static_cast<std::size_t>(widening_), mapping);
    for (const ir::Statement& statement : in.body) {
      for (std::size_t k = 0; k < mappings.size(); ++k) {
        out.at(statement.where);
        item_[0] = out.with_constant(ir::Op::add, first, k);
        std::swap(mapping, mappings[k]);
        copy(statement);
        std::swap(mapping, mappings[k]);
      }
    }
  }

  void rewrite_row(ir::Id first) {
    const ir::Id last = out.with_constant(ir::Op::add, first, widening_ - 1);
    out.if_then(out.binary(ir::Op::less, last, extent(0)), [&] { interleave_items(first); });
    if (widening_ == 1) return;
    out.open_else();
    item_[0] = out.open({.kind = ir::Kind::counted_loop,
                         .operands = {first, extent(0), out.integer(ir::Type::i64, 1)},
                         .unroll = 1});
    rewrite_region(in.body);
    out.close();
    out.close();
  }

  void rewrite_body() override {
    item_ = {0, out.global_index(1), out.global_index(2)};
    const ir::Id first = out.with_constant(ir::Op::multiply, out.global_index(0), widening_);
    if (out.function().group.value_or(ir::GroupShape{}).size[1] == 1) return rewrite_row(first);
    out.if_then(out.binary(ir::Op::less, item_[1], extent(1)), [&] { rewrite_row(first); });
  }

  int widening_;
  std::array<ir::Id, 3> item_{};
};

}  // namespace

ir::Function group_items(ir::Function function, const Request& request, bool may_widen) {
  if (function.group) return function;
  return ItemGrouper(function, request, may_widen ? widening_factor(function) : 1).run();
}

}  // namespace crosslane::passes
