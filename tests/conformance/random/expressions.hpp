#pragma once

#include <random>

#include "tests/conformance/random/program.hpp"

namespace conformance {

/// Random choices that are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int below(std::int64_t end) { return static_cast<int>(engine_() % end); }
  bool one_in(int count) { return below(count) == 0; }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(std::ssize(choices))];
  }
  int pick(std::initializer_list<int> choices) { return pick(std::vector<int>(choices)); }

  /// A small number, an edge value or any bits.
  Datum datum(Kind kind);

 private:
  std::mt19937_64 engine_;
};

struct Name {
  int slot;
  Kind kind;
  /// The same in all items of a group.
  bool uniform;
  bool assignable = false;
};

/// Elements of an output in which each item owns `|stride|`, from `origin + stride * item` on.
struct Window {
  int array;
  std::int64_t origin;
  int stride;
};

Expression literal(Datum datum);
Expression literal(std::int64_t number, Kind kind);
Expression named(const Name& name);
Expression cast_to(Kind kind, Expression operand);
Expression operate(Operation operation, std::vector<Expression> operands);
Expression load(int array, Expression index);

/// Makes expressions over the names in scope and the program's arrays.
class ExpressionMaker {
 public:
  ExpressionMaker(Dice& dice, const Program& program, std::vector<Kind> kinds)
      : dice_(dice), program_(program), kinds_(std::move(kinds)) {}

  Kind any_kind() { return dice_.pick(kinds_); }
  Kind number_kind();

  Expression make(Kind kind, bool uniform, int depth = 2);

  /// From 0 up to, but not including, `end`.
  Expression bounded(Kind kind, int end, bool uniform);

  /// The index of an element of `window` that the item owns.
  Expression owned_index(const Window& window);

  std::vector<Name> scope;
  std::vector<Window> windows;
  /// The private arrays that have been filled.
  std::vector<int> private_arrays;
  /// Only some seeds have `ldexp` and `frexp`, so that those which show a driver's fault keep their
  /// kernels.
  bool has_exponents = false;

 private:
  Expression leaf(Kind kind, bool uniform);
  Expression any_load(bool uniform, int depth);
  Expression input_index(bool uniform, int depth);
  Expression arithmetic(Kind kind, bool uniform, int depth);

  Dice& dice_;
  const Program& program_;
  std::vector<Kind> kinds_;
};

/// Inputs have room for any stride up to this, and then `input_slack` elements.
constexpr int max_stride = 4;
constexpr int input_slack = 16;

}  // namespace conformance
