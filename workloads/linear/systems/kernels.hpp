#pragma once

#include <crosslane/crosslane.hpp>

#include <crosslane/algorithms/gemv.hpp>

#include "workloads/linear/systems/referee.hpp"

namespace crosslane::workloads::linear_systems {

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

}  // namespace crosslane::workloads::linear_systems
