#include "tests/conformance/model/term.hpp"

#include <crosslane/math.hpp>

#include <stdexcept>

namespace conformance {
namespace {

namespace xl = crosslane;

template <std::integral T>
Term trace_bits(Operation operation, const xl::Value<T>& a, const xl::Value<T>& b) {
  switch (operation) {
    case Operation::bit_and: return a & b;
    case Operation::bit_or: return a | b;
    case Operation::bit_xor: return a ^ b;
    case Operation::equal: return a == b;
    case Operation::not_equal: return a != b;
    default: throw std::logic_error("not an operation on this type");
  }
}

template <xl::Integer T>
Term trace_family(Operation operation, const xl::Value<T>& a, const xl::Value<T>& b,
                  const xl::Value<T>& /*c*/) {
  if constexpr (std::is_unsigned_v<T>) {
    if (operation == Operation::rotl) return xl::rotl(a, b);
  }
  switch (operation) {
    case Operation::divide: return a / b;
    case Operation::remainder: return a % b;
    case Operation::bit_not: return ~a;
    case Operation::shift_left: return a << b;
    case Operation::shift_right: return a >> b;
    case Operation::popcount: return xl::popcount(a);
    case Operation::countl_zero: return xl::countl_zero(a);
    case Operation::countr_zero: return xl::countr_zero(a);
    case Operation::multiply_high: return xl::multiply_high(a, b);
    default: return trace_bits(operation, a, b);
  }
}

template <xl::Real T>
Term trace_family(Operation operation, const xl::Value<T>& a, const xl::Value<T>& b,
                  const xl::Value<T>& c) {
  switch (operation) {
    case Operation::remainder: return xl::fmod(a, b);
    case Operation::fma: return xl::fma(a, b, c);
    case Operation::floor: return xl::floor(a);
    case Operation::ceil: return xl::ceil(a);
    case Operation::trunc: return xl::trunc(a);
    case Operation::rint: return xl::rint(a);
    case Operation::round: return xl::round(a);
    case Operation::fmin: return xl::fmin(a, b);
    case Operation::fmax: return xl::fmax(a, b);
    case Operation::copysign: return xl::copysign(a, b);
    case Operation::ldexp: return xl::ldexp(a, xl::cast<int>(b));
    case Operation::frexp_fraction:
    case Operation::frexp_exponent: {
      xl::Var<int> exponent;
      const xl::Value<T> fraction = xl::frexp(a, &exponent);
      return operation == Operation::frexp_fraction ? fraction : xl::cast<T>(exponent);
    }
    case Operation::isnan: return xl::isnan(a);
    case Operation::isinf: return xl::isinf(a);
    case Operation::isfinite: return xl::isfinite(a);
    default: throw std::logic_error("not an operation on reals");
  }
}

template <xl::Number T>
Term trace_operation(Operation operation, const xl::Value<T>& a, const xl::Value<T>& b,
                     const xl::Value<T>& c) {
  switch (operation) {
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::negate: return -a;
    case Operation::abs: return xl::abs(a);
    case Operation::min: return xl::min(a, b);
    case Operation::max: return xl::max(a, b);
    case Operation::clamp: return xl::clamp(a, b, c);
    case Operation::equal: return a == b;
    case Operation::not_equal: return a != b;
    case Operation::less: return a < b;
    case Operation::less_equal: return a <= b;
    case Operation::greater: return a > b;
    case Operation::greater_equal: return a >= b;
    default: return trace_family(operation, a, b, c);
  }
}

Term trace_operation(Operation operation, const xl::Value<bool>& a, const xl::Value<bool>& b,
                     const xl::Value<bool>& /*c*/) {
  return operation == Operation::bit_not ? Term(!a) : trace_bits(operation, a, b);
}

}  // namespace

Term constant(Datum datum) {
  return with_type(datum.kind, [&]<class T>(T) { return Term(xl::Value<T>(datum.as<T>())); });
}

Term evaluate(Operation operation, std::span<const Term> operands) {
  return with_type(operands.front().kind(), [&]<class T>(T) {
    return trace_operation(operation, operands.front().as<T>(),
                           operands[operands.size() / 2].as<T>(), operands.back().as<T>());
  });
}

Term convert(const Term& term, Kind to) {
  return with_type(term.kind(), [&]<class From>(From) {
    return with_type(to, [&]<class To>(To) { return Term(xl::cast<To>(term.as<From>())); });
  });
}

Term choose(const Term& condition, const Term& if_true, const Term& if_false) {
  return with_type(if_true.kind(), [&]<class T>(T) {
    return Term(xl::select(condition.as<bool>(), if_true.as<T>(), if_false.as<T>()));
  });
}

xl::Value<std::uint64_t> to_bits(const Term& term) {
  if (term.kind() == Kind::f32) return xl::bit_cast<std::uint32_t>(term.as<float>());
  if (term.kind() == Kind::f64) return xl::bit_cast<std::uint64_t>(term.as<double>());
  return convert(term, Kind::u64).as<std::uint64_t>();
}

Term from_bits(const xl::Value<std::uint64_t>& bits, Kind kind) {
  if (kind == Kind::f32) return xl::bit_cast<float>(xl::cast<std::uint32_t>(bits));
  if (kind == Kind::f64) return xl::bit_cast<double>(bits);
  return convert(bits, kind);
}

}  // namespace conformance
