#include "backends/opencl/dialect.hpp"

#include "backends/common/ptx/ptx.hpp"
#include "core/compiler/emit/exact_source.hpp"

namespace crosslane::opencl {
namespace {

using emit::all_types;
using emit::float_types;
using emit::long_types;
using ir::AtomicOp;
using ir::Op;

constexpr emit::TypeNames type_names{"bool", "char", "uchar", "short", "ushort", "int",
                                     "uint", "long", "ulong", "float", "double"};

constexpr std::string_view standard_fence =
    "atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, "
    "memory_scope_device)";

emit::ExpressionDialect expressions() {
  return {
      .type_names = type_names,
      .long_suffix = "l",
      .math_function = "{0}",
      .operations =
          {
              {Op::bit_cast, all_types, "as_{T}({0})"},
              {Op::popcount, all_types, "popcount({0})"},
              {Op::count_leading_zeros, all_types, "clz({0})"},
              {Op::multiply_high, all_types, "mul_hi({0}, {1})"},
              {Op::rsqrt, float_types, "rsqrt({0})"},
              {Op::fast_rsqrt, float_types, "rsqrt({0})"},
              {Op::rsqrt_estimate, float_types, "rsqrt({0})"},
          },
      .atomics =
          {
              {AtomicOp::load, all_types, "*{0}"},
              {AtomicOp::exchange, long_types, "atom_xchg({0}, {1})"},
              {AtomicOp::exchange, all_types, "atomic_xchg({0}, {1})"},
              {AtomicOp::compare_exchange, long_types, "atom_cmpxchg({0}, {1}, {2})"},
              {AtomicOp::compare_exchange, all_types, "atomic_cmpxchg({0}, {1}, {2})"},
              {AtomicOp::add, long_types, "atom_add({0}, {1})"},
              {AtomicOp::add, all_types, "atomic_add({0}, {1})"},
              {AtomicOp::min, long_types, "atom_min({0}, {1})"},
              {AtomicOp::min, all_types, "atomic_min({0}, {1})"},
              {AtomicOp::max, long_types, "atom_max({0}, {1})"},
              {AtomicOp::max, all_types, "atomic_max({0}, {1})"},
              {AtomicOp::bit_and, long_types, "atom_and({0}, {1})"},
              {AtomicOp::bit_and, all_types, "atomic_and({0}, {1})"},
              {AtomicOp::bit_or, long_types, "atom_or({0}, {1})"},
              {AtomicOp::bit_or, all_types, "atomic_or({0}, {1})"},
              {AtomicOp::bit_xor, long_types, "atom_xor({0}, {1})"},
              {AtomicOp::bit_xor, all_types, "atomic_xor({0}, {1})"},
          },
      .local_id = "((int)get_local_id(0))",
      .group_id = "((long)get_group_id({0}))",
  };
}

emit::ThreadDialect opencl_c() {
  constexpr std::string_view fence = "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
  return {
      .expressions = expressions(),
      .double_preamble = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
      .long_atomics_preamble =
          "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
          "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n",
      .kernel_head = "__kernel __attribute__((reqd_work_group_size({0}, 1, 1))) void",
      .restrict_keyword = "restrict ",
      .pointer_qualifiers = {"__global ", "__local ", "__private ", "__constant "},
      .array_qualifiers = {"", "__local ", "", "__constant "},
      .buffers_have_offsets = true,
      .vector_stems = type_names,
      .vector_literal = "({0})({1})",
      .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
      .fences = {fence, fence},
  };
}

void use_natives(emit::ThreadDialect& dialect) {
  auto& operations = dialect.expressions.operations;
  operations.insert(operations.begin(),
                    {
                        {Op::fast_divide, float_types, "native_divide({0}, {1})"},
                        {Op::fast_sqrt, float_types, "native_sqrt({0})"},
                        {Op::fast_rsqrt, float_types, "native_rsqrt({0})"},
                        {Op::rsqrt_estimate, float_types, "native_rsqrt({0})"},
                        {Op::fast_exp, float_types, "native_exp({0})"},
                        {Op::fast_log, float_types, "native_log({0})"},
                        {Op::fast_sin, float_types, "native_sin({0})"},
                        {Op::fast_cos, float_types, "native_cos({0})"},
                    });
}

/// One step of Newton's doubles the bits, and is left out where the root is 0 or infinite.
void refine_native_rsqrt(emit::ThreadDialect& dialect) {
  dialect.preamble.append(R"(static inline float refined_rsqrt(float x) {
  const float y = native_rsqrt(x), error = 1 - x * y * y;
  return fabs(error) < 1 ? y + 0.5f * y * error : y;
}
)");
  auto& operations = dialect.expressions.operations;
  operations.insert(operations.begin(), {{Op::fast_rsqrt, float_types, "refined_rsqrt({0})"},
                                         {Op::rsqrt_estimate, float_types, "native_rsqrt({0})"}});
}

/// OpenCL has no atomic addition of floats, and swapping until it works is a hundred times slower
/// where many items meet.
void add_floats_in_ptx(emit::ThreadDialect& dialect) {
  dialect.preamble.append(R"(#define ADD_IN(space, in_ptx, T, type, to, from) \
  static inline __attribute__((overloadable)) T add_real(space T* p, T x) { \
    T old; asm volatile("atom." in_ptx ".add." type " %0, [%1], %2;" : to(old) : "l"(p), from(x) : "memory"); return old; }
#define ADD_REAL(T, type, to, from) ADD_IN(__global, "global", T, type, to, from) ADD_IN(__local, "shared", T, type, to, from)
ADD_REAL(float, "f32", "=f", "f")
)");
  dialect.double_preamble.append("ADD_REAL(double, \"f64\", \"=d\", \"d\")\n");
  auto& atomics = dialect.expressions.atomics;
  atomics.insert(atomics.begin(), {AtomicOp::add, float_types, "add_real({0}, {1})"});
}

}  // namespace

