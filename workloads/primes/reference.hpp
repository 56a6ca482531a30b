#pragma once

#include <atomic>
#include <bit>

#include "workloads/framework/vocabulary.hpp"
#include "workloads/primes/data.hpp"

namespace crosslane::workloads::primes {

using Whole = std::uint64_t;

inline Whole product_modulo(Whole a, Whole b, Whole modulus) {
  __extension__ using Double = unsigned __int128;
  return static_cast<Whole>(Double{a} * b % modulus);
}

inline Whole power_modulo(Whole base, Whole exponent, Whole modulus) {
  Whole power = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = product_modulo(power, base, modulus);
    base = product_modulo(base, base, modulus);
  }
  return power;
}

/// A segmented sieve of Eratosthenes with a byte for each odd number.
class PlainSieve {
 public:
  using Visit = std::function<void(Whole)>;

  explicit PlainSieve(Whole last) {
    const Whole root = whole_root(last);
    if (root < 3) return;
    const Whole last_kept = std::min(root, most_kept);
    PlainSieve(last_kept).visit_odd_primes({3, last_kept}, [&](Whole p) { kept_.push_back(p); });
  }

  /// A window is long enough to be worth a look at every sieving prime.
  static Whole window_for(Whole last) {
    return std::clamp<Whole>(2 * whole_root(last), 1 << 16, 1 << 28);
  }

  [[nodiscard]] Whole count(Interval interval, Progress& progress) const {
    Whole count = interval.from <= 2 && interval.to >= 2 ? 1 : 0;
    for_each_part(interval, window_for(interval.to), [&](Interval part) {
      count += std::ranges::count(odd_survivors(part), 1);
      progress.report(Interval{interval.from, part.to}.length(), interval.length());
    });
    return count;
  }

 private:
  /// Larger sieving primes are found anew for each window, which bounds the memory.
  static constexpr Whole most_kept = 1 << 26;

  void visit_odd_primes(Interval interval, const Visit& visit) const {
    for_each_part(interval, window_for(interval.to), [&](Interval part) {
      const std::vector<std::uint8_t> survivors = odd_survivors(part);
      for (std::size_t k = 0; k < survivors.size(); ++k) {
        if (survivors[k] != 0) visit((part.from | 1) + 2 * k);
      }
    });
  }

  /// For each odd number of `part`, 1 if it is prime.
  [[nodiscard]] std::vector<std::uint8_t> odd_survivors(Interval part) const {
    const Whole first = part.from | 1;
    if (first > part.to) return {};
    const Whole size = (part.to - first) / 2 + 1;
    std::vector<std::uint8_t> survivors(size, 1);
    if (first == 1) survivors[0] = 0;
    const auto cross = [size, first, flags = survivors.data()](Whole p) {
      Whole distance = p * p >= first ? p * p - first : (p - first % p) % p;
      if (distance % 2 == 1) distance += p;
      for (Whole k = distance / 2; k < size; k += p) flags[k] = 0;
    };
    const Whole root = whole_root(part.to);
    for (const Whole p : kept_) {
      if (p > root) break;
      cross(p);
    }
    if (root > most_kept) visit_odd_primes({most_kept, root}, cross);
    return survivors;
  }

  std::vector<std::uint32_t> kept_;
};

template <class Number>
Whole count_by_trial(Interval interval, bool stops_early, Progress& progress) {
  // The work for a number grows with the number, and so the work up to it with its square.
  const auto work_before = [&](double n) { return (n - interval.from) * (n + interval.from); };
  Whole count = 0;
  for_each_part(interval, 1, [&](Interval part) {
    const auto number = static_cast<Number>(part.from);
    bool found = number < 2;
    for (Number divisor = 2; divisor <= number / 2; ++divisor) {
      found |= number % divisor == 0;
      if (found && stops_early) break;
    }
    if (!found) ++count;
    if (number % 256 != 255) return;
    progress.report(work_before(number + 1.0), work_before(interval.to + 1.0));
  });
  return count;
}

/// The sum of `count(part)` over the parts of `interval`, on all cores.
inline Whole sum_over_parts(Interval interval, Whole length,
                            const std::function<Whole(Interval)>& count) {
  std::atomic<Whole> sum = 0;
  for_each_piece((interval.to - interval.from) / length + 1, 1, [&](std::size_t k, std::size_t) {
    const Whole from = interval.from + k * length;
    sum += count({from, from + std::min(length - 1, interval.to - from)});
  });
  return sum;
}

/// The Miller-Rabin test, with bases that make it certain for numbers of 64 bits.
inline bool is_prime(std::uint64_t number) {
  constexpr std::array<Whole, 12> bases{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  if (number < 2) return false;
  for (const Whole base : bases) {
    if (number % base == 0) return number == base;
  }
  const int twos = std::countr_zero(number - 1);
  return std::ranges::all_of(bases, [&](Whole base) {
    Whole power = power_modulo(base, (number - 1) >> twos, number);
    if (power == 1) return true;
    for (int k = 1; k < twos && power != number - 1; ++k) {
      power = product_modulo(power, power, number);
    }
    return power == number - 1;
  });
}

/// The number of primes up to `last`, in a time that grows as last^(3/4). It is Legendre's
/// recurrence, for all the values last / k at once: each entry starts as the count of the numbers
/// from 2 to its value, and each prime takes away those whose least factor it is.
inline std::uint64_t prime_count(std::uint64_t last) {
  if (last < 2) return 0;
  const Whole root = whole_root(last);
  std::vector<Whole> up_to(root + 1);
  std::vector<Whole> up_to_quotient(root + 1);
  for (Whole k = 1; k <= root; ++k) {
    up_to[k] = k - 1;
    up_to_quotient[k] = last / k - 1;
  }
  for (Whole p = 2; p <= root; ++p) {
    const Whole smaller = up_to[p - 1];
    if (up_to[p] == smaller) continue;
    for (Whole k = 1, end = std::min(root, last / (p * p)); k <= end; ++k) {
      up_to_quotient[k] -=
          (k * p <= root ? up_to_quotient[k * p] : up_to[last / (k * p)]) - smaller;
    }
    for (Whole k = root; k >= p * p; --k) up_to[k] -= up_to[k / p] - smaller;
  }
  return up_to_quotient[1];
}

inline std::uint64_t count_serially(Interval interval, Method method, Progress& progress) {
  if (method == Method::sieve) return PlainSieve(interval.to).count(interval, progress);
  const auto count =
      interval.to <= UINT32_MAX ? count_by_trial<std::uint32_t> : count_by_trial<Whole>;
  return count(interval, method == Method::trial, progress);
}

/// The count by whichever way is quickest for the interval.
inline std::uint64_t reference_count(Interval interval) {
  const auto last = static_cast<double>(interval.to);
  // Each side of these comparisons is a rough number of nanoseconds.
  if (interval.length() * 300 < std::sqrt(last)) {
    return sum_over_parts(interval, 1 << 12, [](Interval part) {
      Whole count = 0;
      for_each_part(part, 1, [&](Interval one) { count += is_prime(one.from) ? 1 : 0; });
      return count;
    });
  }
  constexpr double last_that_fits_memory = 1e15;
  if (last <= last_that_fits_memory && std::pow(last, 0.75) * 4 < interval.length()) {
    return prime_count(interval.to) - prime_count(std::max<Whole>(interval.from, 1) - 1);
  }
  const PlainSieve sieve(interval.to);
  return sum_over_parts(interval, 16 * PlainSieve::window_for(interval.to), [&](Interval part) {
    Progress unwatched;
    return sieve.count(part, unwatched);
  });
}

}  // namespace crosslane::workloads::primes
