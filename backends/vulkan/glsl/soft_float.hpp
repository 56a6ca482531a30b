#pragma once

// Operations of IEEE 754 that Vulkan does not promise to the last bit, computed in integers.

#include "core/compiler/passes/exact/term.hpp"

namespace crosslane::vulkan::soft {

using passes::exact::Term;

Term fma(const Term& a, const Term& b, const Term& c);
Term divide(const Term& a, const Term& b);
Term sqrt(const Term& x);
Term fmod(ir::Builder& builder, const Term& a, const Term& b);

}  // namespace crosslane::vulkan::soft
