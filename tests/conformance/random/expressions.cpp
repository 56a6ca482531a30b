#include "tests/conformance/random/expressions.hpp"

#include <cstdlib>

namespace conformance {
namespace {

/// A product may be fused with a sum, and the sign of a computed NaN is the device's choice. `fmod`
/// is left out for the time that it takes to compile.
bool suits_random_kernels(Operation operation, Kind kind) {
  return !is_real(kind) || (operation != Operation::multiply && operation != Operation::copysign &&
                            operation != Operation::remainder);
}

Expression index_literal(std::int64_t number) { return literal(number, Kind::i64); }

Expression affine(std::int64_t origin, int stride) {
  const Expression item = named({item_slot, Kind::i64, false});
  if (stride == -1) return operate(Operation::subtract, {index_literal(origin), item});
  const Expression scaled =
      stride == 1 ? item : operate(Operation::multiply, {item, index_literal(stride)});
  return operate(Operation::add, {scaled, index_literal(origin)});
}

}  // namespace

Datum Dice::datum(Kind kind) {
  if (kind == Kind::boolean || one_in(8)) return pick(edge_values(kind));
  if (is_real(kind)) return convert(Datum::of((below(20001) - 10000) / 37.0), kind);
  return convert(one_in(2) ? Datum::of(below(19) - 6) : Datum::of<std::uint64_t>(engine_()), kind);
}

Expression literal(Datum datum) { return {.kind = datum.kind, .literal = datum}; }

Expression literal(std::int64_t number, Kind kind) {
  return literal(convert(Datum::of(number), kind));
}

Expression named(const Name& name) {
  return {.form = Expression::Form::named, .kind = name.kind, .slot = name.slot};
}

Expression cast_to(Kind kind, Expression operand) {
  if (operand.kind == kind) return operand;
  return {Expression::Form::cast, kind, {std::move(operand)}};
}

Expression operate(Operation operation, std::vector<Expression> operands) {
  const Kind kind = operation >= Operation::equal ? Kind::boolean : operands.front().kind;
  return {Expression::Form::operation, kind, std::move(operands), 0, operation};
}

Expression load(int array, Expression index) {
  return {Expression::Form::load, kind_of_array(array), {std::move(index)}, array};
}

Kind ExpressionMaker::number_kind() {
  const Kind kind = any_kind();
  return kind == Kind::boolean ? Kind::i32 : kind;
}

Expression ExpressionMaker::make(Kind kind, bool uniform, int depth) {
  if (depth <= 0) return leaf(kind, uniform);
  // Operands that are uniform amid varying ones take other paths through a backend.
  uniform = uniform || (depth == 1 && dice_.one_in(6));
  const int choice = dice_.below(10);
  if (choice < 6 || kind == Kind::boolean) return arithmetic(kind, uniform, depth);
  if (choice < 8) return cast_to(kind, any_load(uniform, depth));
  if (choice < 9) return cast_to(kind, arithmetic(any_kind(), uniform, depth));
  return {Expression::Form::select,
          kind,
          {make(Kind::boolean, uniform, 1), make(kind, uniform, depth - 1), leaf(kind, uniform)}};
}

Expression ExpressionMaker::bounded(Kind kind, int end, bool uniform) {
  const Kind via = dice_.one_in(2) ? Kind::u32 : Kind::u16;
  return cast_to(kind, operate(Operation::remainder, {leaf(via, uniform), literal(end, via)}));
}

Expression ExpressionMaker::owned_index(const Window& window) {
  const int owned = std::abs(window.stride);
  if (owned == 1 || !dice_.one_in(3)) {
    return affine(window.origin + dice_.below(owned), window.stride);
  }
  return operate(Operation::add,
                 {affine(window.origin, window.stride), bounded(Kind::i64, owned, false)});
}

Expression ExpressionMaker::leaf(Kind kind, bool uniform) {
  if (dice_.one_in(6)) return literal(dice_.datum(kind));
  if (dice_.one_in(4)) return cast_to(kind, any_load(uniform, 0));
  std::vector<Name> usable;
  for (const Name& name : scope) {
    if (uniform && !name.uniform) continue;
    usable.insert(usable.end(), name.kind == kind ? 4 : 1, name);
  }
  return cast_to(kind, named(dice_.pick(usable)));
}

Expression ExpressionMaker::any_load(bool uniform, int depth) {
  if (!uniform && depth > 0 && !private_arrays.empty() && dice_.one_in(3)) {
    const int array = dice_.pick(private_arrays);
    return load(array, bounded(Kind::i64, private_size, dice_.one_in(3)));
  }
  if (!uniform && depth > 0 && dice_.one_in(3)) {
    const Window window = dice_.pick(windows);
    return load(window.array, owned_index(window));
  }
  const int array = static_cast<int>(number_kind());
  return load(array, input_index(uniform, depth));
}

Expression ExpressionMaker::input_index(bool uniform, int depth) {
  const bool computed = depth > 0 && dice_.one_in(2);
  if (uniform && !computed) return index_literal(dice_.below(input_slack));
  if (uniform) return bounded(Kind::i64, input_slack, true);
  if (computed && dice_.one_in(2)) {
    return bounded(Kind::i64, static_cast<int>(max_stride * program_.items), false);
  }
  const int stride = dice_.pick({1, 1, 1, 1, 2, 3, max_stride, -1, -2});
  const std::int64_t start = stride < 0 ? -stride * (program_.items - 1) : 0;
  Expression index = affine(start + dice_.pick({0, 0, 0, 1, 3, 4}), stride);
  if (!computed) return index;
  return operate(Operation::add, {index, bounded(Kind::i64, input_slack / 2, dice_.one_in(2))});
}

Expression ExpressionMaker::arithmetic(Kind kind, bool uniform, int depth) {
  const bool compares = kind == Kind::boolean && !dice_.one_in(4);
  const Kind operand_kind = compares ? number_kind() : kind;
  std::vector<Signature> usable;
  for (const Signature& signature : operations_on(operand_kind)) {
    if (signature.gives_truth != compares) continue;
    if (!suits_random_kernels(signature.operation, operand_kind)) continue;
    const bool is_of_exponents =
        signature.operation >= Operation::ldexp && signature.operation <= Operation::frexp_exponent;
    if (is_of_exponents && !has_exponents) continue;
    // Sums keep information and orderings split the items, where most of the rest do neither.
    const bool favoured =
        signature.operation <= Operation::multiply ||
        (compares && signature.operands == 2 && signature.operation >= Operation::less);
    usable.insert(usable.end(), favoured ? 4 : 1, signature);
  }
  const Signature signature = dice_.pick(usable);
  std::vector<Expression> operands(signature.operands);
  for (Expression& operand : operands) operand = make(operand_kind, uniform, depth - 1);
  return operate(signature.operation, std::move(operands));
}

}  // namespace conformance
