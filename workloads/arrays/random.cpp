#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/algorithms/random.hpp>

#include <numbers>

#include "workloads/catalogue.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads {
namespace random_numbers {

/// T is `std::uint32_t` for plain bits.
template <class T>
void draw(Out<T> numbers, Value<std::uint64_t> seed, [[maybe_unused]] Fixed<bool> is_normal) {
  const Philox random(seed);
  Philox::Block<T> block;
  if constexpr (Real<T>) {
    block = *is_normal ? random.normal<T>(item()) : random.uniform<T>(item());
  } else {
    block = random.bits(item());
  }
  for (std::size_t k = 0; k < block.size(); ++k) numbers[item() * block.size() + k] = block[k];
}

template <class T>
constexpr std::size_t per_block = 16 / sizeof(T);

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
void draw_serially(T* numbers, const Words& words, bool is_normal) {
  if constexpr (Real<T>) {
    for (std::size_t k = 0; is_normal && k < per_block<T>; k += 2) {
      std::ranges::copy(normal_pair<T, T>(words, k), numbers + k);
    }
  }
  for (std::size_t k = 0; !is_normal && k < per_block<T>; ++k)
    numbers[k] = plain_number<T>(words, k);
}

/// Bits and uniform numbers must be equal; normal ones are held against higher precision.
template <class T>
double block_error(const T* got, const Words& words, bool is_normal) {
  Verdict verdict;
  for (std::size_t k = 0; k < per_block<T>; ++k) {
    if (!is_normal) {
      verdict.include(std::abs(static_cast<double>(got[k]) - plain_number<T>(words, k)));
    } else if constexpr (Real<T>) {
      const auto pair = normal_pair<T, Wider<T>>(words, k - k % 2);
      verdict.include(relative_error(got[k], pair[k % 2], std::hypot(pair[0], pair[1])));
    }
  }
  return verdict.error;
}

template <class T>
void set_up_in(Setup& setup) {
  const bool is_normal = setup.text("distribution") == "normal";
  const std::uint64_t seed = setup.seed();
  const std::size_t count = setup.extent().x;
  const std::size_t blocks = (count + per_block<T> - 1) / per_block<T>;
  const Array numbers = setup.output<T>("numbers", blocks * per_block<T>);
  setup.depends_on(std::array<std::uint64_t, 3>{seed, count, sizeof(T)});
  // A round has two wide products and four exclusive ors.
  setup.cost({.bytes = 1.0 * count * sizeof(T),
              .operations = 60.0 * count / per_block<T>,
              .amount = count / 1e9,
              .unit = "G numbers/s"});

  // Only exact math gives a logarithm and a sine the same bits everywhere.
  const Kernel kernel{"random", draw<T>, is_normal ? KernelOptions{Math::exact} : KernelOptions{}};
  setup.step(
      [=](const Buffers& on) { on.device().launch(kernel, blocks, on[numbers], seed, is_normal); });
  setup.reference([=](Progress& progress) {
    progress.each(blocks, 16, [=](std::int64_t block) {
      draw_serially(&numbers[block * per_block<T>], philox_block(seed, block), is_normal);
    });
  });
  setup.check([=] {
    const auto chosen = Random(seed, 0).sample(blocks, is_normal ? 1 << 19 : 1 << 22);
    // Roundoffs of the radius: 2 pi for the angle, 4 for its sine, 3 for the radius and 1 for the
    // product.
    const double bound = is_normal ? 16 * unit_roundoff<T> : 0;
    Verdict verdict = worst_error(chosen.size(), 1 << 14, bound, [&](std::size_t i) {
      const std::size_t block = chosen[i];
      return block_error(&numbers[block * per_block<T>], philox_block(seed, block), is_normal);
    });
    verdict.sampled = chosen.size() < blocks;
    return verdict;
  });

  const std::span<const T> wanted(numbers.data(), count);
  setup.field("count", std::ssize(wanted));
  setup.report([=](Result& result, Warnings&) {
    const auto first =
        fmt::join(wanted.begin(), wanted.begin() + std::min<std::size_t>(count, 4), " ");
    result.fields.emplace_back("first",
                               fmt::format(fmt::runtime(Real<T> ? "{}" : "{:08x}"), first));
  });
  setup.write([=](const std::string& path, Warnings&) { io::write_array(path, wanted, {count}); });
}

void set_up(Setup& setup) {
  if (setup.text("distribution") == "bits") return set_up_in<std::uint32_t>(setup);
  by_precision(set_up_in<float>, set_up_in<double>)(setup);
}

}  // namespace random_numbers

Workload random_workload() {
  return {.name = "random",
          .setup = random_numbers::set_up,
          .summary = "Philox4x32-10 random numbers, the same on every device",
          .size = "16M",
          .options = {{"distribution",
                       "D",
                       "uniform",
                       "In [0, 1), of mean 0 and variance 1, or words of 32 bits",
                       {"uniform", "normal", "bits"}}},
          .size_meaning = "numbers",
          .check_output = io::check_array_output,
          .by_default = false};
}

}  // namespace crosslane::workloads
