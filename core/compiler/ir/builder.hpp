#pragma once

#include "core/compiler/ir/function.hpp"

#include <map>
#include <tuple>

namespace crosslane::ir {

/// Appends statements to a function, and derives the facts of their results.
class Builder {
 public:
  enum class Mode : std::uint8_t {
    /// Keeps every statement as it is given.
    literal,
    /// Folds constants, brings integer sums to the form `base + constant`, and reuses results.
    simplifying,
  };

  Builder(Signature signature, Mode mode);

  /// The function so far; its body is empty until `finish`.
  [[nodiscard]] Function& function() { return function_; }
  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] Type type(Id value) const { return function_.type(value); }
  Function finish() &&;

  /// Charges the statements that follow to this line.
  void at(Location where) { where_ = where; }
  [[nodiscard]] Location where() const { return where_; }

  Id leaf(Origin origin, Type type, std::uint64_t payload);
  Id integer(Type type, Int128 number);
  Id real(Type type, double number);
  Id argument(std::uint32_t slot);
  Id amount(const Amount& amount);
  Id group_size(std::uint32_t dimension, Type type = Type::i32);
  Id local_id() { return leaf(Origin::local_id, Type::i32, 0); }
  /// The group's place in the whole launch.
  Id group_index(std::uint32_t dimension);
  /// The item's place in its group along one dimension.
  Id local_index(std::uint32_t dimension);

  /// The place in the whole launch of an item of a group kernel.
  Id global_index(std::uint32_t dimension);

  Id compute(Op op, Type result, std::vector<Id> operands);
  /// An operation whose result has the type of `a`, or is a bool for a comparison.
  Id binary(Op op, Id a, Id b);
  Id with_constant(Op op, Id a, Int128 b) { return binary(op, a, integer(type(a), b)); }
  Id convert(Id value, Type to) { return compute(Op::convert, to, {value}); }
  Id select(Id condition, Id a, Id b) { return compute(Op::select, type(a), {condition, a, b}); }

  std::uint32_t add_memory(Memory memory);
  std::uint32_t declare(Id initial);
  Id read(std::uint32_t variable);
  void write(std::uint32_t variable, Id value);
  Id load(std::uint32_t memory, Id index, Type type);
  void store(std::uint32_t memory, Id index, Id value);

  /// Appends `statement` with `count` new results, and returns the first.
  Id append(Statement statement, Type result, std::size_t count = 1);
  void append(Statement statement);

  /// Appends a branch or a loop and goes into its first region. Returns a counted loop's counter.
  Id open(Statement statement);
  /// Goes into the second region of the branch that is the last statement.
  void open_else();
  void close();

  /// How many have been appended, to all regions together.
  [[nodiscard]] std::size_t statements() const { return statements_; }
  [[nodiscard]] int open_loops() const;

  /// Statements so far in the region being built.
  [[nodiscard]] const Region& region() const { return open_.back().statements; }

  template <class Body>
  void if_then(Id condition, Body body) {
    open({.kind = Kind::branch, .operands = {condition}});
    body();
    close();
  }

  /// The statement that was appended last; just after `open`, that branch or loop.
  [[nodiscard]] const Statement& last() const {
    return (open_.end() - (region().empty() ? 2 : 1))->statements.back();
  }

  /// The results of the last statement.
  [[nodiscard]] const std::vector<Id>& last_results() const { return region().back().results; }

 private:
  using Computation = std::tuple<Op, Type, std::vector<Id>>;

  struct OpenRegion {
    std::size_t index_in_parent = 0;
    Region statements;
    std::map<Computation, Id> computed;
  };

  Id new_value(ValueInfo info);
  [[nodiscard]] Facts leaf_facts(Origin origin, Type type, std::uint64_t payload) const;
  [[nodiscard]] Facts result_facts(Op op, Type result, const std::vector<Id>& operands) const;

  Function function_;
  Mode mode_;
  Location where_;
  std::size_t statements_ = 0;
  std::vector<OpenRegion> open_;
  std::map<std::tuple<Origin, Type, std::uint64_t>, Id> leaves_;
};

}  // namespace crosslane::ir
