#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/crosslane.hpp>

#include <algorithm>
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

namespace detail {

template <Real T>
using RowFinish =
    std::type_identity_t<std::function<void(const Index& row, const Value<T>& product)>>;

}  // namespace detail

/// The body of a kernel that is launched over the rows of `a`: calls `finish(row, product)` in one
/// item for each row, with the product of that row and `x`. It declares the kernel's groups, so
/// it stands outside all branches. Where `wanted`, the same in all items, is false it does nothing.
template <class T, class = detail::IfReal<T>>
void for_each_row_product(const In<T, 2>& a, const In<T>& x, const detail::RowFinish<T>& finish,
                          const Value<bool>& wanted = true, Location where = Location::current());

/// The same for a matrix given as the arrays of a `CsrView`, as the body of an item kernel.
template <class T, class = detail::IfReal<T>>
void for_each_row_product(const In<std::uint32_t>& row_starts,
                          const In<std::uint32_t>& column_indices, const In<T>& values,
                          const In<T>& x, const detail::RowFinish<T>& finish,
                          const Value<bool>& wanted = true, Location where = Location::current());

/// y = alpha * a * x + beta * y, for a matrix of `a.height()` rows. Where beta is 0, y is not read.
template <class T, class = detail::IfReal<T>>
void gemv(const Queue& queue, std::type_identity_t<T> alpha, const View<T, 2>& a, const View<T>& x,
          std::type_identity_t<T> beta, const View<T>& y, Location where = Location::current());

/// The same for a sparse matrix.
template <class T, class = detail::IfReal<T>>
void gemv(const Queue& queue, std::type_identity_t<T> alpha, const CsrView<T>& a, const View<T>& x,
          std::type_identity_t<T> beta, const View<T>& y, Location where = Location::current());

}  // namespace crosslane
