#pragma once

#include <any>
#include <functional>

#include "compare/peers/data.hpp"

namespace crosslane::peers::openmp {

/// The step for the data. loops.cpp is compiled once for each math mode, and for the CPU that
/// builds it: call neither before the running CPU is known to have its instructions.
template <Math Mode>
std::function<void()> bind_loops(const std::any& data, int threads);
template <>
std::function<void()> bind_loops<Math::standard>(const std::any& data, int threads);
template <>
std::function<void()> bind_loops<Math::fast>(const std::any& data, int threads);

}  // namespace crosslane::peers::openmp
