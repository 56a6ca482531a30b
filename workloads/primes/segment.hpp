#pragma once

#include <numeric>

#include "workloads/primes/search.hpp"
#include "workloads/primes/wheel.hpp"

namespace crosslane::workloads::primes {

/// `x % divisor` without a division. The quotient is at most one too small.
inline Value<Word> remainder_of(const Value<Wide>& x, const Value<Divisor>& divisor) {
  const Value<Word> quotient = cast<Word>(multiply_high(x, divisor.inverse));
  const Value<Word> rest = cast<Word>(x) - quotient * divisor.value;
  return min(rest, rest - divisor.value);
}

/// How a group shares the work on its segment.
struct SegmentShape {
  /// Whether all items cross off, with atomics. Otherwise the first does it alone, which is the
  /// faster way where items are the lanes of one core.
  bool together = tunable("together", traits().real_shared_memory ? 1 : 0) != 0;
  int items = positive_tunable("group_size", default_items());
  int words = block_words * positive_tunable("blocks", default_blocks(), 1 << 12);
  /// Small primes go through so many words at a time, which then stay in the fastest cache.
  int part_words = block_words * positive_tunable("part_blocks", together ? 1024 : 32);
  int pattern_count = positive_tunable("patterns", together ? 14 : 36, {8, 11, 14, 18, 24, 30, 36},
                                       static_cast<int>(patterns().periods.size()));
  /// How many primes, from 7 on, are small.
  int small_primes = positive_tunable("small_primes", together ? 200 : 1000, 1 << 20);

 private:
  static int default_items() {
    const Traits& device = traits();
    if (device.vector_bytes == 0) return std::min(512, device.max_group_size);
    return device.item_fills_vector ? 1 : device.vector_bytes / 4;
  }

  /// Leaves room for the group's sum.
  [[nodiscard]] int default_blocks() const {
    const std::int64_t spare = traits().preferred_shared_bytes() - items * sizeof(Word) - 256;
    return static_cast<int>(std::min<std::int64_t>(spare / (block_words * 4), together ? 45 : 128));
  }
};

/// A group's stretch of the sieve, in shared memory. A set bit is a multiple of some prime.
class Segment {
 public:
  /// `words` is a multiple of `block_words`.
  Segment(const Group& group, const SegmentShape& shape, const Index& first_word,
          const Value<int>& words)
      : group_(group),
        shape_(shape),
        first_word_(cast<Wide>(first_word)),
        words_(words),
        root_(cast<Word>(sqrt(cast<float>(first_word + words) * numbers_per_word) * 1.001F)),
        bits_(shape.words + spokes.size()) {}

  [[nodiscard]] Value<Word> operator[](const Value<int>& word) const { return bits_[word]; }

  /// Starts the segment with the multiples of the smallest primes.
  void lay_patterns(const In<Divisor>& periods, const In<Word>& patterns) const {
    constexpr int rows = block_words / 32;
    const int lanes = std::gcd(shape_.items, 32);
    const bool one_team = lanes == shape_.items;
    const Value<int> lane = one_team ? group_.item() : group_.item() & (lanes - 1);
    const Value<int> start = one_team ? Value(0) : group_.item() / lanes * (lanes * rows);
    for (const auto first : range(start, words_, shape_.items * rows)) {
      std::array<Var<Word>, rows> laid;
      for (const auto k : range(shape_.pattern_count)) {
        const Value<Divisor> period = periods[k];
        const Value<Word> phase = remainder_of(first_word_ + cast<Wide>(first), period);
        const Index place = Index(period.pattern + phase) + lane;
        for (int row = 0; row < rows; ++row) laid[row] |= patterns[place + row * lanes];
      }
      for (int row = 0; row < rows; ++row) bits_[first + lane + row * lanes] = laid[row];
    }
    group_.barrier();
  }

  /// Sets the multiples of the primes that no pattern covers.
  void cross_off(const In<Divisor>& primes) const {
    const int first = patterns().primes_through[shape_.pattern_count - 1];
    const int first_large = std::max(first, shape_.small_primes);
    const Value<int> count = cast<int>(primes.size());
    among_crossers([&] {
      if (!shape_.together) {
        for (int k = 0; k < std::ssize(spokes); ++k) bits_[words_ + k] = 0;
      }
      for (const auto part : range(0, words_, shape_.part_words)) {
        const Value<int> part_end = min(part + shape_.part_words, words_);
        cross_part(primes, first, min(first_large, count), std::gcd(crossers(), 16), part,
                   part_end);
      }
      cross_part(primes, first_large, count, 1, 0, words_);
    });
    group_.barrier();
  }

