#include "backends/hip/dialect.hpp"

#include "backends/common/cuda_hip/dialect.hpp"
#include "core/compiler/emit/exact_source.hpp"

namespace crosslane::hip {
namespace {

/// The hardware's root is within one step of the true one, and is all that `sqrtf` gives in
/// hiprtc 5, whatever the options. The true root lies below the midpoint of two neighbours just
/// when x is at most their product. Tiny arguments are scaled, to keep that test from underflow.
constexpr std::string_view preamble = R"(#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif
#define RELAXED __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT

__device__ inline float rounded_sqrt(float x) {
  const bool is_tiny = x < 1e-28f;
  if (is_tiny) x *= 4294967296.0f;
  const float near = __builtin_amdgcn_sqrtf(x);
  const float below = __uint_as_float(__float_as_uint(near) - 1);
  const float above = __uint_as_float(__float_as_uint(near) + 1);
  const float root = fmaf(-below, near, x) <= 0 ? below : fmaf(-above, near, x) > 0 ? above : near;
  return is_tiny ? root * (1.0f / 65536) : root;
}

)";

/// The empty instruction keeps the rounding from being fused with the arithmetic before it.
constexpr std::string_view half_preamble =
    R"(__device__ inline float unpack_half(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
__device__ inline unsigned short pack_half(float x) {
  asm("" : "+v"(x));
  return x != x ? 0x7fff : __builtin_bit_cast(unsigned short, (_Float16)x);
}
)";

emit::ThreadDialect usual_dialect() {
  using emit::all_types;
  using emit::float_types;
  using ir::AtomicOp;
  using ir::Op;
  emit::ThreadDialect hip = cuda_hip::common_dialect();
  hip.preamble = preamble;
  hip.half_preamble = half_preamble;
  hip.shuffle = "__shfl({0}, {1})";
  hip.ballot = "__ballot({0})";
  auto& operations = hip.expressions.operations;
  operations.insert(operations.begin(),
                    {
                        {Op::sqrt, emit::types(ir::Type::f32), "rounded_sqrt({0})"},
                        // HIP's own __fdividef is a full division.
                        {Op::fast_divide, float_types, "{0} * __builtin_amdgcn_rcpf({1})"},
                        {Op::fast_sqrt, float_types, "__builtin_amdgcn_sqrtf({0})"},
                        {Op::fast_rsqrt, float_types, "__builtin_amdgcn_rsqf({0})"},
                        {Op::rsqrt_estimate, float_types, "__builtin_amdgcn_rsqf({0})"},
                    });
  auto& atomics = hip.expressions.atomics;
  atomics.insert(atomics.begin(),
                 {
                     // Through a volatile pointer it would be a slower, flat access.
                     {AtomicOp::load, all_types, "__hip_atomic_load(({T}*){0}, RELAXED)"},
                     // ROCm 5 lacks atomicMin and atomicMax for long long.
                     {AtomicOp::min, all_types, "__hip_atomic_fetch_min({0}, ({T}){1}, RELAXED)"},
                     {AtomicOp::max, all_types, "__hip_atomic_fetch_max({0}, ({T}){1}, RELAXED)"},
                 });
  return hip;
}

emit::ThreadDialect exact_dialect() {
  emit::ThreadDialect hip = usual_dialect();
  hip.preamble.insert(0, emit::exact_notice).append("#pragma clang fp contract(off)\n");
  return hip;
}

}  // namespace

emit::ThreadDialect dialect(Math math) {
  return math == Math::exact ? exact_dialect() : usual_dialect();
}

}  // namespace crosslane::hip
