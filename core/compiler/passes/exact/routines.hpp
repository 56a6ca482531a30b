#pragma once

// The elementary functions, from operations that IEEE 754 defines to the last bit. Each reduces
// its argument and sums a polynomial. Programs rely on their bits, so no step may change.

#include "core/compiler/passes/exact/term.hpp"

namespace crosslane::passes::exact {

Term exp(const Term& x);
Term exp2(const Term& x);
Term expm1(const Term& x);
Term sinh(const Term& x);
Term cosh(const Term& x);
Term tanh(const Term& x);

Term log(const Term& x);
Term log2(const Term& x);
Term log10(const Term& x);
Term log1p(const Term& x);

Term pow(const Term& x, const Term& y);
/// Shorter, and right also where a compiler fuses products with sums, which `pow` is not. Exact
/// math does not use it.
Term fusable_pow(const Term& x, const Term& y);
Term cbrt(const Term& x);
Term hypot(const Term& x, const Term& y);

Term erf(const Term& x);
Term erfc(const Term& x);
Term lgamma(const Term& x);

Term sin(const Term& x);
Term cos(const Term& x);
Term tan(const Term& x);
Term asin(const Term& x);
Term acos(const Term& x);
Term atan2(const Term& y, const Term& x);

struct Attempt {
  Term result;
  Term succeeded;
};

/// `sin`, `cos` or `tan` by a short reduction, which fails for large arguments and a few others.
/// Exact math does not use it.
Attempt attempt_circular(ir::Op op, const Term& x);

/// Nothing if `op` is none of these. A function of one argument ignores `b`.
inline std::optional<Term> elementary_function(ir::Op op, const Term& a, const Term& b) {
  switch (op) {
    case ir::Op::exp: return exp(a);
    case ir::Op::exp2: return exp2(a);
    case ir::Op::tanh: return tanh(a);
    case ir::Op::log: return log(a);
    case ir::Op::log2: return log2(a);
    case ir::Op::sin: return sin(a);
    case ir::Op::cos: return cos(a);
    case ir::Op::tan: return tan(a);
    case ir::Op::asin: return asin(a);
    case ir::Op::acos: return acos(a);
    case ir::Op::atan: return atan2(a, a.like(1));
    case ir::Op::atan2: return atan2(a, b);
    case ir::Op::pow: return pow(a, b);
    case ir::Op::expm1: return expm1(a);
    case ir::Op::log1p: return log1p(a);
    case ir::Op::log10: return log10(a);
    case ir::Op::sinh: return sinh(a);
    case ir::Op::cosh: return cosh(a);
    case ir::Op::cbrt: return cbrt(a);
    case ir::Op::erf: return erf(a);
    case ir::Op::erfc: return erfc(a);
    case ir::Op::lgamma: return lgamma(a);
    case ir::Op::hypot: return hypot(a, b);
    default: return {};
  }
}

}  // namespace crosslane::passes::exact
