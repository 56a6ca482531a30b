#include "core/compiler/passes/passes.hpp"
#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {
namespace {

class ChoiceLowerer : public Rewriter {
 public:
  explicit ChoiceLowerer(const ir::Function& input)
      : Rewriter(input, input, ir::Builder::Mode::literal) {}

 private:
  void rewrite(const ir::Statement& statement) override {
    if (statement.alternatives.empty()) return copy(statement);
    const ir::Type type = in.accessed_type(statement);
    std::vector<std::uint32_t> results(statement.results.size());
    for (std::uint32_t& result : results) result = out.declare(out.integer(type, 0));

    ir::Statement plain = header_of(statement);
    const ir::Id choice = plain.address().back();
    plain.operands.erase(plain.operands.begin() + plain.index_count());
    plain.alternatives.clear();
    for (std::size_t k = 0; k <= statement.alternatives.size(); ++k) {
      if (k > 0) plain.target = statement.alternatives[k - 1];
      out.if_then(out.with_constant(ir::Op::equal, choice, k), [&] {
        emit(statement, plain);
        for (std::size_t i = 0; i < results.size(); ++i)
          out.write(results[i], mapped(statement.results[i]));
      });
    }
    for (std::size_t i = 0; i < results.size(); ++i)
      mapping.values[statement.results[i]] = out.read(results[i]);
  }
};

}  // namespace

ir::Function lower_choices(ir::Function function) {
  const auto chooses = [](const ir::Statement& statement) {
    return !statement.alternatives.empty();
  };
  if (ir::any_statement(function.body, chooses)) function = ChoiceLowerer(function).run();
  return function;
}

}  // namespace crosslane::passes
