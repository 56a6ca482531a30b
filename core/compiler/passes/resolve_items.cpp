#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class ItemResolver : public Rewriter {
 public:
  explicit ItemResolver(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {}

 private:
  void rewrite_body() override {
    item_ = {out.global_index(0), out.global_index(1), out.global_index(2)};
    Rewriter::rewrite_body();
  }

  ir::Id rewrite_leaf(const ir::ValueInfo& leaf) override {
    return leaf.origin == ir::Origin::item ? item_[leaf.payload] : Rewriter::rewrite_leaf(leaf);
  }

  std::array<ir::Id, 3> item_{};
};

}  // namespace

ir::Function resolve_items(ir::Function function) {
  if (function.group) function = ItemResolver(function).run();
  return function;
}

}  // namespace crosslane::passes
