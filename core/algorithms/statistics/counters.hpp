#pragma once

// How the groups of a kernel count positions into bins.

#include <crosslane/algorithms/histogram.hpp>
#include <crosslane/atomic.hpp>
#include <crosslane/group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <bit>

namespace crosslane::detail {

/// A count of 64 bits as its low and high half. Adding to those needs no 64-bit atomics, and costs
/// a CPU's vectors no lanes.
using Halves = Vec<std::uint32_t, 2>;
static_assert(std::endian::native == std::endian::little);

inline View<Halves> as_halves(const View<std::uint64_t>& counts) {
  return View<Halves>(counts.raw());
}

/// The most counters that a group keeps in shared memory: a power of two that leaves a third free.
inline int most_shared_counters(const Traits& device) {
  return static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(
      std::min<std::int64_t>(device.preferred_shared_bytes() / 6, 32768))));
}

/// What `Counters` takes as its `capacity`; many numbers of bins share one.
inline int counter_capacity(const Traits& device, std::int64_t bins) {
  if (bins > most_shared_counters(device)) return 0;
  return static_cast<int>(
      std::bit_ceil(static_cast<std::uint64_t>(std::max<std::int64_t>(bins, 256))));
}

/// A group's counters of 32 bits in shared memory, in front of the device's `counts`.
///
/// With a `capacity`, each bin has some, so that neighbouring items seldom meet at one.
/// With 0, the counters are a cache, whose places go to the first bins that ask. A crowded bin asks
/// early, so it is mostly the others that go to device memory one at a time.
class Counters {
 public:
  /// No count will exceed `most`.
  Counters(const Group& group, const InOut<Halves>& counts, int capacity, const Index& most)
      : group_(group),
        counts_(counts),
        may_carry_(most > 0xFFFFFFFF),
        cached_(capacity == 0),
        places_(cached_ ? 1 << cache_bits : capacity),
        copies_(cached_ ? 1 : copies_of(group, capacity)),
        counters_(places_ * copies_ + spares),
        owners_(cached_ ? places_ : 1) {
    for (const auto k : range(group.item(), places_ * copies_ + spares, group.size())) {
      counters_[k] = 0;
      if (cached_) owners_.store_if(k, no_bin);
    }
    group.barrier();
  }

  /// Counts one for `bin`, if there is such a bin.
  void add(const Bin& bin) const {
    const Value<bool> exists = bin < cast<std::uint32_t>(counts_.size());
    if (cached_) {
      if_(exists, [&] { add_through_cache(bin); });
      return;
    }
    // Counting the rest in spare places is cheaper than a branch.
    const Value<int> spare = places_ * copies_ + (group_.item() & (spares - 1));
    increment(select(exists, cast<int>(bin) * copies_ + (group_.item() & (copies_ - 1)), spare));
  }

  /// Adds the counters to the device's counts. Every item must make the call.
  void flush() const {
    group_.barrier();
    for (const auto place : range(group_.item(), places_, group_.size())) {
      Value<std::uint32_t> sum = 0;
      // Each item starts at another copy, and so at another bank.
      for (int k = 0; k < copies_; ++k) {
        sum += counters_[place * copies_ + ((place + k) & (copies_ - 1))];
      }
      if_(sum != 0, [&] {
        const Bin bin = cached_ ? Bin(owners_[place]) : cast<std::uint32_t>(place);
        add_to_device(bin, sum);
      });
    }
  }

 private:
  static constexpr int cache_bits = 11;
  static constexpr int spares = 32;

  static int copies_of(const Group& group, int capacity) {
    const int room = std::min(most_shared_counters(traits()), 8192) / capacity;
    const int wanted = positive_tunable("copies", std::min(group.size(), 8), 64);
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(room, 1, wanted))));
  }

  void increment(const Value<int>& counter) const {
    Atomic(counters_[counter], Order::relaxed, Scope::group).add(1);
  }

  void add_to_device(const Bin& bin, const Value<std::uint32_t>& amount) const {
    const auto add_to_low = [&] { return Atomic(counts_[bin].x).add(amount); };
    if_(may_carry_, [&] {
      if_(add_to_low() + amount < amount, [&] { Atomic(counts_[bin].y).add(1); });
    }).else_([&] { add_to_low(); });  // An item need not wait for a result that it ignores.
  }

  void add_through_cache(const Bin& bin) const {
    const Value<int> place = cast<int>((bin * 0x9E3779B1U) >> (32 - cache_bits));
    const Atomic<std::uint32_t> claim(owners_[place], Order::relaxed, Scope::group);
    Var<std::uint32_t> owner = claim.load();
    if_(owner == no_bin, [&] { owner = claim.compare_exchange(no_bin, bin); });
    if_((owner == bin) | (owner == no_bin), [&] { increment(place); }).else_([&] {
      add_to_device(bin, 1);
    });
  }

  Group group_;
  InOut<Halves> counts_;
  Value<bool> may_carry_;
  bool cached_;
  int places_, copies_;
  Shared<std::uint32_t> counters_, owners_;
};

inline void clear_counts(const Out<std::uint64_t>& counts) { counts[item()] = 0; }

}  // namespace crosslane::detail
