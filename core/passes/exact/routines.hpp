#pragma once

// The elementary functions, from operations that IEEE 754 defines to the last bit. Each reduces
// its argument and sums a Taylor series. Programs rely on their bits, so no step may change.

#include "core/passes/exact/term.hpp"

namespace crosslane::passes::exact {

Term exp(const Term& x);
Term exp2(const Term& x);
Term tanh(const Term& x);
Term log(const Term& x);
Term log2(const Term& x);
Term pow(const Term& x, const Term& y);

Term sin(const Term& x);
Term cos(const Term& x);
Term tan(const Term& x);
Term asin(const Term& x);
Term acos(const Term& x);
Term atan2(const Term& y, const Term& x);

}  // namespace crosslane::passes::exact
