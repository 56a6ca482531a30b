#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <crosslane/compare/parallel.hpp>

namespace crosslane::workloads::reduce {

/// A sum in higher precision, and the sum of its terms' magnitudes.
template <class T>
struct Total {
  Wider<T> sum = 0;
  Wider<T> magnitude = 0;

  void add(T term) { add({term, std::abs(term)}); }
  void add(const Total& other) { *this = {sum + other.sum, magnitude + other.magnitude}; }
  [[nodiscard]] double error_of(T got) const { return relative_error(got, sum, magnitude); }
};

/// Integers are added modulo 2^64, and a sum is right or wrong.
template <>
struct Total<std::uint64_t> {
  std::uint64_t sum = 0;

  void add(std::uint64_t term) { sum += term; }
  void add(const Total& other) { sum += other.sum; }
  [[nodiscard]] double error_of(std::uint64_t got) const { return got == sum ? 0 : 1; }
};

inline constexpr std::size_t total_piece = std::size_t{1} << 14;

/// The total of all that comes before each piece of `x`, and last that of the whole.
template <class T>
std::vector<Total<T>> totals_before_pieces(std::span<const T> x) {
  std::vector<Total<T>> totals((x.size() + total_piece - 1) / total_piece + 1);
  for_each_piece(x.size(), total_piece, [&](std::size_t begin, std::size_t end) {
    Total<T> piece;
    for (const T term : x.subspan(begin, end - begin)) piece.add(term);
    totals[begin / total_piece + 1] = piece;
  });
  for (std::size_t k = 1; k < totals.size(); ++k) totals[k].add(totals[k - 1]);
  return totals;
}

}  // namespace crosslane::workloads::reduce
