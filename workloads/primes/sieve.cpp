#include <bit>

#include "workloads/primes/segment.hpp"

namespace crosslane::workloads::primes {
namespace {

/// A word whose lowest `count` bits are set; the count may lie outside 0 to 32.
Value<Word> low_bits(const Value<int>& count) {
  return select(count >= 32, ~0U, (Value(1U) << max(count, 0)) - 1);
}

/// Finds the primes among the bits from `first_bit` up to `end_bit`. It is launched over whole
/// blocks of words, from the word of `first_bit`. Each of `tally`, `found` (which gets a set bit
/// for each prime) and `crossed` (multiples of further primes) is used unless it is empty.
void sieve_segments(InOut<Word> tally, Out<Word> found, In<Word> crossed, In<Divisor> primes,
                    In<Divisor> periods, In<Word> patterns, Index first_bit, Index end_bit) {
  const SegmentShape shape;
  const Group group(shape.items, Covers{shape.words});
  const Index offset = group.index() * shape.words;
  const Index first_word = (first_bit >> 5) + offset;
  const Value<int> words = cast<int>(min(extent() - offset, shape.words));

  const Segment segment(group, shape, first_word, words);
  segment.lay_patterns(periods, patterns);
  segment.cross_off(primes);
  segment.spare(primes);

  const auto within_segment = [&](const Index& bit) {
    return cast<int>(clamp(bit - first_word * 32, 0, shape.words * 32));
  };
  const Value<int> first = within_segment(first_bit);
  const Value<int> end = within_segment(end_bit);
  Var<Word> count;
  for (const auto word : range(group.item(), words, shape.items)) {
    Var<Word> left = ~(segment[word] | low_bits(first - word * 32)) & low_bits(end - word * 32);
    if_(crossed.size() > 0, [&] { left &= ~crossed[offset + word]; });
    if_(found.size() > 0, [&] { found[offset + word] = left; });
    count += popcount(left);
  }
  const Value<Word> total = group.reduce(count, std::plus<>{});
  if_((group.item() == 0) & (tally.size() > 0), [&] { add_to_tally(tally, total); });
}

/// Sets the multiples of `prime` in a window that starts at the number `first`.
void cross_window(const InOut<Word>& window, const Value<Wide>& first, const Value<Wide>& prime) {
  constexpr Word spokes_as_bits = 0x208a2882;
  const Value<Wide> length = cast<Wide>(window.size()) * numbers_per_word;
  const Value<Wide> square = prime * prime;
  const Value<Wide> next = select(square >= first, square - first, prime - first % prime);
  // The window starts at an even number.
  Var<Wide> odd = select((next & 1) == 0, next + prime, next);
  while_([&] { return odd < length; },
         [&] {
           const Value<Word> number = cast<Word>(odd);
           if_(((Value(spokes_as_bits) >> (number % 30)) & 1) != 0, [&] {
             const Value<Word> bit = bit_of(number);
             Atomic(window[bit >> 5]).bit_or(Value(1U) << bit);
           });
           odd += prime * 2;
         });
}

/// Launched over the words of `primes`, the first of which is word `primes_word` of the wheel.
void cross_large_primes(InOut<Word> window, In<Word> primes, Index window_word, Index primes_word) {
  constexpr int words = 256;
  // The primes of a word differ too much for the lanes of a vector.
  const int items = positive_tunable(
      "group_size", traits().vector_bytes > 0 ? 1 : std::min(words, traits().max_group_size));
  const Group group(items, Covers{words});
  const Index first = group.index() * words;
  const Index own = items == 1 ? first : first + group.item();
  for (const auto word : range(own, min(first + words, extent()), items)) {
    Var<Word> left = primes[word];
    while_([&] { return left != 0; },
           [&] {
             const Value<Wide> bit = cast<Wide>(primes_word + word) * 32 + countr_zero(left);
             cross_window(window, cast<Wide>(window_word) * numbers_per_word, number_of(bit));
             left &= left - 1;
           });
  }
}

/// The bits of an interval's numbers from 7 on.
struct Bits {
  explicit Bits(Interval interval)
      : first(bits_through(std::max<Wide>(interval.from, 2) - 1)),
        end(std::max(first, bits_through(interval.to))) {}

  [[nodiscard]] std::int64_t first_word() const { return first / 32; }

  /// In whole blocks.
  [[nodiscard]] std::int64_t words() const {
    return ((end + 31) / 32 - first_word() + block_words - 1) / block_words * block_words;
  }

