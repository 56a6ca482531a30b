#pragma once

// What NVIDIA's CUDA and OpenCL compilers both need, as inline PTX.

#include "core/emit/dialect.hpp"

namespace crosslane::ptx {

/// Follows a definition of HELPER, which declares a function that kernels may call.
inline constexpr std::string_view helpers =
    R"(HELPER float fast_sqrt(float x) { asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
HELPER float fast_rsqrt(float x) { asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x)); return x; }
HELPER unsigned opaque(unsigned x) { asm("mov.b32 %0, %0;" : "+r"(x)); return x; }

)";

/// `dialect` with the helpers in use. `helper_qualifiers` declare a function that kernels may call.
inline emit::ThreadDialect with_helpers(emit::ThreadDialect dialect,
                                        std::string_view helper_qualifiers) {
  using ir::Op;
  constexpr emit::Types shorts = emit::types(ir::Type::i16, ir::Type::u16);
  dialect.preamble.append("#define HELPER ").append(helper_qualifiers).append("\n").append(helpers);
  auto& operations = dialect.expressions.operations;
  operations.insert(
      operations.begin(),
      {
          // The libraries' own approximations spend instructions on denormal arguments.
          {Op::fast_sqrt, emit::float_types, "fast_sqrt({0})"},
          {Op::fast_rsqrt, emit::float_types, "fast_rsqrt({0})"},
          // Negated in 16 bits, -32768 widens to +32768 (CUDA 13.0), so arithmetic stays in 32.
          {Op::add, shorts, "({T})opaque(({U}){0} + ({U}){1})"},
          {Op::subtract, shorts, "({T})opaque(({U}){0} - ({U}){1})"},
          {Op::multiply, shorts, "({T})opaque(({U}){0} * ({U}){1})"},
          {Op::negate, shorts, "({T})opaque(-({U}){0})"},
      });
  return dialect;
}

}  // namespace crosslane::ptx
