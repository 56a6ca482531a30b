#pragma once

#include "core/compiler/emit/dialect.hpp"
#include "core/compiler/ir/function.hpp"

namespace crosslane::emit {

/// Names and scalar expressions of a lowered function in one dialect.
class Expressions {
 public:
  Expressions(const ir::Function& function, const ExpressionDialect& dialect);

  [[nodiscard]] std::string_view type(ir::Type type) const {
    return dialect_.type_names[static_cast<std::size_t>(type)];
  }
  [[nodiscard]] std::string_view type_of(ir::Id value) const { return type(function_.type(value)); }

  /// A name or a literal, which needs no parentheses.
  [[nodiscard]] std::string value(ir::Id id) const;
  [[nodiscard]] std::vector<std::string> operands(const ir::Statement& statement) const;
  [[nodiscard]] static std::string argument(std::uint32_t slot);
  [[nodiscard]] static std::string variable(std::uint32_t index);
  [[nodiscard]] std::string memory(std::uint32_t index) const;

  /// The type that a memory is declared with: that of its first access. None if it is not used.
  [[nodiscard]] std::optional<ir::Type> element_type(std::uint32_t memory) const {
    return element_types_[memory];
  }
  /// Whether a pointer to the memory may be declared to alias nothing.
  [[nodiscard]] bool may_restrict(std::uint32_t memory) const;
  /// The initialiser of a constant memory, as 32-bit words.
  [[nodiscard]] std::string table_words(std::uint32_t memory) const;

  [[nodiscard]] std::string computation(const ir::Statement& statement,
                                        const std::vector<std::string>& operands) const;
  /// `operands` are a pointer to the element, then the values.
  [[nodiscard]] std::string atomic(const ir::Statement& statement,
                                   const std::vector<std::string>& operands) const;
  /// `for (...)` of a counted loop.
  [[nodiscard]] std::string loop_head(const ir::Statement& loop,
                                      const std::vector<std::string>& bounds) const;

  /// Fills in a dialect's pattern.
  [[nodiscard]] std::string spell(std::string_view pattern, ir::Type result,
                                  std::vector<std::string> operands) const;

 private:
  [[nodiscard]] std::string literal(ir::Type type, std::uint64_t bits) const;
  [[nodiscard]] std::string float_literal(ir::Type type, std::uint64_t bits) const;

  const ir::Function& function_;
  const ExpressionDialect& dialect_;
  std::vector<std::optional<ir::Type>> element_types_;
  bool items_communicate_ = false;
};

}  // namespace crosslane::emit
