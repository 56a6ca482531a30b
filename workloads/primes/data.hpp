#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

namespace crosslane::workloads::primes {

enum class Method : std::uint8_t { sieve, trial, trial_full };

/// Both ends are included, and `from` is at most `to`.
struct Interval {
  std::uint64_t from = 0;
  std::uint64_t to = 0;

  [[nodiscard]] double length() const { return static_cast<double>(to - from) + 1; }
};

/// The largest number whose square is at most `n`.
inline std::uint64_t whole_root(std::uint64_t n) {
  const auto near = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(n)));
  std::uint64_t root = std::min<std::uint64_t>(near + 1, UINT32_MAX);
  while (root * root > n) --root;
  return root;
}

/// Calls `visit` with consecutive parts of `whole` that hold up to `length` numbers.
template <class Visit>
void for_each_part(Interval whole, std::uint64_t length, Visit visit) {
  for (std::uint64_t from = whole.from;; from += length) {
    if (whole.to - from < length) return visit(Interval{from, whole.to});
    visit(Interval{from, from + (length - 1)});
  }
}

/// One step as peers see it: counting the primes of an interval.
struct Data {
  Interval interval;
  Method method = Method::sieve;
  /// The low and the high half of the count.
  std::span<std::uint32_t> halves;

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{halves[1]} << 32 | halves[0]; }

  void set_count(std::uint64_t count) const {
    halves[0] = static_cast<std::uint32_t>(count);
    halves[1] = static_cast<std::uint32_t>(count >> 32);
  }
};

}  // namespace crosslane::workloads::primes