  std::int64_t first, end;
};

class Sieve final : public Search {
 public:
  Sieve(const Device& target, Interval all, SieveLimits limits)
      : Search(target, all),
        window_words_(limits.window_words),
        last_listed_(last_listed(whole_root(all.to), limits)) {
    const Wide root = whole_root(all.to);
    if (root <= last_listed_) return;
    large_primes_ = device.buffer<Word>(large_bits(root).words());
    crossed_ = new_window();
  }

  void begin(bool is_first, const Sink& sink) override {
    Word off_the_wheel = 0;
    for (const Wide prime : {2, 3, 5}) {
      if (!is_first || prime < interval.from || prime > interval.to) continue;
      ++off_the_wheel;
      if (sink) sink(prime);
    }
    reset(tally, off_the_wheel);
    if (!large_primes_.empty()) {
      sieve(large_bits(whole_root(interval.to)), none_, large_primes_, none_);
    }
  }

  void add(Interval numbers, Progress* progress, const Sink& sink) override {
    if (sink && found_.empty()) found_ = new_window();
    const Buffer<Word>& found = sink ? found_ : none_;
    for_each_part(numbers, longest_part(!found.empty()), [&](Interval part) {
      const Bits bits(part);
      sieve(bits, tally, found, crossed_by_large_primes(part));
      if (sink) list_primes(found.slice(0, bits.words()).read(), bits.first_word(), sink);
      report(progress, part);
    });
  }

  [[nodiscard]] Wide part_length(bool lists) const override {
    if (!lists) return longest_part(false);
    // Each part looks at every prime up to the root.
    return std::min(std::max<Wide>(1 << 26, 64 * whole_root(interval.to)), longest_part(true));
  }

 private:
  [[nodiscard]] Wide longest_part(bool lists) const {
    // A count alone needs no memory, and is split only to keep launches short.
    const std::int64_t longest = std::min<Wide>(device.traits().compute_units, 128) << 22;
    const std::int64_t words = !lists && crossed_.empty() ? longest : window_words_;
    // A part may start in the middle of a word.
    return (words - 1) * numbers_per_word;
  }

  static Word last_listed(Wide root, SieveLimits limits) {
    const Wide wanted = std::min<Wide>(root, limits.segment_primes);
    return static_cast<Word>(std::max<Wide>({wanted, whole_root(root), patterns_end}));
  }

  static void list_primes(const std::vector<Word>& words, Wide first_word, const Sink& sink) {
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (Word left = words[word]; left != 0; left &= left - 1) {
        sink(number_of((first_word + word) * 32 + std::countr_zero(left)));
      }
    }
  }

  [[nodiscard]] Bits large_bits(Wide root) const { return Bits({last_listed_ + Wide{1}, root}); }

  [[nodiscard]] Buffer<Word> new_window() const {
    return device.buffer<Word>(std::min(window_words_, Bits(interval).words()));
  }

  void sieve(const Bits& bits, const View<Word>& count, const View<Word>& found,
             const View<Word>& crossed) const {
    device.launch(sieve_, bits.words(), count, found, crossed, primes_, periods_, patterns_,
                  bits.first, bits.end);
  }

  /// Empty where the listed primes suffice.
  [[nodiscard]] View<Word> crossed_by_large_primes(Interval part) const {
    const Wide root = whole_root(part.to);
    if (root <= last_listed_) return none_;
    const Bits bits(part);
    const Bits large = large_bits(root);
    View<Word> window = crossed_.slice(0, bits.words());
    reset(window);
    device.launch(cross_, large.words(), window, large_primes_, bits.first_word(),
                  large.first_word());
    return window;
  }

  Kernel<decltype(sieve_segments)> sieve_{"primes_sieve", sieve_segments};
  Kernel<decltype(cross_large_primes)> cross_{"primes_large", cross_large_primes};

  std::int64_t window_words_;
  Word last_listed_;
  Buffer<Divisor> primes_ = device.buffer(sieving_primes(last_listed_));
  Buffer<Divisor> periods_ = device.buffer(patterns().periods);
  Buffer<Word> patterns_ = device.buffer(patterns().words);
  Buffer<Word> none_ = device.buffer<Word>(0);
  /// The primes beyond the listed ones as bits, and their multiples in a window; or empty.
  Buffer<Word> large_primes_ = none_, crossed_ = none_;
  /// A window's primes as bits, once there is a sink.
  Buffer<Word> found_ = none_;
};

}  // namespace

std::unique_ptr<Search> start_sieve(const Device& device, const Data& data, SieveLimits limits) {
  return std::make_unique<Sieve>(device, data.interval, limits);
}

}  // namespace crosslane::workloads::primes
