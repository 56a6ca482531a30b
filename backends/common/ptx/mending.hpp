#pragma once

// Changes to the PTX that NVIDIA's compilers have made, where no source could bring them about.

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace crosslane::ptx {

/// From sm_90 on, ptxas 13.0 joins two signed minima or maxima into one instruction, and can drop
/// the negation of an operand. Compilers make such negations themselves, to count a loop's turns.
inline bool may_lose_negation(std::string_view ptx) {
  const auto has = [&](std::string_view text) { return ptx.find(text) != std::string_view::npos; };
  return has("\tneg.s32") && (has("min.s32") || has("max.s32"));
}

/// Each `neg.s32 d, a;` becomes two instructions that ptxas keeps.
inline std::string with_safe_negations(std::string ptx) {
  constexpr std::string_view negation = "\tneg.s32";
  for (auto at = ptx.find(negation); at != std::string::npos; at = ptx.find(negation, at)) {
    const std::size_t result = at + negation.size();
    const std::size_t comma = ptx.find(',', result);
    const std::size_t end = ptx.find(';', comma);
    ptx.replace(at, end + 1 - at,
                fmt::format("\t{{ .reg .b32 xl_not; not.b32 xl_not{}; add.s32{}, xl_not, 1; }}",
                            ptx.substr(comma, end - comma), ptx.substr(result, comma - result)));
  }
  return ptx;
}

/// Unless told that one group may fill a multiprocessor, ptxas saves registers for many.
inline std::string with_all_registers(std::string ptx) {
  const std::size_t group_size = ptx.find("\n.reqntid");
  if (group_size != std::string::npos) ptx.insert(group_size, "\n.minnctapersm 1");
  return ptx;
}

/// CUDA source that NVRTC only assembles, into the kernels of `ptx`. It takes PTX only within a
/// function, so that ends one empty function and begins another.
inline std::string as_cuda_source(std::string_view ptx) {
  const std::size_t after_header = ptx.find('\n', ptx.find("\n.address_size") + 1);
  std::string source = R"(__global__ void before_kernel() { asm volatile("ret; })";
  for (const char c : ptx.substr(after_header, ptx.find('\0') - after_header)) {
    if (c == '"' || c == '\\' || c == '\n') source += '\\';
    source += c == '\n' ? 'n' : c;
  }
  return source + R"(\n.func after_kernel() {"); })";
}

}  // namespace crosslane::ptx
