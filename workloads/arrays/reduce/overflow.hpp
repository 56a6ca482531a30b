#pragma once

// No sum overflows in silence.

#include <cmath>

#include "workloads/framework/elements.hpp"

namespace crosslane::workloads::reduce {

/// Throws `UsageError` unless the sum of the first `terms` of a file fits in 64 bits. Kernels add
/// modulo 2^64, so one that fits is exact.
void require_fit(const Elements<Word>& elements, Whole sum, std::size_t terms,
                 const std::string& source);

/// Writes sums in the type of their terms, or in 64 bits where that cannot hold them all.
void write_sums(const Elements<Word>& elements, const std::string& path, std::span<const Word> sums,
                io::Warnings& warnings);

template <class T>
void write_sums(const Elements<T>& elements, const std::string& path, std::span<const T> sums,
                io::Warnings& /*warnings*/) {
  elements.write(path, sums, {sums.size()});
}

/// How many of the numbers come before the first that is not finite.
template <class T>
std::size_t finite_run(std::span<const T> numbers) {
  return std::ranges::find_if_not(numbers, [](T x) { return std::isfinite(x); }) - numbers.begin();
}

template <class T>
bool all_finite(std::span<const T> numbers) {
  return finite_run(numbers) == numbers.size();
}

template <class T>
std::string overflow_warning() {
  return std::string("a sum of finite numbers overflows ") + real_name<T> +
         (sizeof(T) == sizeof(float) ? "; try --precision f64" : "");
}

}  // namespace crosslane::workloads::reduce
