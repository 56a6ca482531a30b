// half and bfloat16: every pattern, every boundary of rounding, and each place where they may
// stand.

#include <bit>
#include <limits>

#include "tests/conformance/common.hpp"
#include "tests/conformance/model/halves.hpp"

namespace conformance {

struct Splat {
  xl::half weight;
  xl::bfloat16 scale;
  float depth;
};

}  // namespace conformance

CROSSLANE_STRUCT(conformance::Splat, weight, scale, depth);

namespace conformance {
namespace {

using Patterns = std::vector<std::uint16_t>;

template <class T>
constexpr HalfFormat format_of = std::is_same_v<T, xl::half> ? half_format : bfloat16_format;

template <class T>
Patterns patterns_of(const std::vector<T>& numbers) {
  return tabulate<std::uint16_t>(std::ssize(numbers), [&](auto i) { return numbers[i].bits(); });
}

template <class T, class Wide>
Patterns nearest_patterns(const std::vector<Wide>& numbers) {
  return tabulate<std::uint16_t>(std::ssize(numbers),
                                 [&](auto i) { return format_of<T>.nearest(numbers[i]); });
}

template <class T>
std::vector<T> every_pattern() {
  return tabulate<T>(65536, [](auto bits) { return T::from_bits(bits); });
}

/// Each tie between two neighbours and the numbers beside it, with alternating signs; and the ends.
template <class T, class Wide>
std::vector<Wide> rounding_boundaries() {
  using Limits = std::numeric_limits<Wide>;
  std::vector<Wide> numbers;
  for (const Wide end : {Wide{0}, Limits::denorm_min(), Limits::min(), Limits::max(),
                         Limits::infinity(), Limits::quiet_NaN(), Limits::signaling_NaN()})
    numbers.insert(numbers.end(), {end, -end});
  for (int bits = 0; bits < format_of<T>.infinity(); ++bits) {
    const double middle = (format_of<T>.magnitude(bits) + format_of<T>.magnitude(bits + 1)) / 2;
    const auto tie = static_cast<Wide>(bits % 4 < 2 ? middle : -middle);
    numbers.insert(numbers.end(),
                   {std::nextafter(tie, Wide{0}), tie, std::nextafter(tie, tie * Limits::max())});
  }
  return numbers;
}

/// Whatever its bits, a NaN counts as one.
std::vector<std::uint32_t> float_patterns(const std::vector<float>& numbers) {
  return tabulate<std::uint32_t>(std::ssize(numbers), [&](auto i) {
    return std::isnan(numbers[i]) ? ~0U : std::bit_cast<std::uint32_t>(numbers[i]);
  });
}

template <class T>
std::vector<float> every_value() {
  return tabulate<float>(65536, [](auto bits) { return format_of<T>.value(bits); });
}

TEST_CASE_TEMPLATE("halves: the host converts every pattern, and rounds at every boundary", T,
                   xl::half, xl::bfloat16) {
  const std::vector<T> all = every_pattern<T>();
  CHECK_SAME(float_patterns({all.begin(), all.end()}), float_patterns(every_value<T>()));
  const auto check_rounding = [](const auto& wide) {
    CHECK_SAME(patterns_of<T>({wide.begin(), wide.end()}), nearest_patterns<T>(wide));
  };
  check_rounding(every_value<T>());
  check_rounding(rounding_boundaries<T, float>());
  check_rounding(rounding_boundaries<T, double>());
}

TEST_CASE("halves: the host has their limits, and computes in float") {
  using Half = std::numeric_limits<xl::half>;
  using Brain = std::numeric_limits<xl::bfloat16>;
  static_assert(sizeof(xl::half) == 2 && std::is_trivially_copyable_v<xl::half>);
  static_assert(Half::max() == 65504 && Half::lowest() == -65504 && Half::min() == 0x1p-14);
  static_assert(Half::denorm_min() == 0x1p-24 && Half::epsilon() == 0x1p-10);
  static_assert(Half::digits10 == 3 && Half::max_digits10 == 5 && Half::min_exponent == -13);
  static_assert(Brain::max() == 0x1.fep127 && Brain::min() == 0x1p-126 && Brain::digits == 8);
  static_assert(Brain::max_exponent10 == 38 && Brain::min_exponent10 == -37);
  xl::half sum = 2048;
  CHECK(sum + xl::half(1) == 2049);
  sum += 3;
  CHECK(sum == 2052);
  CHECK(xl::bfloat16(sum) == 2048);
  // As a helper that serves both would have it.
  CHECK(xl::cast<xl::half>(2051.0F) == 2052);
  CHECK(xl::cast<std::int8_t>(sum) == 127);
  CHECK(static_cast<float>(xl::Var<xl::half>(2051)) == 2052);
  CHECK(static_cast<Splat>(xl::Value<Splat>(2051, 257, 1)).scale == 256);
}

template <class T, class Wide>
void check_stores(const xl::Device& device, xl::Math math) {
  const xl::Kernel narrow(
      "narrow",
      [](xl::Out<T> out, xl::In<Wide> in) { out[xl::item()] = xl::cast<T>(in[xl::item()]); },
      {.math = math});
  const std::vector<Wide> numbers = rounding_boundaries<T, Wide>();
  const auto out = device.buffer<T>(std::ssize(numbers));
  device.launch(narrow, out.size(), out, device.buffer(numbers));
  CHECK_SAME(patterns_of(out.read()), nearest_patterns<T>(numbers));
}

TEST_CASE_TEMPLATE("halves: every pattern loads, and every boundary rounds, in each math mode", T,
                   xl::half, xl::bfloat16) {
  const std::vector<float> values = every_value<T>();
  for (const xl::Math math : {xl::Math::standard, xl::Math::fast, xl::Math::exact}) {
    INFO("math mode ", static_cast<int>(math));
    const xl::Kernel widen(
        "widen",
        [](xl::Out<float> wide, xl::Out<T> again, xl::In<T> in) {
          const auto loaded = in[xl::item()];
          static_assert(std::is_same_v<decltype(loaded), const xl::Value<float>>);
          wide[xl::item()] = loaded;
          again[xl::item()] = loaded;
        },
        {.math = math});
    for_each_device([&](const xl::Device& device) {
      const auto wide = device.buffer<float>(65536);
      const auto again = device.buffer<T>(65536);
      device.launch(widen, 65536, wide, again, device.buffer(every_pattern<T>()));
      CHECK_SAME(float_patterns(wide.read()), float_patterns(values));
      CHECK_SAME(patterns_of(again.read()), nearest_patterns<T>(values));
      check_stores<T, float>(device, math);
      if (math == xl::Math::standard && has_double(device)) check_stores<T, double>(device, math);
    });
  }
}

TEST_CASE_TEMPLATE("halves: an update in place rounds its float, at any offset and length", T,
                   xl::half, xl::bfloat16) {
  const xl::Kernel scale("scale", [](xl::InOut<T> y, xl::Value<float> a) { y[xl::item()] *= a; });
  const auto start = tabulate<T>(1011, [](auto i) { return (i - 300) / 7.0; });
  for_each_device([&](const xl::Device& device) {
    for (const int offset : {0, 1}) {
      const auto y = device.buffer(start);
      device.launch(scale, 1003, y.slice(offset, 1003), 1.1F);
      const auto products = tabulate<float>(1011, [&](auto i) {
        return start[i] * (i >= offset && i < offset + 1003 ? 1.1F : 1.0F);
      });
      CHECK_SAME(patterns_of(y.read()), nearest_patterns<T>(products));
    }
  });
}

TEST_CASE_TEMPLATE("halves: arguments, variables and arrays hold only what the type can", T,
                   xl::half, xl::bfloat16) {
  constexpr int size = 64;
  constexpr int ways = 10;
  const std::vector<T> constants{0.1, -0.2, 0.3};
  const xl::Kernel kernel("places", [&](xl::Out<float, 2> out, xl::In<T> in, xl::Value<T> given) {
    const xl::Group group(size);
    const auto me = group.item();
    const auto third = xl::cast<float>(me) * 0.3333F;
    const xl::Shared<T> shared(size);
    const xl::Private<T> own(2);
    shared[size - 1 - me] = third;
    own[me % 2] = third;
    xl::Var<T> saturating = 2040;
    for ([[maybe_unused]] auto turn : xl::range(me)) saturating += 1;
    group.barrier();
    const std::array<xl::Value<float>, ways> results{
        shared[me],
        own[me % 2],
        xl::Table<T>(constants)[me % 3],
        given,
        saturating,
        xl::cast<T>(given * 1.7F),
        xl::cast<T>(me * 1001),
        in.load_or(me, 0.1F),
        xl::bit_cast<T>(xl::bit_cast<std::int16_t>(xl::cast<T>(third))),
        group.subgroup().shuffle(xl::cast<T>(third), group.subgroup().lane() ^ 1)};
    for (int k = 0; k < ways; ++k) out(k, me) = results[k];
  });
  const auto held = [](double x) { return format_of<T>.value(format_of<T>.nearest(x)); };
  const auto expected = tabulate<float>(size * ways, [&](auto i) {
    const int me = i / ways;
    const auto third = [&](int item) { return held(static_cast<float>(item) * 0.3333F); };
    float saturating = held(2040);
    for (int turn = 0; turn < me; ++turn) saturating = held(saturating + 1);
    return std::array<float, ways>{third(size - 1 - me),
                                   third(me),
                                   constants[me % 3],
                                   held(3.14F),
                                   saturating,
                                   held(held(3.14F) * 1.7F),
                                   held(me * 1001),
                                   me < 3 ? +constants[me] : 0.1F,
                                   third(me),
                                   third(me ^ 1)}[i % ways];
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<float>(size * ways);
    device.launch(kernel, size, out.as_2d(ways, size), device.buffer(constants), 3.14F);
    CHECK_SAME(out.read(), expected);
  });
}

TEST_CASE("halves: vectors are computed in float, and a struct that is moved keeps its bits") {
  using Colour = xl::Vec<xl::half, 4>;
  const xl::Kernel kernel(
      "splats",
      [](xl::InOut<Colour> colours, xl::Out<Splat> moved, xl::InOut<Splat> splats,
         xl::In<Colour> light, xl::Value<Splat> given) {
        const auto i = xl::item();
        static_assert(std::is_same_v<decltype(light[i]), xl::Value<xl::Vec<float, 4>>>);
        colours[i] = colours[i] * 1024 * given.scale - light[i] * 1024;
        moved[i] = splats[i];
        splats[i].weight = splats[i].depth + given.weight;
      },
      {.math = xl::Math::exact});
  constexpr int count = 37;
  const xl::half odd_nan = xl::half::from_bits(0xfc01);
  for_each_device([&](const xl::Device& device) {
    const auto colours = device.buffer(std::vector<Colour>(count, {100, 200, 300, 400}));
    const auto light = device.buffer(std::vector<Colour>(count, {199, 402, 600, 0}));
    const auto splats = device.buffer(std::vector<Splat>(count, {odd_nan, 1e30F, 2050}));
    const auto moved = device.buffer<Splat>(count);
    device.launch(kernel, count, colours, moved, splats, light, Splat{1, 2, 0});
    CHECK_SAME(colours.read(), std::vector<Colour>(count, {1024, -2048, 0, INFINITY}));
    for (const Splat& splat : moved.read())
      REQUIRE((splat.weight.bits() == 0xfc01 && splat.scale == xl::bfloat16(1e30F)));
    for (const Splat& splat : splats.read()) REQUIRE((splat.weight == 2052 && splat.depth == 2050));
  });
}

TEST_CASE("halves: an image of them is sampled in float") {
  const xl::Kernel kernel("between", [](xl::Out<float> out, xl::In<xl::half, 2> samples) {
    out[0] = xl::SampledImage(samples, 1).sample(xl::Value(1.0F), xl::Value(0.5F))[0];
  });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<float>(1);
    device.launch(kernel, 1, out, device.buffer(std::vector<xl::half>{2048, 2050}).as_2d(2, 1));
    CHECK(out.read()[0] == 2049);
  });
}

}  // namespace
}  // namespace conformance
