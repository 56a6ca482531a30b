#include <crosslane/algorithms/random.hpp>

#include <numbers>

namespace crosslane {
namespace {

using Word = Value<std::uint32_t>;
constexpr std::uint32_t first_factor = 0xD2511F53;
constexpr std::uint32_t second_factor = 0xCD9E8D57;

Word low_word(const Value<std::uint64_t>& both) { return cast<std::uint32_t>(both); }
Word high_word(const Value<std::uint64_t>& both) { return low_word(both >> 32); }

/// The leading bits of a block's number `k`, as many as T holds.
template <class T>
Value<T> fraction(const Philox::Block<std::uint32_t>& words, std::size_t k) {
  if constexpr (sizeof(T) == 4) {
    return cast<T>(cast<int>(words[k] >> 8)) * 0x1p-24;
  } else {
    const Value<T> leading = cast<T>(words[2 * k]) * 0x1p-32;
    return leading + cast<T>(words[2 * k + 1] >> 11) * 0x1p-53;
  }
}

/// In (0, 1]. A small `float` takes all 32 bits, which lengthens the tails of `normal`.
template <class T>
Value<T> positive_fraction(const Philox::Block<std::uint32_t>& words, std::size_t k) {
  if constexpr (sizeof(T) == 4) {
    return (cast<T>(words[k]) + 0.5) * 0x1p-32;
  } else {
    return fraction<T>(words, k) + 0x1p-53;
  }
}

}  // namespace

Philox::Block<std::uint32_t> Philox::bits(Number64 block) const {
  const builder::CalledFrom call(block.where);
  const Value<std::uint64_t> number(block.handle);
  Block<std::uint32_t> words{low_word(number), high_word(number), low_word(stream_),
                             high_word(stream_)};
  Word key_low = low_word(seed_);
  Word key_high = high_word(seed_);
  for (int round = 0; round < 10; ++round) {
    const Word first_high = multiply_high(words[0], first_factor);
    const Word first_low = words[0] * first_factor;
    const Word second_high = multiply_high(words[2], second_factor);
    const Word second_low = words[2] * second_factor;
    words[0] = second_high ^ words[1] ^ key_low;
    words[1] = second_low;
    words[2] = first_high ^ words[3] ^ key_high;
    words[3] = first_low;
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return words;
}

template <class T, class>
Philox::Block<T> Philox::uniform(Number64 block) const {
  const builder::CalledFrom call(block.where);
  const Block<std::uint32_t> words = bits(block);
  Block<T> numbers;
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = fraction<T>(words, k);
  return numbers;
}

template <class T, class>
Philox::Block<T> Philox::normal(Number64 block) const {
  const builder::CalledFrom call(block.where);
  const Block<std::uint32_t> words = bits(block);
  Block<T> numbers;
  for (std::size_t k = 0; k < numbers.size(); k += 2) {
    // A fast logarithm may be slightly positive near 1.
    const Value<T> radius = sqrt(2 * abs(log(positive_fraction<T>(words, k))));
    const Value<T> angle = (fraction<T>(words, k + 1) - 0.5) * (2 * std::numbers::pi_v<T>);
    numbers[k] = radius * cos(angle);
    numbers[k + 1] = radius * sin(angle);
  }
  return numbers;
}

template Philox::Block<float> Philox::uniform<float>(Number64) const;
template Philox::Block<double> Philox::uniform<double>(Number64) const;
template Philox::Block<float> Philox::normal<float>(Number64) const;
template Philox::Block<double> Philox::normal<double>(Number64) const;

}  // namespace crosslane
