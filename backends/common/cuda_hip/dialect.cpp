#include "backends/common/cuda_hip/dialect.hpp"

namespace crosslane::cuda_hip {
namespace {

using emit::all_types;
using emit::float_types;
using emit::long_types;
using emit::types;
using ir::AtomicOp;
using ir::Op;
using ir::Type;

emit::ExpressionDialect expressions() {
  return {
      .type_names = {"bool", "signed char", "unsigned char", "short", "unsigned short", "int",
                     "unsigned", "long long", "unsigned long long", "float", "double"},
      .long_suffix = "ll",
      .math_function = "{0}{f}",
      .operations =
          {
              {Op::bit_cast, types(Type::f32), "__uint_as_float({0})"},
              {Op::bit_cast, types(Type::f64), "__longlong_as_double({0})"},
              {Op::bit_cast, long_types, "({T})__double_as_longlong({0})"},
              {Op::bit_cast, all_types, "({T})__float_as_uint({0})"},
              {Op::popcount, long_types, "__popcll({0})"},
              {Op::popcount, all_types, "__popc({0})"},
              {Op::count_leading_zeros, long_types, "__clzll({0})"},
              {Op::count_leading_zeros, all_types, "__clz({0})"},
              {Op::multiply_high, types(Type::i32), "__mulhi({0}, {1})"},
              {Op::multiply_high, types(Type::u32), "__umulhi({0}, {1})"},
              {Op::multiply_high, types(Type::i64), "__mul64hi({0}, {1})"},
              {Op::multiply_high, types(Type::u64), "__umul64hi({0}, {1})"},
              {Op::rsqrt, float_types, "rsqrt{f}({0})"},
              {Op::fast_divide, float_types, "__fdividef({0}, {1})"},
              {Op::fast_exp, float_types, "__expf({0})"},
              {Op::fast_log, float_types, "__logf({0})"},
              {Op::fast_sin, float_types, "__sinf({0})"},
              {Op::fast_cos, float_types, "__cosf({0})"},
          },
      .atomics =
          {
              {AtomicOp::load, all_types, "*{0}"},
              {AtomicOp::exchange, all_types, "({T})atomicExch(({U}*){0}, ({U}){1})"},
              {AtomicOp::compare_exchange, all_types,
               "({T})atomicCAS(({U}*){0}, ({U}){1}, ({U}){2})"},
              {AtomicOp::add, float_types, "atomicAdd({0}, {1})"},
              {AtomicOp::add, all_types, "({T})atomicAdd(({U}*){0}, ({U}){1})"},
              {AtomicOp::min, all_types, "atomicMin({0}, {1})"},
              {AtomicOp::max, all_types, "atomicMax({0}, {1})"},
              {AtomicOp::bit_and, all_types, "({T})atomicAnd(({U}*){0}, ({U}){1})"},
              {AtomicOp::bit_or, all_types, "({T})atomicOr(({U}*){0}, ({U}){1})"},
              {AtomicOp::bit_xor, all_types, "({T})atomicXor(({U}*){0}, ({U}){1})"},
          },
      .local_id = "((int)threadIdx.x)",
      .group_id = "((long long)blockIdx.{1})",
  };
}

}  // namespace

emit::ThreadDialect common_dialect() {
  return {
      .expressions = expressions(),
      .kernel_head = "extern \"C\" __global__ void __launch_bounds__({0})",
      .restrict_keyword = "__restrict__ ",
      .array_qualifiers = {"", "__shared__ ", "", "__device__ const "},
      .vector_stems = {"", "", "", "", "", "int", "uint", "longlong", "ulonglong", "float",
                       "double"},
      .vector_literal = "make_{0}({1})",
      .barrier = "__syncthreads()",
      .fences = {"__threadfence_block()", "__threadfence()"},
  };
}

}  // namespace crosslane::cuda_hip
