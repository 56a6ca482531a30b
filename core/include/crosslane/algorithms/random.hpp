#pragma once

#include <crosslane/math.hpp>

#include <array>
#include <cstdint>
#include <numbers>

namespace crosslane {

/// Random numbers inside a kernel, from the generator Philox4x32-10:
///
///     const xl::Philox random(seed);
///     const auto [x, y, z, mass] = random.uniform<float>(xl::item());
///
/// It has no state. A stream is a row of 2^64 blocks of 128 bits, and a block depends on the seed,
/// the stream and its number alone. Asking for a block again gives the same bits, in whatever form.
class Philox {
 public:
  /// What one block yields: four numbers of 32 bits, or two of 64.
  template <class T>
  using Block = std::array<Value<T>, 16 / sizeof(T)>;
  /// Any integer, traced or not.
  using Number64 = detail::AnyInteger<std::uint64_t>;

  /// The streams of a seed are independent: take one for each step of time, or for each purpose.
  explicit Philox(Number64 seed, Number64 stream = 0)
      : seed_(seed.handle), stream_(stream.handle) {}

  [[nodiscard]] Block<std::uint32_t> bits(Number64 block) const {
    const builder::CalledFrom call(block.where);
    const Value<std::uint64_t> number(block.handle);
    Block<std::uint32_t> words{low(number), high(number), low(stream_), high(stream_)};
    Word key_low = low(seed_);
    Word key_high = high(seed_);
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

  /// Multiples of 2^-24 (2^-53 for `double`) in [0, 1), the same on every device.
  template <Real T>
  [[nodiscard]] Block<T> uniform(Number64 block) const {
    const builder::CalledFrom call(block.where);
    const Block<std::uint32_t> words = bits(block);
    Block<T> numbers;
    for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = fraction<T>(words, k);
    return numbers;
  }

  /// Mean 0 and variance 1, by the Box-Muller transform. Their last bits may differ between
  /// devices, except under exact math.
  template <Real T>
  [[nodiscard]] Block<T> normal(Number64 block) const {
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

 private:
  using Word = Value<std::uint32_t>;
  static constexpr std::uint32_t first_factor = 0xD2511F53;
  static constexpr std::uint32_t second_factor = 0xCD9E8D57;

  static Word low(const Value<std::uint64_t>& both) { return cast<std::uint32_t>(both); }
  static Word high(const Value<std::uint64_t>& both) { return low(both >> 32); }

  /// The leading bits of a block's number `k`, as many as T holds.
  template <class T>
  static Value<T> fraction(const Block<std::uint32_t>& words, std::size_t k) {
    if constexpr (sizeof(T) == 4) {
      return cast<T>(cast<int>(words[k] >> 8)) * 0x1p-24;
    } else {
      const Value<T> leading = cast<T>(words[2 * k]) * 0x1p-32;
      return leading + cast<T>(words[2 * k + 1] >> 11) * 0x1p-53;
    }
  }

  /// In (0, 1]. A small `float` takes all 32 bits, which lengthens the tails of `normal`.
  template <class T>
  static Value<T> positive_fraction(const Block<std::uint32_t>& words, std::size_t k) {
    if constexpr (sizeof(T) == 4) {
      return (cast<T>(words[k]) + 0.5) * 0x1p-32;
    } else {
      return fraction<T>(words, k) + 0x1p-53;
    }
  }

  Value<std::uint64_t> seed_, stream_;
};

}  // namespace crosslane
