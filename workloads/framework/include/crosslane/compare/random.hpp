#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <crosslane/compare/parallel.hpp>

namespace crosslane::compare {

/// Makes every bit of the result depend on every bit of `x` (the finaliser of SplitMix64).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Seeded numbers that depend on their index alone, so that any thread can make any of them.
class Random {
 public:
  /// The streams of one seed are independent.
  constexpr Random(std::uint64_t seed, std::uint64_t stream)
      : key_(scramble(scramble(seed) + stream + 1)) {}

  [[nodiscard]] constexpr std::uint64_t bits(std::uint64_t index) const {
    return scramble(key_ + index * 0x9e3779b97f4a7c15);
  }

  /// In [0, 1).
  template <class T = double>
  [[nodiscard]] constexpr T uniform(std::uint64_t index) const {
    constexpr int digits = std::numeric_limits<T>::digits;
    const auto whole = static_cast<std::int64_t>(bits(index) >> (64 - digits));
    return static_cast<T>(whole) / static_cast<T>(std::int64_t{1} << digits);
  }

  /// Uniform numbers from `low` up to `high`, made on all cores.
  template <class T>
  void fill(std::span<T> values, T low, T high) const {
    for_each_piece(values.size(), std::size_t{1} << 18, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) values[i] = low + (high - low) * uniform<T>(i);
    });
  }

  /// The indices to check among `count` outputs, ascending: all if they are at most `wanted`, else
  /// the first, the last and one from each of `wanted` equal stretches.
  [[nodiscard]] std::vector<std::size_t> sample(std::size_t count, std::size_t wanted) const;

 private:
  std::uint64_t key_;
};

/// Like `worst_error`, over a seeded sample of about `wanted` indices.
template <class ErrorAt>
Verdict sampled_error(std::uint64_t seed, std::size_t count, std::size_t wanted, double bound,
                      ErrorAt error_at) {
  const std::vector<std::size_t> sample = Random(seed, count).sample(count, wanted);
  Verdict verdict = worst_error(sample.size(), sample.size() / 256 + 1, bound,
                                [&](std::size_t k) { return error_at(sample[k]); });
  verdict.sampled = sample.size() < count;
  return verdict;
}

}  // namespace crosslane::compare
