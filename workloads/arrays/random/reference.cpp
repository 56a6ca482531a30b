#include "workloads/arrays/random/reference.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include <crosslane/compare/random.hpp>

namespace crosslane::workloads::random_numbers {
namespace {

using Words = std::array<std::uint32_t, 4>;

Words philox_block(std::uint64_t seed, std::uint64_t block) {
  const auto low = [](std::uint64_t both) { return static_cast<std::uint32_t>(both); };
  Words words{low(block), low(block >> 32), 0, 0};
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
    words = {low(second >> 32) ^ words[1] ^ (low(seed) + round * 0x9E3779B9), low(second),
             low(first >> 32) ^ words[3] ^ (low(seed >> 32) + round * 0xBB67AE85), low(first)};
  }
  return words;
}

template <class T>
T plain_number(const Words& words, std::size_t k) {
  if constexpr (std::is_same_v<T, float>) {
    return (words[k] >> 8) * 0x1p-24F;
  } else if constexpr (std::is_same_v<T, double>) {
    return ((std::uint64_t{words[2 * k]} << 32 | words[2 * k + 1]) >> 11) * 0x1p-53;
  } else {
    return words[k];
  }
}

/// A block's normal numbers `k` and `k + 1` of type T, computed in `Working`.
template <class T, class Working>
std::array<Working, 2> normal_pair(const Words& words, std::size_t k) {
  const T positive = sizeof(T) == 4 ? (static_cast<T>(words[k]) + T{0.5}) * T{0x1p-32}
                                    : plain_number<T>(words, k) + T{0x1p-53};
  const Working radius = std::sqrt(-2 * std::log(Working{positive}));
  const Working angle = (2 * plain_number<T>(words, k + 1) - 1) * std::numbers::pi_v<Working>;
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

template <class T>
double block_error(const Data<T>& data, std::size_t block) {
  const Words words = philox_block(data.seed, block);
  const std::span<const T> got = data.numbers.subspan(block * data.per_block, data.per_block);
  Verdict verdict;
  for (std::size_t k = 0; k < got.size(); ++k) {
    if constexpr (std::is_floating_point_v<T>) {
      if (data.is_normal) {
        const auto pair = normal_pair<T, Wider<T>>(words, k - k % 2);
        verdict.include(relative_error(got[k], pair[k % 2], std::hypot(pair[0], pair[1])));
        continue;
      }
    }
    verdict.include(std::abs(static_cast<double>(got[k]) - plain_number<T>(words, k)));
  }
  return verdict.error;
}

}  // namespace

template <class T>
void draw_serially(const Data<T>& data, Progress& progress) {
  const std::size_t blocks = data.numbers.size() / data.per_block;
  for (std::size_t block = 0; block < blocks; ++block) {
    const Words words = philox_block(data.seed, block);
    T* const numbers = &data.numbers[block * data.per_block];
    if (block % 16384 == 0) progress.report(block, blocks);
    if constexpr (std::is_floating_point_v<T>) {
      for (std::size_t k = 0; data.is_normal && k < data.per_block; k += 2) {
        std::ranges::copy(normal_pair<T, T>(words, k), numbers + k);
      }
    }
    for (std::size_t k = 0; !data.is_normal && k < data.per_block; ++k)
      numbers[k] = plain_number<T>(words, k);
  }
}

template <class T>
Verdict check_drawn(const Data<T>& data) {
  const std::size_t blocks = data.numbers.size() / data.per_block;
  const std::vector<std::size_t> chosen =
      Random(data.seed, 0).sample(blocks, data.is_normal ? 1 << 19 : 1 << 22);
  // Roundoffs of the radius: 2 pi for the angle, 4 for its sine, 3 for the radius and 1 for the
  // product.
  const double bound = data.is_normal ? 8.0 * std::numeric_limits<T>::epsilon() : 0;
  Verdict verdict = worst_error(chosen.size(), 1 << 14, bound,
                                [&](std::size_t i) { return block_error(data, chosen[i]); });
  verdict.sampled = chosen.size() < blocks;
  return verdict;
}

template void draw_serially(const Data<std::uint32_t>&, Progress&);
template void draw_serially(const Data<float>&, Progress&);
template void draw_serially(const Data<double>&, Progress&);
template Verdict check_drawn(const Data<std::uint32_t>&);
template Verdict check_drawn(const Data<float>&);
template Verdict check_drawn(const Data<double>&);

}  // namespace crosslane::workloads::random_numbers