  /// Clears the primes that have been set as their own first multiples.
  void spare(const In<Divisor>& primes) const {
    const Value<Word> largest = max(root_, patterns_end);
    if_(first_word_ <= Value<Wide>(largest / numbers_per_word), [&] {
      among_crossers([&] {
        for_each_prime(primes, 0, cast<int>(primes.size()), 1, largest, [&](const auto& prime) {
          const Value<Word> bit = bit_of(prime.value) - cast<Word>(first_word_) * 32;
          if_(bit < cast<Word>(words_) * 32, [&] {
            const Value<Word> others = ~(Value(1U) << bit);
            if (shape_.together) {
              Atomic(bits_[bit >> 5], Order::relaxed, Scope::group).bit_and(others);
            } else {
              bits_[bit >> 5] &= others;
            }
          });
        });
      });
      group_.barrier();
    });
  }

 private:
  [[nodiscard]] int crossers() const { return shape_.together ? shape_.items : 1; }
  [[nodiscard]] Value<int> crosser() const { return shape_.together ? group_.item() : Value(0); }

  void among_crossers(const std::function<void()>& work) const {
    if (shape_.together) return work();
    if_(group_.item() == 0, [&] { work(); });
  }

  /// Shares the primes from number `first` up to `end` among teams, as far as `largest`.
  void for_each_prime(const In<Divisor>& primes, int first, const Value<int>& end, int team,
                      const Value<Word>& largest,
                      const std::function<void(const Value<Divisor>&)>& visit) const {
    for (const auto k : range(crosser() / team + first, end, crossers() / team)) {
      const Value<Divisor> prime = primes[k];
      if_(prime.value > largest, [] { break_(); });
      visit(prime);
    }
  }

  /// Every 8p bits hold eight multiples of a prime p, at the same places. The members of a team
  /// take such turns in rotation. The number of whole turns falls steadily from prime to prime,
  /// so neighbouring items stay in step and a CPU foresees the loop's end.
  void cross_part(const In<Divisor>& primes, int first, const Value<int>& end, int team,
                  const Value<int>& first_word, const Value<int>& end_word) const {
    const Value<Wide> first_byte = (first_word_ + cast<Wide>(first_word)) * 4;
    const Value<Word> end_bit = cast<Word>(end_word) * 32;
    for_each_prime(primes, first, end, team, root_, [&](const Value<Divisor>& prime) {
      const Value<Word> turn = prime.value * 8;
      const Value<Word> phase = remainder_of(first_byte, prime) * 8;
      std::array<Value<Word>, spokes.size()> places;
      for (std::size_t k = 0; k < spokes.size(); ++k) {
        const Value<Word> place = bit_of(prime.value * spokes[k]) - phase;
        places[k] = min(place, place + turn);
      }
      Var<Word> start = cast<Word>(first_word) * 32 + cast<Word>(crosser() & (team - 1)) * turn;
      while_([&] { return start + turn <= end_bit; },
             [&] {
               for (const Value<Word>& place : places) set(start + place);
               start += turn * team;
             });
      for (std::size_t k = 0; k < spokes.size(); ++k) {
        const Value<Word> bit = start + places[k];
        if (shape_.together) {
          if_(bit < end_bit, [&] { set(bit); });
        } else {
          // No branch: what overshoots is a multiple too, or lands in a word after the segment.
          set(min(bit, cast<Word>(words_ + static_cast<int>(k)) * 32));
        }
      }
    });
  }

  void set(const Value<Word>& bit) const {
    const Value<Word> mask = Value(1U) << bit;
    if (shape_.together) {
      Atomic(bits_[bit >> 5], Order::relaxed, Scope::group).bit_or(mask);
    } else {
      bits_[bit >> 5] |= mask;
    }
  }

  Group group_;
  SegmentShape shape_;
  Value<Wide> first_word_;
  Value<int> words_;
  /// No smaller than the root of any number in the segment.
  Value<Word> root_;
  Shared<Word> bits_;
};

}  // namespace crosslane::workloads::primes