emit::ThreadDialect dialect(const Quirks& quirks, Math math) {
  emit::ThreadDialect language = opencl_c();
  if (quirks.natives == Natives::accurate) use_natives(language);
  if (quirks.natives == Natives::rsqrt_is_an_estimate) refine_native_rsqrt(language);
  if (quirks.takes_ptx) {
    // In OpenCL, the Clang that PoCL uses knows only the longer word.
    language.preamble.append("#ifndef asm\n#define asm __asm__\n#endif\n");
    language = ptx::with_helpers(std::move(language), "static inline");
    add_floats_in_ptx(language);
  }
  if (quirks.device_fence != DeviceFence::of_group) {
    language.fences[static_cast<std::size_t>(Scope::device)] =
        quirks.device_fence == DeviceFence::of_ptx ? R"(asm volatile("membar.gl;" ::: "memory"))"
                                                   : standard_fence;
  }
  // Past a barrier that a group may skip, PoCL 3 copies the code for each edge into a join, and
  // sends all items into the first item's copy (github.com/pocl/pocl/pull/2269). An instruction
  // that LLVM may neither remove nor copy makes the items meet before they reach such a join.
  // PoCL 5 aborts on it.
  if (quirks.needs_rejoin_marker) language.rejoin_marker = R"(__asm__ volatile(""))";
  if (math == Math::exact) {
    if (quirks.takes_ptx) language = ptx::with_named_rounding(std::move(language));
    language.preamble.insert(0, "#pragma OPENCL FP_CONTRACT OFF\n").insert(0, emit::exact_notice);
  } else if (!quirks.takes_ptx) {
    // Unasked, Clang fuses only within a statement, and each of ours holds one operation.
    language.preamble.append("#ifdef __AMDGCN__\n#pragma clang fp contract(fast)\n#endif\n");
  }
  return language;
}

bool has_standard_fence(std::string_view source) {
  return source.find(standard_fence) != std::string_view::npos;
}

}  // namespace crosslane::opencl
