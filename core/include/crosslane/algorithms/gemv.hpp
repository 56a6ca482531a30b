#pragma once

#include <crosslane/algorithms/detail/tree_fold.hpp>
#include <crosslane/queue.hpp>

#include <functional>

namespace crosslane {

/// A sparse matrix as compressed rows: row r has the entries from `row_starts[r]` up to
/// `row_starts[r + 1]`, and every column index is below `columns`.
template <Real T>
struct CsrView {
  View<std::uint32_t> row_starts;
  View<std::uint32_t> column_indices;
  View<T> values;
  std::int64_t columns = 0;

  [[nodiscard]] std::int64_t rows() const {
    return std::max<std::int64_t>(row_starts.size() - 1, 0);
  }
};

/// The body of a kernel that is launched over the rows of `a`: calls `finish(row, product)` in one
/// item for each row, with the product of that row and `x`. It declares the kernel's groups, so
/// it stands outside all branches. Where `wanted`, the same in all items, is false it does nothing.
template <Real T, class Finish>
void for_each_row_product(const In<T, 2>& a, const In<T>& x, Finish finish,
                          const Value<bool>& wanted = true) {
  // Rows that a group does side by side share their loads of x.
  const int rows = positive_tunable("rows", traits().vector_bytes > 0 ? 4 : 1, {1, 2, 4, 8, 16});
  const int loads = detail::order_tunable("loads", traits().vector_bytes > 0 ? 4 : 2, 4);
  const int run = math_mode() == Math::exact ? 1 : elements_per_access<T>();
  const Group group(streaming_group_size<T>(2048 / sizeof(T)), Covers{rows});
  const Index first_row = group.index() * rows;

  std::vector<Span<T, detail::Access::read>> spans;
  spans.reserve(rows);
  for (int r = 0; r < rows; ++r) spans.push_back(a.row(min(first_row + r, a.height() - 1)));
  const auto products = [&](const Index& column) {
    const Value<T> factor = x[column];
    std::vector<Value<T>> terms;
    terms.reserve(spans.size());
    for (const auto& row : spans) terms.push_back(row[column] * factor);
    return terms;
  };
  const detail::TreeFold fold(group, run, loads, std::vector<Value<T>>(rows), products,
                              std::plus<>{});

  std::vector<Var<T>> shares(rows);
  for (const Index first : range(0, select(wanted, a.width(), 0), detail::fold_tile)) {
    const std::vector<Value<T>> parts = fold(first, a.width());
    for (int r = 0; r < rows; ++r) shares[r] += parts[r];
  }
  std::vector<Value<T>> totals;
  totals.reserve(rows);
  for (const Var<T>& share : shares) totals.push_back(group.reduce(share, std::plus<>{}));
  if_(wanted & (group.item() == 0), [&] {
    for (int r = 0; r < rows; ++r) {
      if_(first_row + r < a.height(), [&] { finish(first_row + r, totals[r]); });
    }
  });
}

/// The same for a matrix given as the arrays of a `CsrView`, as the body of an item kernel.
template <Real T, class Finish>
void for_each_row_product(const In<std::uint32_t>& row_starts,
                          const In<std::uint32_t>& column_indices, const In<T>& values,
                          const In<T>& x, Finish finish, const Value<bool>& wanted = true) {
  if_(wanted, [&] {
    const Index row = item();
    const Value<std::uint32_t> first = row_starts[row];
    Var<T> total;
    for (const auto entry : range(first, row_starts[row + 1])) {
      const Value<T> factor = x[column_indices[entry]];
      total += values[entry] * factor;
    }
    finish(row, Value<T>(total));
  });
}

namespace detail {

template <class T>
auto scale_into(const InOut<T>& y, const Value<T>& alpha, const Value<T>& beta) {
  return [&](const Index& row, const Value<T>& product) {
    Var<T> result = alpha * product;
    if_(beta != 0, [&] { result += beta * y[row]; });
    y[row] = result;
  };
}

inline void check_gemv_shapes(std::int64_t rows, std::int64_t columns, std::int64_t x,
                              std::int64_t y) {
  if (x == columns && y == rows) return;
  throw UsageError("gemv: the matrix has " + std::to_string(rows) + " rows and " +
                   std::to_string(columns) + " columns, but y has " + std::to_string(y) +
                   " elements and x has " + std::to_string(x));
}

}  // namespace detail

/// y = alpha * a * x + beta * y, for a matrix of `a.height()` rows. Where beta is 0, y is not read.
template <Real T>
void gemv(const Queue& queue, std::type_identity_t<T> alpha, const View<T, 2>& a, const View<T>& x,
          std::type_identity_t<T> beta, const View<T>& y) {
  static const auto& kernel = detail::lasting_kernel(
      "gemv", [](InOut<T> result, In<T, 2> matrix, In<T> vector, Value<T> scale, Value<T> kept) {
        for_each_row_product(matrix, vector, detail::scale_into(result, scale, kept));
      });
  detail::check_gemv_shapes(a.height(), a.width(), x.size(), y.size());
  queue.launch(kernel, a.height(), y, a, x, alpha, beta);
}

/// The same for a sparse matrix.
template <Real T>
void gemv(const Queue& queue, std::type_identity_t<T> alpha, const CsrView<T>& a, const View<T>& x,
          std::type_identity_t<T> beta, const View<T>& y) {
  static const auto& kernel = detail::lasting_kernel(
      "gemv_csr", [](InOut<T> result, In<std::uint32_t> starts, In<std::uint32_t> columns,
                     In<T> values, In<T> vector, Value<T> scale, Value<T> kept) {
        for_each_row_product(starts, columns, values, vector,
                             detail::scale_into(result, scale, kept));
      });
  detail::check_gemv_shapes(a.rows(), a.columns, x.size(), y.size());
  if (a.column_indices.size() != a.values.size()) {
    throw UsageError("gemv: the matrix needs as many column indices as values");
  }
  queue.launch(kernel, a.rows(), y, a.row_starts, a.column_indices, a.values, x, alpha, beta);
}

}  // namespace crosslane
