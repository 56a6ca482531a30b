#include "backends/vulkan/glsl/dialect.hpp"

#include <fmt/core.h>

namespace crosslane::vulkan {
namespace {

using emit::all_types;
using emit::long_types;
using emit::types;
using ir::AtomicOp;
using ir::Op;
using ir::Type;

constexpr emit::Types truths = types(Type::boolean);
constexpr emit::Types singles = types(Type::f32);
constexpr emit::Types doubles = types(Type::f64);
/// These are held in 32 bits, which spares two optional features.
constexpr emit::Types narrow = types(Type::i8, Type::u8, Type::i16, Type::u16);

std::vector<emit::Spelling<Op>> operations() {
  return {
      {Op::add, narrow, "narrowed({T}({0} + {1}), {N})"},
      {Op::subtract, narrow, "narrowed({T}({0} - {1}), {N})"},
      {Op::multiply, narrow, "narrowed({T}({0} * {1}), {N})"},
      {Op::negate, narrow, "narrowed({T}(-{0}), {N})"},
      {Op::shift_left, narrow, "narrowed({T}({0} << {1}), {N})"},
      {Op::bit_not, narrow, "narrowed({T}(~{0}), {N})"},
      {Op::convert, narrow, "narrowed({T}({0}), {N})"},
      // Unlike C's, GLSL's signed integers wrap.
      {Op::add, all_types, "{0} + {1}"},
      {Op::subtract, all_types, "{0} - {1}"},
      {Op::multiply, all_types, "{0} * {1}"},
      {Op::negate, all_types, "-{0}"},
      {Op::shift_left, all_types, "{0} << {1}"},
      {Op::convert, all_types, "{T}({0})"},
      // But % is undefined for negative operands.
      {Op::remainder, types(Type::i8, Type::i16, Type::i32, Type::i64), "{0} - {0} / {1} * {1}"},
      {Op::bit_and, truths, "{0} && {1}"},
      {Op::bit_or, truths, "{0} || {1}"},
      {Op::bit_xor, truths, "{0} != {1}"},
      {Op::bit_cast, singles, "uintBitsToFloat(uint({0}))"},
      {Op::bit_cast, doubles, "uint64BitsToDouble(uint64_t({0}))"},
      {Op::bit_cast, long_types, "{T}(doubleBitsToUint64({0}))"},
      {Op::bit_cast, all_types, "{T}(floatBitsToUint({0}))"},
      {Op::popcount, long_types, "uint64_t(bitCount(uint({0})) + bitCount(uint({0} >> 32)))"},
      {Op::popcount, all_types, "uint(bitCount({0}))"},
      {Op::count_leading_zeros, long_types, "leading_zeros({0})"},
      {Op::count_leading_zeros, all_types, "uint(31 - findMSB({0}))"},
      {Op::multiply_high, types(Type::i32), "high_int({0}, {1})"},
      {Op::multiply_high, types(Type::u32), "high_uint({0}, {1})"},
      {Op::multiply_high, types(Type::i64), "high_long({0}, {1})"},
      {Op::multiply_high, types(Type::u64), "high_ulong({0}, {1})"},
      {Op::abs, all_types, "abs({0})"},
      {Op::round_even, singles, "round_float({0})"},
      {Op::round_even, doubles, "round_double({0})"},
      {Op::fast_rsqrt, singles, "inversesqrt({0})"},
      {Op::rsqrt_estimate, singles, "inversesqrt({0})"},
  };
}

emit::ThreadDialect plain_glsl() {
  return {
      .expressions =
          {
              .type_names = {"bool", "int", "uint", "int", "uint", "int", "uint", "int64_t",
                             "uint64_t", "float", "double"},
              .long_suffix = "l",
              .math_function = "{0}",
              .operations = operations(),
              .atomics =
                  {
                      {AtomicOp::load, all_types, "atomicLoad({0}, gl_ScopeDevice, 0, 0)"},
                      {AtomicOp::exchange, all_types, "atomicExchange({0}, {1})"},
                      {AtomicOp::compare_exchange, all_types, "atomicCompSwap({0}, {1}, {2})"},
                      {AtomicOp::add, all_types, "atomicAdd({0}, {1})"},
                      {AtomicOp::min, all_types, "atomicMin({0}, {1})"},
                      {AtomicOp::max, all_types, "atomicMax({0}, {1})"},
                      {AtomicOp::bit_and, all_types, "atomicAnd({0}, {1})"},
                      {AtomicOp::bit_or, all_types, "atomicOr({0}, {1})"},
                      {AtomicOp::bit_xor, all_types, "atomicXor({0}, {1})"},
                  },
              .local_id = "local_id",
              .group_id = "int64_t(gl_WorkGroupID.{1})",
              .double_suffix = "lf",
              .reads_floats_as_doubles = true,
          },
      .vector_stems = {"", "", "", "", "", "ivec", "uvec", "i64vec", "u64vec", "vec", "dvec"},
      .vector_literal = "{0}({1})",
      .barrier = "group_barrier()",
      .fences = {"groupMemoryBarrier()", "memoryBarrier()"},
      .shuffle = "subgroupShuffle({0}, uint({1}))",
      .ballot = "packUint2x32(subgroupBallot({0}).xy)",
      // Without `precise` a driver may rearrange sums, and assume that no number is NaN.
      .value_qualifiers = {"", "precise "},
      .stored_types = {"", "int8_t", "uint8_t", "int16_t", "uint16_t"},
      .unroll_hints = {"[[dont_unroll]]", "// unroll {0}"},
  };
}

emit::ThreadDialect respelled(emit::ThreadDialect dialect,
                              const std::vector<emit::Spelling<Op>>& spellings) {
  auto& table = dialect.expressions.operations;
  table.insert(table.begin(), spellings.begin(), spellings.end());
  return dialect;
}

emit::ThreadDialect for_nvidia() {
  return respelled(
      plain_glsl(),
      {{Op::divide, singles, "quotient({0}, {1})"},
       {Op::sqrt, singles, "square_root({0})"},
       {Op::rsqrt, singles, "inverse_root({0})"},
       {Op::rsqrt, doubles, "1.0lf / sqrt({0})"},
       {Op::select, long_types, "{T}(select_halves({0}, uint64_t({1}), uint64_t({2})))"},
       {Op::min, long_types, "{T}(select_halves({0} < {1}, uint64_t({0}), uint64_t({1})))"},
       {Op::max, long_types, "{T}(select_halves({0} > {1}, uint64_t({0}), uint64_t({1})))"},
       {Op::popcount, long_types, "uint64_t(count_bits(uint({0})) + count_bits(uint({0} >> 32)))"},
       {Op::popcount, all_types, "count_bits({0})"}});
}

/// Against the faults of the optimiser that all of Mesa's drivers share.
emit::ThreadDialect guarded_for_mesa(emit::ThreadDialect dialect) {
  // Mesa 22.3 miscounts the turns of a loop with several breaks when it unrolls it.
  dialect.open_loop_hint = "[[dont_unroll]]";
  // It finds x < 0 false where it sees that x was widened.
  return respelled(std::move(dialect),
                   {{Op::convert, types(Type::i64), "{T}({0}) ^ {T}(hidden_zero())"}});
}

emit::ThreadDialect for_any_gpu() {
  return respelled(guarded_for_mesa(for_nvidia()),
                   {{Op::divide, doubles, "quotient64({0}, {1})"},
                    {Op::sqrt, doubles, "square_root64({0})"},
                    {Op::rsqrt, doubles, "quotient64(1.0lf, square_root64({0}))"}});
}

emit::ThreadDialect for_llvmpipe() {
  // Wherever it finds an operand to be 0, be that only after unrolling, it takes x * 0 and 0 / x
  // for 0, x + 0 for x, and x / 0 for anything, `precise` or not.
  emit::ThreadDialect dialect =
      respelled(guarded_for_mesa(plain_glsl()),
                {{Op::add, emit::float_types, "hidden_{T}({0}) + hidden_{T}({1})"},
                 {Op::subtract, emit::float_types, "hidden_{T}({0}) - hidden_{T}({1})"},
                 {Op::multiply, emit::float_types, "hidden_{T}({0}) * hidden_{T}({1})"},
                 {Op::divide, emit::float_types, "hidden_{T}({0}) / hidden_{T}({1})"},
                 {Op::rsqrt, emit::float_types, "1 / sqrt(hidden_{T}({0}))"}});
  // Mesa 22.3 aborts where the operand is a float's bits, unless an integer operation hides that.
  auto& atomics = dialect.expressions.atomics;
  atomics.insert(atomics.begin(),
                 {{AtomicOp::exchange, all_types, "atomicExchange({0}, {1} ^ {T}(hidden_zero()))"},
                  {AtomicOp::compare_exchange, all_types,
                   "atomicCompSwap({0}, {1} ^ {T}(hidden_zero()), {2} ^ {T}(hidden_zero()))"}});
  return dialect;
}

/// Code that holds `word` needs `text`.
struct Need {
  std::string_view word;
  std::string_view text;
};

/// Each may call those before it.
constexpr std::array<Need, 20> helpers{{
    // Macros, since Mesa is slow to inline thousands of calls.
    {"hidden_zero(", "#define hidden_zero() (gl_NumWorkGroups.z >> 31)"},
    {"hidden_float(",
     "#define hidden_float(x) uintBitsToFloat(floatBitsToUint(x) ^ hidden_zero())"},
    {"hidden_double(",
     "#define hidden_double(x) uint64BitsToDouble(doubleBitsToUint64(x) ^ hidden_zero())"},
    {"group_barrier(", R"(void group_barrier() {
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup,
                 gl_StorageSemanticsShared | gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
})"},
    // NVIDIA's compiler takes a signed result for a small positive number, unless that is hidden.
    // With two shifts instead, it has other faults.
    {"narrowed(", R"(uint narrowed(uint x, int bits) { return bitfieldExtract(x, 0, bits); }
int narrowed(int x, int bits) { return bitfieldExtract(x, 0, bits) ^ int(hidden_zero()); })"},
    {"leading_zeros(", R"(uint64_t leading_zeros(uint64_t x) {
  int of_high = 31 - findMSB(uint(x >> 32)), of_low = 63 - findMSB(uint(x));
  return uint64_t(of_high < 32 ? of_high : of_low);
})"},
    {"high_int(", "int high_int(int a, int b) { int h, l; imulExtended(a, b, h, l); return h; }"},
    {"high_uint(",
     "uint high_uint(uint a, uint b) { uint h, l; umulExtended(a, b, h, l); return h; }"},
    {"high_ulong(", R"(uint64_t high_ulong(uint64_t a, uint64_t b) {
  uint64_t a0 = uint(a), a1 = a >> 32, b0 = uint(b), b1 = b >> 32;
  uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + (a0 * b1 + uint(middle) >> 32);
})"},
    {"high_long(", R"(int64_t high_long(int64_t a, int64_t b) {
  return int64_t(high_ulong(uint64_t(a), uint64_t(b))) - (a >> 63 & b) - (b >> 63 & a);
})"},
    // shaderc rounds a constant itself, and gives zeros the wrong sign. A call prevents that.
    {"round_float(", "float round_float(float x) { return roundEven(x); }"},
    {"round_double(", "double round_double(double x) { return roundEven(x); }"},
    // NVIDIA's compiler can count the bits above those of a narrow element too.
    {"count_bits(", "uint count_bits(uint x) { return uint(bitCount(x & ~hidden_zero())); }"},
    // NVIDIA's compiler finds saturating arithmetic in plain selects, and does only 32 bits of it.
    {"select_halves(", R"(uint64_t select_halves(bool first, uint64_t a, uint64_t b) {
  return packUint2x32(first ? unpackUint2x32(a) : unpackUint2x32(b));
})"},
    // A GPU estimates these three, and only for arguments and reciprocals that are normal.
    {"quotient(", R"(float quotient(float a, float b) {
  float scale = abs(b) < 1e-37 ? 16777216.0 : 1.0;
  scale = abs(b) > 1e37 ? 0.0625 : scale;
  precise float x = a * scale, y = b * scale, inverse = 1.0 / y, rough = x * inverse;
  precise float better = fma(fma(-rough, y, x), inverse, rough);
  return min(abs(x), abs(rough)) > 1e-30 && abs(better) <= 3.4028234e38 ? better : rough;
})"},
    {"square_root(", R"(float square_root(float a) {
  bool is_tiny = a < 1e-29;
  precise float x = a * (is_tiny ? 281474976710656.0 : 0.25);
  precise float inverse = inversesqrt(x), rough = x * inverse;
  precise float better = fma(fma(-rough, rough, x), 0.5 * inverse, rough);
  precise float root = better * (is_tiny ? 5.9604644775390625e-8 : 2.0);
  return a == 0.0 || a > 3.4028234663852886e38 ? a : root;
})"},
    {"inverse_root(", R"(float inverse_root(float a) {
  bool is_tiny = abs(a) < 1.1754943508222875e-38;
  precise float raised = a * 16777216.0, root = inversesqrt(is_tiny ? raised : a);
  precise float lowered = root * 4096.0;
  return is_tiny ? lowered : root;
})"},
    // Vulkan asks no more of these in `double` than in `float`, and Mesa's are wrong for NaN and at
    // both ends of the range. Ours refine the estimates for `float`, with the exponents set aside.
    {"digits_of(",
     R"(bool is_ordinary(double x) { return x != 0.0lf && abs(x) <= 1.7976931348623157e308lf; }
double two_to(int power) { return packDouble2x32(uvec2(0, power + 1023 << 20)); }
double digits_of(double x, out int power) {
  bool is_tiny = abs(x) < 1e-300lf;
  precise double raised = x * two_to(is_tiny ? 64 : 0);
  uvec2 words = unpackDouble2x32(raised);
  power = int(words.y >> 20 & 0x7ff) - (is_tiny ? 1087 : 1023);
  return packDouble2x32(uvec2(words.x, words.y & 0x800fffffu | 0x3ff00000u));
})"},
    {"quotient64(", R"(double quotient64(double a, double b) {
  int a_power, b_power;
  double x = digits_of(a, a_power), y = digits_of(b, b_power), guess = 1.0 / float(y);
  int power = clamp(a_power - b_power, -1100, 1100);
  precise double inverse = fma(fma(-y, guess, 1.0lf), guess, guess), rough = x * inverse;
  precise double better = fma(fma(-rough, y, x), inverse, rough);
  precise double scaled = better * two_to(power / 2) * two_to(power - power / 2);
  // The reciprocal of 0 or of infinity differs from it in just the bits of the exponent.
  double flipped = packDouble2x32(unpackDouble2x32(b) ^ uvec2(0, 0x7ff00000u));
  precise double special = a * (is_ordinary(b) ? y : b != b ? b : flipped);
  return is_ordinary(a) && is_ordinary(b) ? scaled : special;
})"},
    {"square_root64(", R"(double square_root64(double a) {
  int power;
  precise double x = digits_of(a, power) * two_to(power & 1);
  double guess = inversesqrt(float(x));
  precise double inverse = fma(fma(-x * guess, guess, 1.0lf), 0.5lf * guess, guess);
  precise double rough = x * inverse;
  precise double root = fma(fma(-rough, rough, x), 0.5lf * inverse, rough) * two_to(power >> 1);
  return a < 0.0lf ? packDouble2x32(uvec2(0, 0x7ff80000u)) : is_ordinary(a) ? root : a;
})"},
}};

