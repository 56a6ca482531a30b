#pragma once

// The host puts the definitions that the comment on a source names in front of it.

#include <fmt/format.h>

#include "compare/peers/opencl/opencl_peer.hpp"

namespace crosslane::peers::opencl {

inline constexpr std::size_t group_size = 256;

template <class Value>
std::string define(const char* name, const Value& value) {
  return fmt::format("#define {} {}\n", name, value);
}

template <class T>
std::string real_definitions(int lanes) {
  constexpr bool single = std::is_same_v<T, float>;
  const std::string name = single ? "float" : "double";
  return (single ? "" : "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n") + define("T", name) +
         define("T4", name + "4") + define("WIDE", name + std::to_string(lanes)) +
         define("VLOAD", "vload" + std::to_string(lanes)) + define("LANES", lanes);
}

inline Grid line_of(std::size_t items, std::size_t group) { return {{items, 1}, {group, 1}}; }

inline std::function<void()> in_sequence(const std::vector<std::function<void()>>& launches) {
  return [=] {
    for (const auto& launch : launches) launch();
  };
}

}  // namespace crosslane::peers::opencl
