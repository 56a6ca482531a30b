#pragma once

#include <cstdint>

#include <crosslane/compare/progress.hpp>
#include "workloads/primes/data.hpp"

namespace crosslane::workloads::primes {

/// The count by `method`, in plain C++ on this thread.
[[nodiscard]] std::uint64_t count_serially(Interval interval, Method method, Progress& progress);

/// The count by whichever of the ways below is quickest for the interval, or by a plain sieve.
[[nodiscard]] std::uint64_t reference_count(Interval interval);

/// The Miller-Rabin test, with bases that make it certain for numbers of 64 bits.
[[nodiscard]] bool is_prime(std::uint64_t number);

/// The number of primes up to `last`, without finding them. The time grows as last^(3/4).
[[nodiscard]] std::uint64_t prime_count(std::uint64_t last);

}  // namespace crosslane::workloads::primes
