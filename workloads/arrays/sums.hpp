#pragma once

// What dot, reduce and scan share: sums on the host, and that none overflows in silence.

#include <fmt/format.h>

#include "workloads/arrays/elements.hpp"
#include "workloads/io/output_file.hpp"

namespace crosslane::workloads {

/// The sum of `count` terms, in halves down to `Run` of them, because one running sum would miss
/// the error bound.
template <std::size_t Run, class Term>
auto pairwise_sum(std::size_t count, const Term& term, Progress& progress) {
  using T = decltype(term(0));
  const auto sum_of = [&](const auto& self, std::size_t begin, std::size_t end) -> T {
    T sum = 0;
    if (end - begin <= Run) {
      for (std::size_t i = begin; i < end; ++i) sum += term(i);
      return sum;
    }
    if (end - begin > 1 << 18) progress.report(begin, count);
    sum = self(self, begin, (begin + end) / 2);
    return sum + self(self, (begin + end) / 2, end);
  };
  return sum_of(sum_of, 0, count);
}

/// A sum in higher precision, and the sum of its terms' magnitudes.
template <Real T>
struct Total {
  Wider<T> sum = 0;
  Wider<T> magnitude = 0;

  void add(Wider<T> term) { add({term, std::abs(term)}); }
  void add(const Total& other) { *this = {sum + other.sum, magnitude + other.magnitude}; }
  [[nodiscard]] double error_of(T got) const { return relative_error(got, sum, magnitude); }
};

inline constexpr std::size_t total_piece = std::size_t{1} << 14;

/// The total of all that comes before each piece of the terms, and last that of the whole.
template <Real T, class Term>
std::vector<Total<T>> totals_before_pieces(std::size_t count, const Term& term) {
  std::vector<Total<T>> totals((count + total_piece - 1) / total_piece + 1);
  for_each_piece(count, total_piece, [&](std::size_t begin, std::size_t end) {
    Total<T> piece;
    for (std::size_t i = begin; i < end; ++i) piece.add(term(i));
    totals[begin / total_piece + 1] = piece;
  });
  for (std::size_t k = 1; k < totals.size(); ++k) totals[k].add(totals[k - 1]);
  return totals;
}

template <Real T, class Term>
Verdict check_sum(T got, std::size_t count, const Term& term) {
  return {totals_before_pieces<T>(count, term).back().error_of(got), sum_bound<T>(count)};
}

/// Throws `UsageError` unless the sum of the first `terms` of a file fits in 64 bits. Kernels add
/// modulo 2^64, so one that fits is exact.
inline void require_fit(const Elements& widest, Whole sum, std::size_t terms,
                        const io::Array& file) {
  if (widest.holds(sum)) return;
  throw UsageError(fmt::format(
      "{}: the sum of {} numbers is {}, which overflows {}; --precision f64 gives it rounded",
      file.source, terms, sum, widest.name()));
}

/// Writes sums in the type of their terms, or in 64 bits where that cannot hold them all.
inline void write_sums(Setup& setup, const Elements& elements, Array<Word> sums) {
  setup.write([=](const std::string& path, Warnings& warnings) {
    const bool fit =
        std::ranges::all_of(sums, [&](Word sum) { return elements.holds(elements.value_of(sum)); });
    (fit ? elements : elements.widest()).write(path, sums, {std::span(sums).size()});
    if (fit || io::extension_of(path) != ".npy") return;
    warnings.push_back(fmt::format("{}: a sum would overflow {}, so the file holds {}", path,
                                   elements.name(), elements.widest().name()));
  });
}

inline constexpr auto is_finite = [](auto number) { return std::isfinite(number); };

/// Warns of a sum that is not finite though all the numbers in it are.
template <class T, class... Numbers>
void warn_of_overflow(Warnings& warnings, T sum, const Numbers&... numbers) {
  if (is_finite(sum) || !(std::ranges::all_of(numbers, is_finite) && ...)) return;
  warnings.push_back(fmt::format("a sum of finite numbers overflows {}",
                                 sizeof(T) == 4 ? "f32; try --precision f64" : "f64"));
}

}  // namespace crosslane::workloads
