#include "core/algorithms/linear/lu_kernels.hpp"
#include "core/algorithms/linear/lu_pivots.hpp"

#include <crosslane/algorithms/lu.hpp>

#include <fmt/core.h>

namespace crosslane {
namespace {

/// Panels are gathered into blocks, so that most work is in products with this many terms.
constexpr std::int64_t lu_block = std::int64_t{4} * linear::lu_panel;

std::int64_t order_of_square(Extent a) {
  if (a.x == a.y) return a.x;
  throw UsageError(
      fmt::format("lu: the matrix has {} rows and {} columns, but must be square", a.y, a.x));
}

/// An odd multiple of 16, so that the panel's columns do not compete for a cache's sets.
std::int64_t panel_pitch(std::int64_t order) { return ((order + 15) / 16 | 1) * 16; }

}  // namespace

template <Real T>
Lu<T>::Lu(const Device& device, const View<T, 2>& a)
    : a_(a),
      order_(order_of_square(a.extent())),
      panel_(device.buffer<T>(panel_pitch(order_) * linear::lu_panel)
                 .as_2d(order_, linear::lu_panel, panel_pitch(order_))),
      shares_(device.buffer<T>(order_)),
      first_weights_(device.buffer<T>(order_)),
      weights_(device.buffer<T>(order_)),
      scales_(device.buffer<T>(order_)),
      rows_(device.buffer<int>(order_)),
      pivots_(device.buffer<int>(linear::lu_panel)) {}

template <Real T>
void Lu<T>::factor(const Queue& queue, Location where) {
  const builder::CalledFrom call(where);
  static const auto& weigh = detail::lasting_kernel("lu_weigh", linear::weigh_rows<T>);
  static const auto& begin = detail::lasting_kernel("lu_begin", linear::begin_lu<T>);
  queue.launch(weigh, Groups{order_}, first_weights_, a_);
  queue.launch(begin, order_, shares_, rows_, scales_, weights_, first_weights_, a_);
  if (order_ > 0) factor_columns(queue, 0, order_);
  factored_ = true;
}

template <Real T>
void Lu<T>::solve(const Queue& queue, const View<T>& x, const View<T>& b, Location where) const {
  const builder::CalledFrom call(where);
  static const auto& gather = detail::lasting_kernel("lu_gather", linear::gather_rows<T>);
  if (b.size() != order_ || x.size() != order_) {
    throw UsageError(fmt::format("lu: the matrix has {} rows, but b has {} elements and x has {}",
                                 order_, b.size(), x.size()));
  }
  queue.launch(gather, order_, x, b, permutation(), scales_);
  solve_triangular(queue, a_, x, Triangle::lower, Diagonal::unit);
  solve_triangular(queue, a_, x, Triangle::upper);
}

template <Real T>
View<int> Lu<T>::permutation() const {
  require_factors();
  return rows_;
}

template <Real T>
View<T> Lu<T>::row_scales() const {
  require_factors();
  return scales_;
}

template <Real T>
std::optional<std::int64_t> Lu<T>::singular_column() const {
  require_factors();
  return linear::first_lost_pivot(shares_.read(), [this] { return a_.read(); });
}

template <Real T>
void Lu<T>::require_factors() const {
  if (!factored_) throw UsageError("lu: call factor first");
}

template <Real T>
View<T, 2> Lu<T>::part(std::int64_t top, std::int64_t bottom, std::int64_t left,
                       std::int64_t right) const {
  return a_.block(left, top, {right - left, bottom - top});
}

template <Real T>
void Lu<T>::factor_columns(const Queue& queue, std::int64_t begin, std::int64_t end) const {
  if (end - begin <= linear::lu_panel) return factor_panel(queue, begin, end);
  const std::int64_t step = end - begin > lu_block ? lu_block : linear::lu_panel;
  for (std::int64_t first = begin; first < end; first += step) {
    const std::int64_t next = std::min(first + step, end);
    factor_columns(queue, first, next);
    if (next == end) return;
    find_upper_rows(queue, first, next, end);
    gemm(queue, -1, part(next, order_, first, next), part(first, next, next, end), 1,
         part(next, order_, next, end));
  }
}

template <Real T>
void Lu<T>::find_upper_rows(const Queue& queue, std::int64_t top, std::int64_t bottom,
                            std::int64_t right) const {
  static const auto& substitute =
      detail::lasting_kernel("lu_substitute", linear::substitute_columns<T>);
  for (std::int64_t first = top; first < bottom; first += linear::lu_panel) {
    const std::int64_t next = first + linear::lu_panel;
    const View<T, 2> found = part(first, next, bottom, right);
    queue.launch(substitute, found.width(), found, part(first, next, first, next));
    if (next == bottom) return;
    gemm(queue, -1, part(next, bottom, first, next), found, 1, part(next, bottom, bottom, right));
  }
}

template <Real T>
void Lu<T>::factor_panel(const Queue& queue, std::int64_t begin, std::int64_t end) const {
  static const auto& transpose = detail::lasting_kernel("lu_transpose", linear::copy_transposed<T>);
  static const auto& factor = detail::lasting_kernel("lu_panel", linear::factor_panel<T>);
  static const auto& exchange = detail::lasting_kernel("lu_exchange", linear::exchange_rows<T>);
  const std::int64_t width = end - begin;
  const std::int64_t height = order_ - begin;
  const View<T, 2> in_place = part(begin, order_, begin, end);
  const View<T, 2> panel = panel_.block(0, 0, {height, width});
  const View<int> pivots = pivots_.slice(0, width);
  queue.launch(transpose, panel.extent(), panel, in_place);
  queue.launch(factor, Groups{1}, panel, pivots, rows_.slice(begin, height),
               weights_.slice(begin, height), shares_.slice(begin, width));
  queue.launch(exchange, order_, part(begin, order_, 0, order_), pivots);
  queue.launch(transpose, in_place.extent(), in_place, panel);
}

template class Lu<float>;
template class Lu<double>;

}  // namespace crosslane
