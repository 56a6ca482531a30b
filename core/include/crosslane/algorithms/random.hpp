#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/math.hpp>

#include <array>
#include <cstdint>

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

  [[nodiscard]] Block<std::uint32_t> bits(Number64 block) const;

  /// Multiples of 2^-24 (2^-53 for `double`) in [0, 1), the same on every device.
  template <class T, class = detail::IfReal<T>>
  [[nodiscard]] Block<T> uniform(Number64 block) const;

  /// Mean 0 and variance 1, by the Box-Muller transform. Their last bits may differ between
  /// devices, except under exact math.
  template <class T, class = detail::IfReal<T>>
  [[nodiscard]] Block<T> normal(Number64 block) const;

 private:
  Value<std::uint64_t> seed_, stream_;
};

}  // namespace crosslane
