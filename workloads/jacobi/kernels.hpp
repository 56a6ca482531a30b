#pragma once

// A pass over iterate k finds the residual of that iterate and makes iterate k + 1. So the decision
// on step k falls one pass late, while iterate k is still there, and takes no product of its own.

#include <crosslane/algorithms/gemv.hpp>
#include <crosslane/crosslane.hpp>

namespace crosslane::workloads::jacobi {

/// `running` is not zero, so that a device that only generates source, and reads zeros, stops.
namespace status {
inline constexpr int out_of_steps = 0;
inline constexpr int running = 1;
inline constexpr int converged = 2;
inline constexpr int diverged = 3;
}  // namespace status

/// A run that ends with a residual above this has diverged.
inline constexpr int hopeless_residual = 1000;

/// What a pass finds, over some or all components.
template <class T>
struct Findings {
  /// Of the old iterate's residual, in a unit that keeps them from overflowing.
  T squares;
  /// The largest change from the old iterate to the new, and the largest component of the new.
  T change, largest;
};

template <class T>
struct State {
  /// The last step that was judged, with its change and its residual.
  std::int64_t steps = -1;
  T change = 0, residual = 0;
  /// What is known so far of the step after it.
  T next_change = std::numeric_limits<T>::infinity(), next_largest = 0;
  int status = status::running;
};

}  // namespace crosslane::workloads::jacobi

CROSSLANE_STRUCT(crosslane::workloads::jacobi::Findings<float>, squares, change, largest);
CROSSLANE_STRUCT(crosslane::workloads::jacobi::Findings<double>, squares, change, largest);
CROSSLANE_STRUCT(crosslane::workloads::jacobi::State<float>, steps, change, residual, next_change,
                 next_largest, status);
CROSSLANE_STRUCT(crosslane::workloads::jacobi::State<double>, steps, change, residual, next_change,
                 next_largest, status);

namespace crosslane::workloads::jacobi {

/// next = x + (b - A x) / diagonal, unless the iteration has stopped. `Matrix` is the parameters
/// that hold A, dense or sparse.
template <class T, class... Matrix>
void sweep(Out<T> next, Out<T> residuals, In<State<T>> state, In<T> x, In<T> b, In<T> diagonal,
           Matrix... a) {
  const auto update = [&](const Index& row, const Value<T>& product) {
    const Value<T> residual = b[row] - product;
    const Value<T> correction = residual / diagonal[row];
    residuals[row] = residual;
    next[row] = x[row] + correction;
  };
  for_each_row_product(a..., x, update, state[0].status == status::running);
}

template <class T>
Value<Findings<T>> findings_at(const Index& i, const In<T>& next, const In<T>& residuals,
                               const In<T>& x, const Value<T>& inverse_unit) {
  const Value<T> residual = residuals[i] * inverse_unit;
  const Value<T> component = next[i];
  const Value<T> change = abs(component - x[i]);
  return {residual * residual, change, abs(component)};
}

template <class T>
Value<Findings<T>> merge_findings(const Value<Findings<T>>& a, const Value<Findings<T>>& b) {
  return {a.squares + b.squares, max(a.change, b.change), max(a.largest, b.largest)};
}

/// Judges one more step. Each comparison is one that a NaN fails.
template <class T>
void decide(InOut<State<T>> state, In<Findings<T>> findings, Value<T> length_of_b,
            Value<T> tolerance, Index most_steps) {
  const Value<State<T>> old = state[0];
  if_(old.status == status::running, [&] {
    const Value<Findings<T>> found = findings[0];
    const Index steps = old.steps + 1;
    const Value<T> residual = sqrt(found.squares) / length_of_b;
    const Value<bool> settled = old.next_change < tolerance * max(old.next_largest, 1);

    Var<int> verdict = status::running;
    if_(steps >= most_steps, [&] {
      verdict =
          select(residual <= hopeless_residual, Value(status::out_of_steps), status::diverged);
    });
    if_(settled & (residual < tolerance), [&] { verdict = status::converged; });
    if_(!isfinite(old.next_largest), [&] { verdict = status::diverged; });
    state[0] =
        Value<State<T>>(steps, old.next_change, residual, found.change, found.largest, verdict);
  });
}

}  // namespace crosslane::workloads::jacobi
