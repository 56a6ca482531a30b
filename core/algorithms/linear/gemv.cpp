#include <crosslane/algorithms/detail/tree_fold.hpp>
#include <crosslane/algorithms/gemv.hpp>

#include <fmt/core.h>

namespace crosslane {
namespace {

detail::Record add_each(detail::Record sums, const detail::Record& terms) {
  for (std::size_t k = 0; k < sums.size(); ++k)
    sums[k] = builder::apply(builder::Op::add, {sums[k], terms[k]});
  return sums;
}

template <class T>
auto scale_into(const InOut<T>& y, const Value<T>& alpha, const Value<T>& beta) {
  return [&](const Index& row, const Value<T>& product) {
    Var<T> result = alpha * product;
    if_(beta != 0, [&] { result += beta * y[row]; });
    y[row] = result;
  };
}

void check_gemv_shapes(std::int64_t rows, std::int64_t columns, std::int64_t x, std::int64_t y) {
  if (x == columns && y == rows) return;
  throw UsageError(
      fmt::format("gemv: the matrix has {} rows and {} columns, but y has {} elements and x has {}",
                  rows, columns, y, x));
}

}  // namespace

template <class T, class>
void for_each_row_product(const In<T, 2>& a, const In<T>& x, const detail::RowFinish<T>& finish,
                          const Value<bool>& wanted, Location where) {
  const builder::CalledFrom call(where);
  // Rows that a group does side by side share their loads of x.
  const int rows = positive_tunable("rows", traits().vector_bytes > 0 ? 4 : 1, {1, 2, 4, 8, 16});
  const int loads = detail::order_tunable("loads", traits().vector_bytes > 0 ? 4 : 2, 4);
  const int run = math_mode() == Math::exact ? 1 : elements_per_access<T>();
  const Group group(streaming_group_size<T>(2048 / sizeof(T)), Covers{rows});
  const Index first_row = group.index() * rows;

  std::vector<InSpan<T>> spans;
  spans.reserve(rows);
  for (int r = 0; r < rows; ++r) spans.push_back(a.row(min(first_row + r, a.height() - 1)));
  const auto products = [&](const Index& column) {
    const Value<T> factor = x[column];
    detail::Record terms;
    terms.reserve(spans.size());
    for (const auto& row : spans) terms.push_back((row[column] * factor).handle());
    return terms;
  };
  const detail::TreeFold fold(group, run, loads, detail::Record(rows, Value<T>().handle()),
                              products, add_each);

  std::vector<Var<T>> shares(rows);
  for (const Index first : range(0, select(wanted, a.width(), 0), detail::fold_tile)) {
    const detail::Record parts = fold(first, a.width());
    for (int r = 0; r < rows; ++r) shares[r] += Value<T>(parts[r]);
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

template <class T, class>
void for_each_row_product(const In<std::uint32_t>& row_starts,
                          const In<std::uint32_t>& column_indices, const In<T>& values,
                          const In<T>& x, const detail::RowFinish<T>& finish,
                          const Value<bool>& wanted, Location where) {
  const builder::CalledFrom call(where);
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

template <class T, class>
void gemv(const Queue& queue, std::type_identity_t<T> alpha, const View<T, 2>& a, const View<T>& x,
          std::type_identity_t<T> beta, const View<T>& y, Location where) {
  const builder::CalledFrom call(where);
  static const auto& kernel = detail::lasting_kernel(
      "gemv", [](InOut<T> result, In<T, 2> matrix, In<T> vector, Value<T> scale, Value<T> kept) {
        for_each_row_product(matrix, vector, scale_into(result, scale, kept));
      });
  check_gemv_shapes(a.height(), a.width(), x.size(), y.size());
  queue.launch(kernel, a.height(), y, a, x, alpha, beta);
}

template <class T, class>
void gemv(const Queue& queue, std::type_identity_t<T> alpha, const CsrView<T>& a, const View<T>& x,
          std::type_identity_t<T> beta, const View<T>& y, Location where) {
  const builder::CalledFrom call(where);
  static const auto& kernel = detail::lasting_kernel(
      "gemv_csr", [](InOut<T> result, In<std::uint32_t> starts, In<std::uint32_t> columns,
                     In<T> values, In<T> vector, Value<T> scale, Value<T> kept) {
        for_each_row_product(starts, columns, values, vector, scale_into(result, scale, kept));
      });
  check_gemv_shapes(a.rows(), a.columns, x.size(), y.size());
  if (a.column_indices.size() != a.values.size()) {
    throw UsageError("gemv: the matrix needs as many column indices as values");
  }
  queue.launch(kernel, a.rows(), y, a.row_starts, a.column_indices, a.values, x, alpha, beta);
}

template void for_each_row_product(const In<float, 2>&, const In<float>&,
                                   const detail::RowFinish<float>&, const Value<bool>&, Location);
template void for_each_row_product(const In<double, 2>&, const In<double>&,
                                   const detail::RowFinish<double>&, const Value<bool>&, Location);
template void for_each_row_product(const In<std::uint32_t>&, const In<std::uint32_t>&,
                                   const In<float>&, const In<float>&,
                                   const detail::RowFinish<float>&, const Value<bool>&, Location);
template void for_each_row_product(const In<std::uint32_t>&, const In<std::uint32_t>&,
                                   const In<double>&, const In<double>&,
                                   const detail::RowFinish<double>&, const Value<bool>&, Location);
template void gemv(const Queue&, float, const View<float, 2>&, const View<float>&, float,
                   const View<float>&, Location);
template void gemv(const Queue&, double, const View<double, 2>&, const View<double>&, double,
                   const View<double>&, Location);
template void gemv(const Queue&, float, const CsrView<float>&, const View<float>&, float,
                   const View<float>&, Location);
template void gemv(const Queue&, double, const CsrView<double>&, const View<double>&, double,
                   const View<double>&, Location);

}  // namespace crosslane
