#pragma once

// A pass over iterate k finds the residual of that iterate and makes iterate k + 1. So the decision
// on step k falls one pass late, while iterate k is still there, and takes no product of its own.

#include <crosslane/algorithms/gemv.hpp>
#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/crosslane.hpp>

#include "workloads/linear/systems/state.hpp"

namespace crosslane::workloads::linear_systems {

// lines: jacobi
/// Finds b - A x, unless the iteration has stopped. It goes to `residuals`, and what
/// `derive(residual, x, diagonal)` makes of each component to `derived`. `Matrix` is the parameters
/// that hold A, dense or sparse. They may hold only some rows: then so do all but `x`.
template <class T, class... Matrix, class Derive>
auto residual_kernel(Derive derive) {
  return [=](Out<T> derived, Out<T> residuals, In<State<T>> state, In<T> x, In<T> x_of_rows,
             In<T> b, In<T> diagonal, Matrix... a) {
    const auto finish = [&](const Index& row, const Value<T>& product) {
      const Value<T> residual = b[row] - product;
      const Value<T> component = x_of_rows[row];
      residuals[row] = residual;
      derived[row] = derive(residual, component, diagonal[row]);
    };
    for_each_row_product(a..., x, finish, state[0].status == status::running);
  };
}
// lines: end

template <class T>
Value<Findings<T>> findings_at(const Index& i, const In<T>& next, const In<T>& residuals,
                               const In<T>& x, const In<T>& weight_roots,
                               const Value<Yardstick<T>>& b) {
  const Value<T> found = residuals[i];
  const Value<T> residual = found * b.inverse_unit;
  const Value<T> root = weight_roots[i];
  const Value<T> scaled = found * root * root;
  const Value<T> component = next[i];
  const Value<T> change = abs(component - x[i]);
  return {residual * residual, scaled * scaled, change, abs(component)};
}

template <class T>
Value<Findings<T>> merge_findings(const Value<Findings<T>>& a, const Value<Findings<T>>& b) {
  return {a.squares + b.squares, a.scaled_squares + b.scaled_squares, max(a.change, b.change),
          max(a.largest, b.largest)};
}

/// Judges one more step. Each comparison is one that a NaN fails.
///
/// The scaled residual gives the verdict. The plain one, to which the scales of the unknowns do not
/// matter, may ask for further steps as long as they gain something.
template <class T>
void decide(const InOut<State<T>>& state, const Value<Findings<T>>& found,
            const Value<Yardstick<T>>& b, const Value<T>& tolerance, const Index& most_steps) {
  const Value<State<T>> old = state[0];
  if_(old.status == status::running, [&] {
    const Index steps = old.steps + 1;
    const Value<T> residual = sqrt(found.squares) / b.length;
    const Value<T> scaled_length = sqrt(found.scaled_squares);
    const Value<T> scaled = scaled_length / b.scaled_length;
    const Value<bool> settled = old.next_change < tolerance * max(old.next_largest, 1);
    const Value<bool> plain_is_within = residual < tolerance;
    // An unknown that dwarfs the scaled b leaves a rounding error that does so too.
    const Value<T> rounding = old.next_largest * (4 * std::numeric_limits<T>::epsilon());
    const Value<bool> is_rounding = scaled_length < rounding * b.scaled_inverse_unit;
    const Value<bool> excused = plain_is_within & is_rounding;
    const Value<bool> within = settled & (excused | (scaled < tolerance));
    const Value<bool> arrived = within | (old.arrived != 0);
    const Value<bool> plain_falls = residual < old.residual;
    const Value<bool> falls = plain_falls | (scaled < old.scaled_residual);
    const Value<bool> is_last = steps >= most_steps;

    Var<int> verdict = status::running;
    if_(is_last, [&] {
      verdict = select(scaled <= hopeless_residual, Value(status::out_of_steps), status::diverged);
    });
    if_(within & plain_is_within, [&] { verdict = status::converged; });
    if_(arrived & (is_last | !falls), [&] { verdict = status::converged; });
    if_(!isfinite(old.next_largest), [&] { verdict = status::diverged; });
    state[0] = Value<State<T>>(steps, old.next_change, residual, scaled, found.change,
                               found.largest, verdict, cast<int>(arrived));
  });
}

template <class T>
void decide_on_findings(InOut<State<T>> state, In<Findings<T>> findings, Value<Yardstick<T>> b,
                        Value<T> tolerance, Index most_steps) {
  decide<T>(state, findings[0], b, tolerance, most_steps);
}

/// Up to this order, a second launch would take longer than one group does for all the findings.
inline constexpr std::int64_t largest_order_for_one_group = reduction_tile;

template <class T>
void survey_and_decide(InOut<State<T>> state, In<T> next, In<T> residuals, In<T> x,
                       In<T> weight_roots, Value<Yardstick<T>> b, Value<T> tolerance,
                       Index most_steps) {
  const Group group(streaming_group_size<T>(1024));
  const int run = math_mode() == Math::exact ? 1 : elements_per_access<T>();
  const auto term = [&](const Index& i) {
    return findings_at<T>(i, next, residuals, x, weight_roots, b);
  };
  const auto found = reduce_tile(group, 0, x.size(), Findings<T>{}, term, merge_findings<T>, run);
  if_(group.item() == 0, [&] { decide<T>(state, found, b, tolerance, most_steps); });
}

}  // namespace crosslane::workloads::linear_systems