constexpr std::array<Need, 11> glsl_extensions{{
    {"", "GL_ARB_gpu_shader_int64"},
    {"buffer_reference", "GL_EXT_buffer_reference"},
    {"int8_t", "GL_EXT_shader_8bit_storage"},
    {"int16_t", "GL_EXT_shader_16bit_storage"},
    {"gl_Scope", "GL_KHR_memory_scope_semantics"},
    {"atomic", "GL_EXT_shader_atomic_int64"},
    {"atomicAdd", "GL_EXT_shader_atomic_float"},
    {"gl_Subgroup", "GL_KHR_shader_subgroup_basic"},
    {"subgroupBallot", "GL_KHR_shader_subgroup_ballot"},
    {"subgroupShuffle",
     "GL_KHR_shader_subgroup_shuffle : require\n#extension "
     "GL_EXT_shader_subgroup_extended_types_int64"},
    {"[[", "GL_EXT_control_flow_attributes"},
}};

bool holds(std::string_view code, std::string_view word) {
  return code.find(word) != std::string_view::npos;
}

}  // namespace

const emit::ThreadDialect& dialect(const Features& features) {
  // In the order of `Driver`. Never destroyed, since a static object's destructor may launch.
  static const auto* const dialects = new std::array{for_any_gpu(), for_nvidia(), for_llvmpipe()};
  return (*dialects)[static_cast<std::size_t>(features.driver)];
}

std::string helpers_for(std::string_view code) {
  std::string text;
  for (std::size_t k = helpers.size(); k-- > 0;) {
    const auto [call, definition] = helpers[k];
    if (holds(code, call) || holds(text, call)) text.insert(0, fmt::format("{}\n\n", definition));
  }
  return text;
}

std::string extensions_for(std::string_view code) {
  std::string text;
  for (const auto& [word, name] : glsl_extensions) {
    if (holds(code, word)) text += fmt::format("#extension {} : require\n", name);
  }
  return text;
}

}  // namespace crosslane::vulkan
