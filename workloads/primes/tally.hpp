#pragma once

#include <crosslane/crosslane.hpp>

namespace crosslane::workloads::primes {

using Word = std::uint32_t;
using Wide = std::uint64_t;

/// Adds to a count that is held as two halves, since not every device has atomics of 64 bits.
inline void add_to_tally(const InOut<Word>& tally, const Value<Word>& amount) {
  const Value<Word> before = Atomic(tally[0]).add(amount);
  if_(before + amount < before, [&] { Atomic(tally[1]).add(1); });
}

}  // namespace crosslane::workloads::primes
