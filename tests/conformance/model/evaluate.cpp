// The meaning of each operation, in plain C++ that shares nothing with the library.

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "tests/conformance/model/datum.hpp"

namespace conformance {
namespace {

// Wide enough that no operation on 64-bit operands overflows before it is wrapped.
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Wide widened(Datum datum) {
  return is_signed_integer(datum.kind) ? Wide{datum.as<std::int64_t>()} : Wide{datum.bits};
}

Datum wrapped(Wide number, Kind kind) {
  if (kind == Kind::boolean) return Datum::of((number & 1) != 0);
  const int spare = 64 - width_of(kind);
  const std::uint64_t raised = static_cast<std::uint64_t>(number) << spare;
  if (!is_signed_integer(kind)) return {kind, raised >> spare};
  return {kind, static_cast<std::uint64_t>(static_cast<std::int64_t>(raised) >> spare)};
}

Wide integer_result(Operation operation, Wide a, Wide b, Wide c, int width) {
  const UnsignedWide product = static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b);
  const auto pattern = static_cast<std::uint64_t>(a & ((Wide{1} << width) - 1));
  const auto count = static_cast<int>(b & (width - 1));
  switch (operation) {
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return static_cast<Wide>(product);
    case Operation::multiply_high: return static_cast<Wide>(product >> width);
    case Operation::divide: return b == 0 ? 0 : a / b;
    case Operation::remainder: return b == 0 ? a : a % b;
    case Operation::negate: return -a;
    case Operation::abs: return a < 0 ? -a : a;
    case Operation::min: return std::min(a, b);
    case Operation::max: return std::max(a, b);
    case Operation::clamp: return std::min(std::max(a, b), c);
    case Operation::bit_and: return a & b;
    case Operation::bit_or: return a | b;
    case Operation::bit_xor: return a ^ b;
    case Operation::bit_not: return ~a;
    case Operation::shift_left: return Wide{pattern} << count;
    case Operation::shift_right: return a >> count;
    case Operation::rotl: return (a << count) | (a >> (width - count));
    case Operation::popcount: return std::popcount(pattern);
    case Operation::countl_zero: return std::countl_zero(pattern) - (64 - width);
    case Operation::countr_zero: return std::min(std::countr_zero(pattern), width);
    default: throw std::logic_error("not an operation on integers");
  }
}

template <class T>
T real_result(Operation operation, T a, T b, T c) {
  const auto smaller = [](T x, T y) { return x < y || std::isnan(x) ? x : y; };
  const auto larger = [](T x, T y) { return x > y || std::isnan(x) ? x : y; };
  int exponent = 0;
  const T fraction = std::frexp(a, &exponent);
  switch (operation) {
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::remainder: return std::fmod(a, b);
    case Operation::negate: return -a;
    case Operation::abs: return std::abs(a);
    case Operation::min: return smaller(a, b);
    case Operation::max: return larger(a, b);
    case Operation::clamp: return smaller(larger(a, b), c);
    case Operation::fma: return std::fma(a, b, c);
    case Operation::floor: return std::floor(a);
    case Operation::ceil: return std::ceil(a);
    case Operation::trunc: return std::trunc(a);
    case Operation::rint: return std::nearbyint(a);
    case Operation::round: return std::round(a);
    case Operation::fmin: return a == b ? b : std::fmin(a, b);
    case Operation::fmax: return a == b ? b : std::fmax(a, b);
    case Operation::copysign: return std::copysign(a, b);
    case Operation::ldexp:
      return std::ldexp(a, convert(Datum::of(b), Kind::i32).template as<int>());
    case Operation::frexp_fraction: return fraction;
    case Operation::frexp_exponent: return static_cast<T>(std::isfinite(a) ? exponent : 0);
    default: throw std::logic_error("not an operation on reals");
  }
}

template <class T>
bool truth_result(Operation operation, T a, T b) {
  switch (operation) {
    case Operation::equal: return a == b;
    case Operation::not_equal: return a != b;
    case Operation::less: return a < b;
    case Operation::less_equal: return a <= b;
    case Operation::greater: return a > b;
    case Operation::greater_equal: return a >= b;
    case Operation::isnan: return std::isnan(static_cast<double>(a));
    case Operation::isinf: return std::isinf(static_cast<double>(a));
    default: return std::isfinite(static_cast<double>(a));
  }
}

double real_of(Datum datum) {
  return datum.kind == Kind::f32 ? datum.as<float>() : datum.as<double>();
}

Datum saturated(double number, Kind kind) {
  if (std::isnan(number)) return {kind, 0};
  const Wide end = Wide{1} << (width_of(kind) - (is_signed_integer(kind) ? 1 : 0));
  const Wide lowest = is_signed_integer(kind) ? -end : 0;
  const auto whole = static_cast<Wide>(std::clamp(number, -0x1p100, 0x1p100));
  return wrapped(std::clamp(whole, lowest, end - 1), kind);
}

template <class T>
Datum converted(T number, Kind to) {
  if (to == Kind::boolean) return Datum::of(number != 0);
  if (to == Kind::f32) return Datum::of(static_cast<float>(number));
  if (to == Kind::f64) return Datum::of(static_cast<double>(number));
  if constexpr (std::is_same_v<T, double>) {
    return saturated(number, to);
  } else {
    return wrapped(number, to);
  }
}

}  // namespace

Datum evaluate(Operation operation, std::span<const Datum> operands) {
  const Datum a = operands.front();
  const Datum b = operands[operands.size() / 2];
  const Datum c = operands.back();
  if (operation >= Operation::equal) {
    return Datum::of(is_real(a.kind) ? truth_result(operation, real_of(a), real_of(b))
                                     : truth_result(operation, widened(a), widened(b)));
  }
  if (a.kind == Kind::f32) {
    return Datum::of(real_result(operation, a.as<float>(), b.as<float>(), c.as<float>()));
  }
  if (a.kind == Kind::f64) {
    return Datum::of(real_result(operation, real_of(a), real_of(b), real_of(c)));
  }
  return wrapped(integer_result(operation, widened(a), widened(b), widened(c), width_of(a.kind)),
                 a.kind);
}

Datum convert(Datum datum, Kind to) {
  return is_real(datum.kind) ? converted(real_of(datum), to) : converted(widened(datum), to);
}

}  // namespace conformance
