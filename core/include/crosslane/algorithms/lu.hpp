#pragma once

#include <crosslane/algorithms/detail/lu_kernels.hpp>
#include <crosslane/algorithms/detail/lu_pivots.hpp>
#include <crosslane/algorithms/gemm.hpp>
#include <crosslane/algorithms/triangular.hpp>
#include <crosslane/device.hpp>

#include <optional>

namespace crosslane {

/// Solves dense systems with one square matrix, by LU factorisation with scaled partial pivoting:
///
///     xl::Lu<float> lu(device, a);
///     lu.factor(device.queue());
///     if (!lu.singular_column()) lu.solve(device.queue(), x, b);
///
/// It holds scratch memory of 37 numbers a row: use it on one queue at a time.
template <Real T>
class Lu {
 public:
  /// Refers to `a`, and does not read it yet.
  Lu(const Device& device, const View<T, 2>& a)
      : a_(a),
        order_(checked_order(a)),
        panel_(device.buffer<T>(panel_pitch() * detail::lu_panel)
                   .as_2d(order_, detail::lu_panel, panel_pitch())),
        shares_(device.buffer<T>(order_)),
        first_weights_(device.buffer<T>(order_)),
        weights_(device.buffer<T>(order_)),
        scales_(device.buffer<T>(order_)),
        rows_(device.buffer<int>(order_)),
        pivots_(device.buffer<int>(detail::lu_panel)) {}

  Lu(Lu&&) noexcept = default;
  Lu& operator=(Lu&&) noexcept = default;

  /// Replaces the matrix by its factors: U, and below the diagonal L, whose own diagonal is ones.
  void factor(const Queue& queue) {
    static const auto& weigh = detail::lasting_kernel("lu_weigh", detail::weigh_rows<T>);
    static const auto& begin = detail::lasting_kernel("lu_begin", detail::begin_lu<T>);
    queue.launch(weigh, Groups{order_}, first_weights_, a_);
    queue.launch(begin, order_, shares_, rows_, scales_, weights_, first_weights_, a_);
    if (order_ > 0) factor_columns(queue, 0, order_);
    factored_ = true;
  }

  /// x = inverse(a) * b, with the factors. x may not overlap b.
  void solve(const Queue& queue, const View<T>& x, const View<T>& b) const {
    static const auto& gather = detail::lasting_kernel("lu_gather", detail::gather_rows<T>);
    if (b.size() != order_ || x.size() != order_) {
      throw UsageError("lu: the matrix has " + std::to_string(order_) + " rows, but b has " +
                       std::to_string(b.size()) + " elements and x has " +
                       std::to_string(x.size()));
    }
    queue.launch(gather, order_, x, b, permutation(), scales_);
    solve_triangular(queue, a_, x, Triangle::lower, Diagonal::unit);
    solve_triangular(queue, a_, x, Triangle::upper);
  }

  /// Row i of L * U is row `permutation()[i]` of the matrix, times that row's scale.
  [[nodiscard]] View<int> permutation() const {
    require_factors();
    return rows_;
  }

  /// For each row of the matrix 1, or a power of two if the row is too small for the range of T.
  [[nodiscard]] View<T> row_scales() const {
    require_factors();
    return scales_;
  }

  /// Waits for the device. The first column, from 0, whose pivot is lost in rounding errors.
  [[nodiscard]] std::optional<std::int64_t> singular_column() const {
    require_factors();
    return detail::first_lost_pivot(shares_.read(), [this] { return a_.read(); });
  }

 private:
  /// Panels are gathered into blocks, so that most work is in products with this many terms.
  static constexpr std::int64_t block = 4 * detail::lu_panel;

  static std::int64_t checked_order(const View<T, 2>& a) {
    if (a.width() == a.height()) return a.width();
    throw UsageError("lu: the matrix has " + std::to_string(a.height()) + " rows and " +
                     std::to_string(a.width()) + " columns, but must be square");
  }

  void require_factors() const {
    if (!factored_) throw UsageError("lu: call factor first");
  }

  /// An odd multiple of 16, so that the panel's columns do not compete for a cache's sets.
  [[nodiscard]] std::int64_t panel_pitch() const { return ((order_ + 15) / 16 | 1) * 16; }

  [[nodiscard]] View<T, 2> part(std::int64_t top, std::int64_t bottom, std::int64_t left,
                                std::int64_t right) const {
    return a_.block(left, top, {right - left, bottom - top});
  }

  void factor_columns(const Queue& queue, std::int64_t begin, std::int64_t end) const {
    if (end - begin <= detail::lu_panel) return factor_panel(queue, begin, end);
    const std::int64_t step = end - begin > block ? block : detail::lu_panel;
    for (std::int64_t first = begin; first < end; first += step) {
      const std::int64_t next = std::min(first + step, end);
      factor_columns(queue, first, next);
      if (next == end) return;
      find_upper_rows(queue, first, next, end);
      gemm(queue, -1, part(next, order_, first, next), part(first, next, next, end), 1,
           part(next, order_, next, end));
    }
  }

  /// The rows of U from `top` up to `bottom`, from their diagonal block on to column `right`.
  void find_upper_rows(const Queue& queue, std::int64_t top, std::int64_t bottom,
                       std::int64_t right) const {
    static const auto& substitute =
        detail::lasting_kernel("lu_substitute", detail::substitute_columns<T>);
    for (std::int64_t first = top; first < bottom; first += detail::lu_panel) {
      const std::int64_t next = first + detail::lu_panel;
      const View<T, 2> found = part(first, next, bottom, right);
      queue.launch(substitute, found.width(), found, part(first, next, first, next));
      if (next == bottom) return;
      gemm(queue, -1, part(next, bottom, first, next), found, 1, part(next, bottom, bottom, right));
    }
  }

  void factor_panel(const Queue& queue, std::int64_t begin, std::int64_t end) const {
    static const auto& transpose =
        detail::lasting_kernel("lu_transpose", detail::copy_transposed<T>);
    static const auto& factor = detail::lasting_kernel("lu_panel", detail::factor_panel<T>);
    static const auto& exchange = detail::lasting_kernel("lu_exchange", detail::exchange_rows<T>);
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

  View<T, 2> a_;
  std::int64_t order_;
  View<T, 2> panel_;
  Buffer<T> shares_, first_weights_, weights_, scales_;
  Buffer<int> rows_, pivots_;
  bool factored_ = false;
};

}  // namespace crosslane
