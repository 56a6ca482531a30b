#pragma once

#include "core/compiler/ir/builder.hpp"

namespace crosslane::passes {

/// The base of passes that build a new function from an old one, simplifying as they go.
class Rewriter {
 public:
  explicit Rewriter(const ir::Function& input) : Rewriter(input, input) {}
  Rewriter(const ir::Function& input, const ir::Signature& signature,
           ir::Builder::Mode mode = ir::Builder::Mode::simplifying);
  Rewriter(const Rewriter&) = delete;
  Rewriter& operator=(const Rewriter&) = delete;
  virtual ~Rewriter() = default;

  /// Rewrites the whole body.
  ir::Function run() &&;

 protected:
  /// The new counterparts of the old values and variables.
  struct Mapping {
    std::vector<ir::Id> values;
    std::vector<std::uint32_t> variables;
  };

  virtual void rewrite_body() { rewrite_region(in.body); }
  virtual void rewrite_region(const ir::Region& region);
  virtual void rewrite(const ir::Statement& statement) { copy(statement); }
  virtual ir::Id rewrite_leaf(const ir::ValueInfo& leaf);

  /// Carries a statement over as it is; its regions are rewritten.
  void copy(const ir::Statement& statement);
  /// The statement with new operands, and without results and regions.
  ir::Statement header_of(const ir::Statement& statement);
  /// Appends `header`, which stands for `statement`, and maps the results.
  void emit(const ir::Statement& statement, ir::Statement header);

  ir::Id mapped(ir::Id old);
  ir::Id operand(const ir::Statement& statement, std::size_t index) {
    return mapped(statement.operands[index]);
  }
  void define(const ir::Statement& statement, ir::Id result) {
    mapping.values[statement.results[0]] = result;
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes): the passes' working state.
  const ir::Function& in;
  ir::Builder out;
  Mapping mapping;
  // NOLINTEND(misc-non-private-member-variables-in-classes)

 private:
  void emit_branch(const ir::Statement& statement, ir::Statement header);
};

}  // namespace crosslane::passes
