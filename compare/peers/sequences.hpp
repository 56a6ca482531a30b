#pragma once

// The plain data of reduce, scan and sort.

#include <algorithm>

#include "compare/peers/data.hpp"
#include "workloads/arrays/data.hpp"

namespace crosslane::peers {

template <class T>
using Terms = workloads::reduce::Data<T>;
template <class T>
using Prefixes = workloads::scan::Data<T>;
template <class T>
using Keys = workloads::sort::Data<T>;

using workloads::reduce::Operator;

template <class T>
bool has_nan(std::span<const T> numbers) {
  return std::ranges::any_of(numbers, [](T number) { return std::isnan(number); });
}

}  // namespace crosslane::peers
