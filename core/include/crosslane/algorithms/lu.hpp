#pragma once

#include <crosslane/algorithms/gemm.hpp>
#include <crosslane/algorithms/triangular.hpp>
#include <crosslane/crosslane.hpp>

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
  Lu(const Device& device, const View<T, 2>& a);

  Lu(Lu&&) noexcept = default;
  Lu& operator=(Lu&&) noexcept = default;

  /// Replaces the matrix by its factors: U, and below the diagonal L, whose own diagonal is ones.
  void factor(const Queue& queue, Location where = Location::current());

  /// x = inverse(a) * b, with the factors. x may not overlap b.
  void solve(const Queue& queue, const View<T>& x, const View<T>& b,
             Location where = Location::current()) const;

  /// Row i of L * U is row `permutation()[i]` of the matrix, times that row's scale.
  [[nodiscard]] View<int> permutation() const;

  /// For each row of the matrix 1, or a power of two if the row is too small for the range of T.
  [[nodiscard]] View<T> row_scales() const;

  /// Waits for the device. The first column, from 0, whose pivot is lost in rounding errors.
  [[nodiscard]] std::optional<std::int64_t> singular_column() const;

 private:
  void require_factors() const;
  [[nodiscard]] View<T, 2> part(std::int64_t top, std::int64_t bottom, std::int64_t left,
                                std::int64_t right) const;
  void factor_columns(const Queue& queue, std::int64_t begin, std::int64_t end) const;
  /// The rows of U from `top` up to `bottom`, from their diagonal block on to column `right`.
  void find_upper_rows(const Queue& queue, std::int64_t top, std::int64_t bottom,
                       std::int64_t right) const;
  void factor_panel(const Queue& queue, std::int64_t begin, std::int64_t end) const;

  View<T, 2> a_;
  std::int64_t order_;
  View<T, 2> panel_;
  Buffer<T> shares_, first_weights_, weights_, scales_;
  Buffer<int> rows_, pivots_;
  bool factored_ = false;
};

extern template class Lu<float>;
extern template class Lu<double>;

}  // namespace crosslane
