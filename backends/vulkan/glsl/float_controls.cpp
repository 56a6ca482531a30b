#include "backends/vulkan/glsl/spirv.hpp"

#include <cstdint>
#include <cstring>
#include <set>
#include <vector>

namespace crosslane::vulkan {
namespace {

using Words = std::vector<std::uint32_t>;

// Numbers from the SPIR-V specification. An instruction begins with its length and its code.
constexpr std::size_t header_words = 5;
constexpr std::uint32_t op_execution_mode = 16, op_capability = 17, op_type_float = 22;
constexpr std::uint32_t op_extended = 12, op_decorate = 71, extended_fma = 50, no_contraction = 42;

struct Control {
  bool Features::Floats::* is_offered;
  std::uint32_t capability;
  std::uint32_t mode;
};

constexpr std::array<Control, 3> controls{{{&Features::Floats::keeps_denormals, 4464, 4459},
                                           {&Features::Floats::keeps_specials, 4466, 4461},
                                           {&Features::Floats::rounds_to_even, 4467, 4462}}};

constexpr std::uint32_t instruction(std::uint32_t code, std::uint32_t words) {
  return words << 16U | code;
}

/// `precise` does not reach `fma`, and Mesa then rearranges it, or splits and joins it at will.
void keep_fma_whole(Words& words) {
  std::size_t first_decoration = 0;
  std::set<std::uint32_t> decorated;
  Words decorations;
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16U) {
    const std::uint32_t code = words[at] & 0xffffU;
    if (code == op_decorate && first_decoration == 0) first_decoration = at;
    if (code == op_decorate && words[at + 2] == no_contraction) decorated.insert(words[at + 1]);
    if (code != op_extended || words[at + 4] != extended_fma) continue;
    const std::uint32_t result = words[at + 2];
    if (!decorated.contains(result))
      decorations.insert(decorations.end(), {instruction(op_decorate, 3), result, no_contraction});
  }
  words.insert(words.begin() + static_cast<std::ptrdiff_t>(first_decoration), decorations.begin(),
               decorations.end());
}

}  // namespace

std::string with_float_controls(const std::string& binary, const Features& features) {
  Words words(binary.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), binary.data(), binary.size());
  keep_fma_whole(words);
  // Every compute shader has one execution mode already, the size of its groups.
  std::size_t first_mode = 0;
  Words widths;
  for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16U) {
    const std::uint32_t code = words[at] & 0xffffU;
    if (code == op_execution_mode && first_mode == 0) first_mode = at;
    if (code == op_type_float) widths.push_back(words[at + 2]);
  }
  const std::uint32_t entry_point = words[first_mode + 1];
  Words capabilities;
  Words modes;
  for (const Control& control : controls) {
    const std::size_t before = modes.size();
    for (const std::uint32_t width : widths) {
      if (!(features.floats[width == 64 ? 1 : 0].*control.is_offered)) continue;
      modes.insert(modes.end(),
                   {instruction(op_execution_mode, 4), entry_point, control.mode, width});
    }
    if (modes.size() > before)
      capabilities.insert(capabilities.end(), {instruction(op_capability, 2), control.capability});
  }
  words.insert(words.begin() + static_cast<std::ptrdiff_t>(first_mode), modes.begin(), modes.end());
  words.insert(words.begin() + header_words, capabilities.begin(), capabilities.end());
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

}  // namespace crosslane::vulkan
