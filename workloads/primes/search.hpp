#pragma once

#include <crosslane/crosslane.hpp>

#include "workloads/framework/vocabulary.hpp"
#include "workloads/primes/data.hpp"

namespace crosslane::workloads::primes {

using Word = std::uint32_t;
using Wide = std::uint64_t;

/// Adds to a count that is held as two halves, since not every device has atomics of 64 bits.
inline void add_to_tally(const InOut<Word>& tally, const Value<Word>& amount) {
  const Value<Word> before = Atomic(tally[0]).add(amount);
  if_(before + amount < before, [&] { Atomic(tally[1]).add(1); });
}

/// Takes primes, in rising order.
using Sink = std::function<void(Wide)>;

/// One method on one device.
class Search {
 public:
  Search(const Device& target, Interval all)
      : device(target), interval(all), tally(target.buffer<Word>(2)) {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  virtual ~Search() = default;

  /// Starts a count. Only one that `is_first` has the primes that the method does not search for.
  virtual void begin(bool is_first, const Sink& sink) = 0;

  /// Counts the primes in a part of the interval, and gives them to `sink` if there is one. Without
  /// a `progress` it does not wait for the device, and there is no sink.
  virtual void add(Interval part, Progress* progress, const Sink& sink) = 0;

  /// How many numbers keep the device busy; where they are listed, without filling the host.
  [[nodiscard]] virtual Wide part_length(bool lists) const = 0;

  /// Waits for the count.
  [[nodiscard]] Wide read_count() const {
    const std::vector<Word> halves = tally.read();
    return Wide{halves[1]} << 32 | halves[0];
  }

 protected:
  /// Sets the first word to `first`, and the others to zero.
  void reset(const View<Word>& words, Word first = 0) const {
    device.launch(reset_, words.size(), words, first);
  }

  /// Waits for the device, then reports the numbers before `part` and a share of those in it.
  void report(Progress* progress, Interval part, double share = 1) const {
    if (progress == nullptr) return;
    device.queue().finish();
    progress->report(part.from - interval.from + share * part.length(), interval.length());
  }

  const Device device;
  const Interval interval;
  const Buffer<Word> tally;

 private:
  static void set_words(Out<Word> words, Value<Word> first) {
    words[item()] = select(item() == 0, first, 0);
  }

  Kernel<decltype(set_words)> reset_{"primes_reset", set_words};
};

/// Where the sieve changes its ways. The result does not depend on them.
struct SieveLimits {
  /// Each segment looks at every prime up to this; larger ones cross off a whole window at once.
  Word segment_primes = 1 << 20;
  /// A multiple of `block_words`.
  std::int64_t window_words = 1 << 23;
};

[[nodiscard]] std::unique_ptr<Search> start_sieve(const Device& device, const Data& data,
                                                  SieveLimits limits = {});

/// One launch tries `divisors_per_launch` divisors of each number.
[[nodiscard]] std::unique_ptr<Search> start_trial(const Device& device, const Data& data,
                                                  Wide divisors_per_launch = 1 << 14);

}  // namespace crosslane::workloads::primes
