#include "core/compiler/ir/polynomial.hpp"
#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class LoadReuser : public Rewriter {
 public:
  explicit LoadReuser(const ir::Function& input)
      : Rewriter(input), polynomials_(ir::polynomials_of(input)) {}

 private:
  void rewrite_region(const ir::Region& region) override {
    loaded_.emplace_back();
    Rewriter::rewrite_region(region);
    loaded_.pop_back();
  }

  void rewrite(const ir::Statement& statement) override {
    if (!statement.is_access()) return copy(statement);
    ir::Statement header = header_of(statement);
    // Equal sums become one value, however they were written.
    const ir::Id index =
        polynomials_[statement.operands[0]].emit(out, [&](ir::Id atom) { return mapped(atom); });
    header.operands[0] = index;
    if (statement.results.size() != 1 || in.memories[statement.target].access != ir::Access::read)
      return emit(statement, std::move(header));
    const Element element{statement.target, in.accessed_type(statement), index, statement.offset};
    for (const auto& outer : loaded_) {
      if (const auto known = outer.find(element); known != outer.end())
        return define(statement, known->second);
    }
    emit(statement, std::move(header));
    loaded_.back()[element] = mapped(statement.results[0]);
  }

  using Element = std::tuple<std::uint32_t, ir::Type, ir::Id, std::int64_t>;

  std::vector<ir::Polynomial> polynomials_;
  /// For each open region.
  std::vector<std::map<Element, ir::Id>> loaded_;
};

}  // namespace

ir::Function reuse_loads(const ir::Function& function) { return LoadReuser(function).run(); }

}  // namespace crosslane::passes
