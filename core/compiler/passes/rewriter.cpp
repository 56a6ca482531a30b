#include "core/compiler/passes/rewriter.hpp"

namespace crosslane::passes {

Rewriter::Rewriter(const ir::Function& input, const ir::Signature& signature,
                   ir::Builder::Mode mode)
    : in(input),
      out(signature, mode),
      mapping{std::vector<ir::Id>(input.values.size()),
              std::vector<std::uint32_t>(input.variables.size())} {}

ir::Function Rewriter::run() && {
  rewrite_body();
  return std::move(out).finish();
}

void Rewriter::rewrite_region(const ir::Region& region) {
  for (const ir::Statement& statement : region) {
    out.at(statement.where);
    rewrite(statement);
  }
}

ir::Id Rewriter::rewrite_leaf(const ir::ValueInfo& leaf) {
  if (leaf.origin == ir::Origin::scalar_argument) {
    return out.argument(static_cast<std::uint32_t>(leaf.payload));
  }
  return out.leaf(leaf.origin, leaf.type, leaf.payload);
}

ir::Id Rewriter::mapped(ir::Id old) {
  const ir::ValueInfo& value = in.values[old];
  return value.is_leaf() ? rewrite_leaf(value) : mapping.values[old];
}

ir::Statement Rewriter::header_of(const ir::Statement& statement) {
  ir::Statement header = statement.header();
  for (ir::Id& value : header.operands) value = mapped(value);
  if (statement.kind == ir::Kind::read || statement.kind == ir::Kind::write) {
    header.target = mapping.variables[statement.target];
  }
  return header;
}

void Rewriter::copy(const ir::Statement& statement) { emit(statement, header_of(statement)); }

void Rewriter::emit_branch(const ir::Statement& statement, ir::Statement header) {
  if (const auto truth = out.function().integer_constant(header.operands[0])) {
    rewrite_region(statement.regions[*truth != 0 ? 0 : 1]);
    return;
  }
  out.open(std::move(header));
  rewrite_region(statement.regions[0]);
  out.close();
  out.open_else();
  rewrite_region(statement.regions[1]);
  out.close();
}

void Rewriter::emit(const ir::Statement& statement, ir::Statement header) {
  if (statement.kind == ir::Kind::compute) {
    define(statement, out.compute(header.op, in.type(statement.results[0]), header.operands));
  } else if (statement.kind == ir::Kind::declare) {
    mapping.variables[statement.target] = out.declare(header.operands[0]);
  } else if (statement.kind == ir::Kind::branch) {
    emit_branch(statement, std::move(header));
  } else if (statement.is_loop()) {
    const ir::Id counter = out.open(std::move(header));
    if (!statement.results.empty()) define(statement, counter);
    rewrite_region(statement.regions[0]);
    out.close();
  } else if (statement.results.empty()) {
    out.append(std::move(header));
  } else {
    out.append(std::move(header), in.type(statement.results[0]), statement.results.size());
    for (std::size_t i = 0; i < statement.results.size(); ++i) {
      mapping.values[statement.results[i]] = out.last_results()[i];
    }
  }
}

}  // namespace crosslane::passes
