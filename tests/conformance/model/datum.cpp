#include "tests/conformance/model/datum.hpp"

#include <cmath>
#include <cstdio>
#include <limits>

namespace conformance {
namespace {

enum Domain : unsigned {
  signed_integers = 1U,
  unsigned_integers = 2U,
  reals = 4U,
  truths = 8U,
  integers = signed_integers | unsigned_integers,
  numbers = integers | reals,
};

struct Row {
  Signature signature;
  unsigned domain;
};

#define NUMBER_ROW(name, operands, domain) \
  Row { {Operation::name, #name, operands, false}, domain }
#define TRUTH_ROW(name, operands, domain) \
  Row { {Operation::name, #name, operands, true}, domain }
constexpr std::array operation_rows{
    NUMBER_ROW(add, 2, numbers),
    NUMBER_ROW(subtract, 2, numbers),
    NUMBER_ROW(multiply, 2, numbers),
    NUMBER_ROW(divide, 2, integers),
    NUMBER_ROW(remainder, 2, numbers),
    NUMBER_ROW(negate, 1, numbers),
    NUMBER_ROW(abs, 1, numbers),
    NUMBER_ROW(min, 2, numbers),
    NUMBER_ROW(max, 2, numbers),
    NUMBER_ROW(clamp, 3, numbers),
    NUMBER_ROW(bit_and, 2, integers | truths),
    NUMBER_ROW(bit_or, 2, integers | truths),
    NUMBER_ROW(bit_xor, 2, integers | truths),
    NUMBER_ROW(bit_not, 1, integers | truths),
    NUMBER_ROW(shift_left, 2, integers),
    NUMBER_ROW(shift_right, 2, integers),
    NUMBER_ROW(rotl, 2, unsigned_integers),
    NUMBER_ROW(popcount, 1, integers),
    NUMBER_ROW(countl_zero, 1, integers),
    NUMBER_ROW(countr_zero, 1, integers),
    NUMBER_ROW(multiply_high, 2, integers),
    NUMBER_ROW(fma, 3, reals),
    NUMBER_ROW(floor, 1, reals),
    NUMBER_ROW(ceil, 1, reals),
    NUMBER_ROW(trunc, 1, reals),
    NUMBER_ROW(rint, 1, reals),
    NUMBER_ROW(round, 1, reals),
    NUMBER_ROW(fmin, 2, reals),
    NUMBER_ROW(fmax, 2, reals),
    NUMBER_ROW(copysign, 2, reals),
    NUMBER_ROW(ldexp, 2, reals),
    NUMBER_ROW(frexp_fraction, 1, reals),
    NUMBER_ROW(frexp_exponent, 1, reals),
    TRUTH_ROW(equal, 2, numbers | truths),
    TRUTH_ROW(not_equal, 2, numbers | truths),
    TRUTH_ROW(less, 2, numbers),
    TRUTH_ROW(less_equal, 2, numbers),
    TRUTH_ROW(greater, 2, numbers),
    TRUTH_ROW(greater_equal, 2, numbers),
    TRUTH_ROW(isnan, 1, reals),
    TRUTH_ROW(isinf, 1, reals),
    TRUTH_ROW(isfinite, 1, reals),
};
#undef NUMBER_ROW
#undef TRUTH_ROW

Domain domain_of(Kind kind) {
  if (kind == Kind::boolean) return truths;
  if (is_real(kind)) return reals;
  return is_signed_integer(kind) ? signed_integers : unsigned_integers;
}

template <class T>
std::vector<Datum> real_edges() {
  using Limits = std::numeric_limits<T>;
  const T below_half = std::nextafter(T{0.5}, T{0});
  const T last_with_fraction = 1 / Limits::epsilon() - T{0.5};
  std::vector<Datum> edges{Datum::of(Limits::quiet_NaN())};
  for (const T magnitude :
       {T{0}, T{1}, Limits::infinity(), Limits::max(), Limits::min(), Limits::denorm_min(), T{0.5},
        below_half, T{2.5}, static_cast<T>(1.0 / 3), 1 + Limits::epsilon(), last_with_fraction,
        T{128.5}, T{256}, T{65535.5}, T{0x1p31}, T{0x1p32}, T{0x1p63}, T{0x1p64}}) {
    edges.push_back(Datum::of(magnitude));
    edges.push_back(Datum::of(-magnitude));
  }
  return edges;
}

std::vector<Datum> integer_edges(Kind kind) {
  const std::uint64_t width = width_of(kind);
  const std::uint64_t top = std::uint64_t{1} << (width - 1);
  // The last two round differently when they reach a float by way of a double.
  const std::array<std::uint64_t, 13> magnitudes{0,
                                                 1,
                                                 2,
                                                 7,
                                                 width - 1,
                                                 width,
                                                 width + 1,
                                                 top,
                                                 top - 1,
                                                 std::uint64_t{1} << (width / 2),
                                                 0x9E37'79B9'7F4A'7C15,
                                                 0x4000'0040'0100'0003,
                                                 0x4000'0040'0000'0001};
  std::vector<Datum> edges;
  for (const std::uint64_t magnitude : magnitudes) {
    edges.push_back(convert(Datum::of(magnitude), kind));
    edges.push_back(convert(Datum::of(0 - magnitude), kind));
  }
  return edges;
}

}  // namespace

std::vector<Kind> all_kinds(bool with_double) {
  std::vector<Kind> kinds;
  for (int k = 0; k <= static_cast<int>(Kind::boolean); ++k) {
    if (with_double || static_cast<Kind>(k) != Kind::f64) kinds.push_back(static_cast<Kind>(k));
  }
  return kinds;
}

bool is_real(Kind kind) { return kind == Kind::f32 || kind == Kind::f64; }
bool is_integer(Kind kind) { return kind != Kind::boolean && !is_real(kind); }
bool is_signed_integer(Kind kind) {
  return kind == Kind::i8 || kind == Kind::i16 || kind == Kind::i32 || kind == Kind::i64;
}

int width_of(Kind kind) {
  if (kind == Kind::boolean) return 1;
  return with_number_type(kind, [](auto zero) { return static_cast<int>(8 * sizeof(zero)); });
}

std::string name_of(Kind kind) {
  if (kind == Kind::boolean) return "bool";
  const char* family = is_signed_integer(kind) ? "i" : "u";
  return (is_real(kind) ? "f" : family) + std::to_string(width_of(kind));
}

bool same(Datum a, Datum b) {
  const auto is_nan = [](Datum datum) {
    return is_real(datum.kind) && std::isnan(convert(datum, Kind::f64).as<double>());
  };
  return a.bits == b.bits || (is_nan(a) && is_nan(b));
}

std::string describe(Datum datum) {
  if (is_signed_integer(datum.kind)) return std::to_string(datum.as<std::int64_t>());
  if (!is_real(datum.kind)) return std::to_string(datum.bits);
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.17g", convert(datum, Kind::f64).as<double>());
  return text.data();
}

std::vector<Datum> edge_values(Kind kind) {
  if (kind == Kind::boolean) return {Datum::of(false), Datum::of(true)};
  if (is_integer(kind)) return integer_edges(kind);
  return kind == Kind::f32 ? real_edges<float>() : real_edges<double>();
}

std::vector<Signature> operations_on(Kind kind) {
  std::vector<Signature> result;
  for (const Row& row : operation_rows) {
    if ((row.domain & domain_of(kind)) != 0) result.push_back(row.signature);
  }
  return result;
}

}  // namespace conformance
