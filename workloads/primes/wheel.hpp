#pragma once

// The sieve has a bit only for numbers that 2, 3 and 5 do not divide, in rising order. There are
// eight in every thirty, so a byte stands for 30 numbers and a word for 120.

#include <crosslane/struct.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace crosslane::workloads::primes {

inline constexpr std::array<std::uint32_t, 8> spokes{1, 7, 11, 13, 17, 19, 23, 29};
inline constexpr int numbers_per_word = 120;

/// The multiples of primes below this repeat so soon that they can be laid on as patterns.
inline constexpr int patterns_end = 512;

/// Arrays of bits are whole blocks of this many words, and a pattern goes on for one more block.
inline constexpr int block_words = 256;

/// The bit of a number that has one, on the host or in a kernel. Four times the number must fit.
template <class Number>
Number bit_of(const Number& number) {
  return number * 4 / 15;
}

/// The inverse of `bit_of`, for numbers of 64 bits.
template <class Number>
Number number_of(const Number& bit) {
  constexpr std::uint64_t spokes_in_bytes = 0x1d1713110d0b0701;
  return (bit >> 3) * 30 + ((Number(spokes_in_bytes) >> ((bit & 7) * 8)) & 0xff);
}

/// How many numbers from 0 to `number` have a bit.
inline std::int64_t bits_through(std::uint64_t number) {
  return static_cast<std::int64_t>(number / 30 * 8) +
         (std::ranges::upper_bound(spokes, number % 30) - spokes.begin());
}

/// A number that kernels take remainders by.
struct Divisor {
  /// (2^64 - 1) / value, rounded down.
  std::uint64_t inverse;
  std::uint32_t value;
  /// Where the pattern that has this period starts.
  std::uint32_t pattern;
};

inline Divisor divisor_for(std::uint32_t value, std::size_t pattern = 0) {
  return {UINT64_MAX / value, value, static_cast<std::uint32_t>(pattern)};
}

/// The primes from 7 to `last`.
inline std::vector<Divisor> sieving_primes(std::uint32_t last) {
  std::vector<Divisor> primes;
  std::vector<bool> composite(last / 2 + 1);
  for (std::uint64_t n = 3; n <= last; n += 2) {
    if (composite[n / 2]) continue;
    if (n >= 7) primes.push_back(divisor_for(static_cast<std::uint32_t>(n)));
    for (std::uint64_t multiple = n * n; multiple <= last; multiple += 2 * n) {
      composite[multiple / 2] = true;
    }
  }
  return primes;
}

/// Words in which the multiples of one or a few primes are set, for the primes in rising order.
struct Patterns {
  std::vector<std::uint32_t> words;
  std::vector<Divisor> periods;
  /// For each pattern, the number of primes in it and those before it.
  std::vector<int> primes_through;
};

inline Patterns make_patterns() {
  // Longer patterns would crowd the sieve out of the fastest cache.
  constexpr std::uint32_t longest_period = 1024;
  const std::vector<Divisor> primes = sieving_primes(patterns_end - 1);
  Patterns made;
  for (std::size_t first = 0, end = 0; first < primes.size(); first = end) {
    std::uint32_t period = 1;
    while (end < primes.size() && period * primes[end].value <= longest_period) {
      period *= primes[end++].value;
    }
    const std::size_t start = made.words.size();
    const std::uint32_t bits = (period + block_words) * 32;
    made.words.resize(start + bits / 32);
    for (std::size_t k = first; k < end; ++k) {
      const std::uint32_t prime = primes[k].value;
      for (const std::uint32_t spoke : spokes) {
        for (std::uint32_t bit = bit_of(prime * spoke); bit < bits; bit += 8 * prime) {
          made.words[start + bit / 32] |= 1U << bit % 32;
        }
      }
    }
    made.periods.push_back(divisor_for(period, start));
    made.primes_through.push_back(static_cast<int>(end));
  }
  return made;
}

inline const Patterns& patterns() {
  static const Patterns made = make_patterns();
  return made;
}

}  // namespace crosslane::workloads::primes

CROSSLANE_STRUCT(crosslane::workloads::primes::Divisor, inverse, value, pattern);
