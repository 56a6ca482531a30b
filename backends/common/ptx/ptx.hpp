#pragma once

// What NVIDIA's CUDA and OpenCL compilers both need, as inline PTX.

#include "core/compiler/emit/dialect.hpp"

namespace crosslane::ptx {

/// Follows a definition of HELPER, which declares a function that kernels may call.
inline constexpr std::string_view helpers =
    R"(HELPER float fast_sqrt(float x) { asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
HELPER float fast_rsqrt(float x) { asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
HELPER unsigned opaque(unsigned x) { asm("mov.b32 %0, %0;" : "+r"(x)); return x; }
HELPER unsigned long blend(bool first, unsigned long a, unsigned long b) {
  const unsigned long ones = opaque(first ? ~0u : 0u), mask = ones << 32 | ones;
  return (a & mask) | (b & ~mask);
}
HELPER unsigned own_zero() {
  unsigned below, rest;
  asm("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %%lanemask_ge;" : "=r"(below), "=r"(rest));
  return below & rest;
}
#define OWN_32(x, kind) asm("xor.b32 %0, %0, %1;" : kind(x) : "r"(own_zero())); return x;
#define OWN_64(x, kind) asm("{ .reg .b64 z; mov.b64 z, {%1, %1}; xor.b64 %0, %0, z; }" : kind(x) : "r"(own_zero())); return x;
HELPER unsigned own_b32(unsigned x) { OWN_32(x, "+r") }
HELPER unsigned long own_b64(unsigned long x) { OWN_64(x, "+l") }
HELPER float own_f32(float x) { OWN_32(x, "+f") }

)";

inline constexpr std::string_view half_helpers =
    R"(HELPER float unpack_half(unsigned bits) {
  float x;
  asm("{ .reg .b16 h; cvt.u16.u32 h, %1; cvt.f32.f16 %0, h; }" : "=f"(x) : "r"(bits));
  return x;
}
HELPER unsigned pack_half(float x) {
  unsigned bits;
  asm("{ .reg .b16 h; cvt.rn.f16.f32 h, %1; cvt.u32.u16 %0, h; }" : "=r"(bits) : "f"(x));
  return bits;
}
)";

/// `dialect` with the helpers in use. `helper_qualifiers` declare a function that kernels may call.
inline emit::ThreadDialect with_helpers(emit::ThreadDialect dialect,
                                        std::string_view helper_qualifiers) {
  using ir::Op;
  constexpr emit::Types narrow =
      emit::types(ir::Type::i8, ir::Type::u8, ir::Type::i16, ir::Type::u16);
  dialect.preamble.append("#define HELPER ").append(helper_qualifiers).append("\n").append(helpers);
  dialect.half_preamble = half_helpers;
  // Where one side of a select is a sum that the warp shares, ptxas 13 can select in the register
  // that holds the sum, and so give all items one item's result.
  dialect.double_preamble.append("HELPER double own_f64(double x) { OWN_64(x, \"+d\") }\n");
  dialect.own_copy = {"",        "own_b32", "own_b32", "own_b32", "own_b32", "own_b32",
                      "own_b32", "own_b64", "own_b64", "own_f32", "own_f64"};
  auto& operations = dialect.expressions.operations;
  operations.insert(
      operations.begin(),
      {
          // The libraries' own approximations spend instructions on denormal arguments.
          {Op::fast_sqrt, emit::float_types, "fast_sqrt({0})"},
          {Op::fast_rsqrt, emit::float_types, "fast_rsqrt({0})"},
          {Op::rsqrt_estimate, emit::float_types, "fast_rsqrt({0})"},
          // Negated in 16 bits, -32768 widens to +32768 (CUDA 13.0). Bytes are computed in those
          // registers too, so all narrow arithmetic stays in 32.
          {Op::add, narrow, "({T})opaque(({U}){0} + ({U}){1})"},
          {Op::subtract, narrow, "({T})opaque(({U}){0} - ({U}){1})"},
          {Op::multiply, narrow, "({T})opaque(({U}){0} * ({U}){1})"},
          {Op::negate, narrow, "({T})opaque(-({U}){0})"},
          // These are struck most, so they are guarded even where we do not see a shared side.
          {Op::select, emit::long_types, "({T})blend({0}, {1}, {2})"},
      });
  return dialect;
}

/// Defines `add_f32`, `add_f64` and their kin for a type, given its names in C, in PTX and in a
/// constraint.
inline constexpr std::string_view rounded_helpers = R"(#define ROUNDED(op, T, type, to, from) \
  HELPER T op##_##type(T a, T b) { T c; asm(#op ".rn." #type " %0, %1, %2;" : to(c) : from(a), from(b)); return c; }
#define ARITHMETIC(T, type, to, from) \
  ROUNDED(add, T, type, to, from) ROUNDED(sub, T, type, to, from) \
  ROUNDED(mul, T, type, to, from) ROUNDED(div, T, type, to, from) \
  HELPER T sqrt_##type(T a) { T c; asm("sqrt.rn." #type " %0, %1;" : to(c) : from(a)); return c; }
ARITHMETIC(float, f32, "=f", "f")
)";

/// A dialect from `with_helpers`, for exact math: the assembler, which no pragma reaches, fuses
/// no instruction that names its rounding.
inline emit::ThreadDialect with_named_rounding(emit::ThreadDialect dialect) {
  using ir::Op;
  constexpr emit::Types f32 = emit::types(ir::Type::f32);
  constexpr emit::Types f64 = emit::types(ir::Type::f64);
  dialect.preamble.append(rounded_helpers);
  dialect.double_preamble.append("ARITHMETIC(double, f64, \"=d\", \"d\")\n");
  auto& operations = dialect.expressions.operations;
  operations.insert(operations.begin(), {
                                            {Op::add, f32, "add_f32({0}, {1})"},
                                            {Op::add, f64, "add_f64({0}, {1})"},
                                            {Op::subtract, f32, "sub_f32({0}, {1})"},
                                            {Op::subtract, f64, "sub_f64({0}, {1})"},
                                            {Op::multiply, f32, "mul_f32({0}, {1})"},
                                            {Op::multiply, f64, "mul_f64({0}, {1})"},
                                            {Op::divide, f32, "div_f32({0}, {1})"},
                                            {Op::divide, f64, "div_f64({0}, {1})"},
                                            {Op::sqrt, f32, "sqrt_f32({0})"},
                                            {Op::sqrt, f64, "sqrt_f64({0})"},
                                        });
  return dialect;
}

}  // namespace crosslane::ptx
