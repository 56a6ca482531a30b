// Floating point, where Vulkan promises less than the kernel language or a driver does less.

#include <bit>
#include <cmath>
#include <random>

#include "tests/backends/vulkan/common.hpp"

namespace vulkan_tests {
namespace {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
bool is_near(T got, T expected, BitsOf<T> ulps = 0) {
  const auto apart = std::bit_cast<BitsOf<T>>(got) - std::bit_cast<BitsOf<T>>(expected);
  return std::isnan(expected) ? std::isnan(got) : apart + ulps <= 2 * ulps;
}

template <class T>
std::vector<T> edge_operands() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges;
  for (const T size : {T{0}, Limits::denorm_min(), Limits::min() / 3, Limits::min(), T{0.5}, T{1},
                       T{2.5}, 1 / Limits::epsilon() - T{0.5}, 1 / Limits::epsilon() + 1,
                       Limits::max() / 3, Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    edges.insert(edges.end(), {size, -size});
  }
  return edges;
}

/// Threes of edges, of any bits, of few bits, of denormals, and with a third that nearly cancels
/// the product.
template <class T>
std::vector<T> hard_operands(int count) {
  std::mt19937_64 random(1);
  const auto draw = [&](int kind) {
    auto bits = static_cast<BitsOf<T>>(random());
    if (kind % 2 == 1) bits &= ~BitsOf<T>{0} << random() % std::numeric_limits<T>::digits;
    const T any = std::bit_cast<T>(bits);
    int exponent = 0;
    const T fraction = std::frexp(any, &exponent);
    const int near = static_cast<int>(random() % 60) - 30;
    if (kind < 2) return any;
    return std::ldexp(fraction, kind == 2 ? std::numeric_limits<T>::min_exponent + near : near);
  };
  std::vector<T> operands;
  for (const T a : edge_operands<T>()) {
    for (const T b : edge_operands<T>()) operands.insert(operands.end(), {a, b, -a});
  }
  for (int i = static_cast<int>(operands.size() / 3); i < count; ++i) {
    const T a = draw(i % 5);
    const T b = draw(i / 5 % 5);
    operands.insert(operands.end(), {a, b, i % 3 == 0 ? -a * b : draw(i / 25 % 5)});
  }
  return operands;
}

/// Applies `formula` to each run of `width` numbers, which it gets as a function of their place.
template <class T, class Formula>
std::vector<T> results(const xl::Device& device, const std::vector<T>& in, int width,
                       const Formula& formula) {
  const xl::Kernel kernel("formula", [&](xl::Out<T> out, xl::In<T> all) {
    out[xl::item()] = formula([&](int k) -> xl::Value<T> { return all[width * xl::item() + k]; });
  });
  const auto out = device.buffer<T>(std::ssize(in) / width);
  device.launch(kernel, std::ssize(in) / width, out, device.buffer(in));
  return out.read();
}

template <class T>
void compute_four(xl::Out<T, 2> out, xl::In<T, 2> in) {
  const auto i = xl::item();
  out(0, i) = in(0, i) / in(1, i);
  out(1, i) = xl::sqrt(in(0, i));
  out(2, i) = xl::fmod(in(0, i), in(1, i));
  out(3, i) = xl::fma(in(0, i), in(1, i), in(2, i));
}

/// The four give the host's bits; `/` and `sqrt` within `rough_ulps`.
template <class T>
void check_four(const xl::Device& device, BitsOf<T> rough_ulps) {
  constexpr int count = 30'000;
  const std::vector<T> in = hard_operands<T>(count);
  const auto out = device.buffer<T>(4 * count);
  device.launch(xl::Kernel{"four", &compute_four<T>}, count, out.as_2d(4, count),
                device.buffer(in).as_2d(3, count));
  const std::vector<T> got = out.read();
  for (std::size_t i = 0; i < count; ++i) {
    const T a = in[3 * i];
    const T b = in[3 * i + 1];
    const T c = in[3 * i + 2];
    const std::array expected{a / b, std::sqrt(a), std::fmod(a, b), std::fma(a, b, c)};
    for (std::size_t k = 0; k < expected.size(); ++k) {
      const T ours = got[4 * i + k];
      REQUIRE_MESSAGE(is_near(ours, expected[k], k < 2 ? rough_ulps : 0), "operation ", k, " of ",
                      a, ", ", b, ", ", c, " is ", ours, ", not ", expected[k]);
    }
  }
}

TEST_CASE("vulkan: under exact math /, sqrt, fmod and fma have the host's bits") {
  const auto test = [](auto open) {
    const xl::Device device = open();
    check_four<float>(device, 0);
    if (device.traits().has_double) check_four<double>(device, 0);
  };
  on_device({}, test, {.math = xl::Math::exact});
  on_device(as_radv(), test, {.math = xl::Math::exact});
}

/// Runs `test` with the device's own code, and with that for a GPU of an unknown make.
template <class Test>
void in_both_forms(const Test& test) {
  for (const Mask& worn : {Mask{}, as_radv()}) {
    on_device(worn, [&](auto open) {
      const xl::Device device = open();
      INFO("masked: ", worn.properties != nullptr);
      test(device, float{});
      if (device.traits().has_double) test(device, double{});
    });
  }
}

TEST_CASE("vulkan: /, sqrt, fmod and fma are right over the whole range") {
  in_both_forms([]<class T>(const xl::Device& device, T) { check_four<T>(device, 2); });
}

TEST_CASE("vulkan: a GPU of an unknown make is not left to divide doubles") {
  const xl::Kernel kernel(
      "roots", [](xl::InOut<double> x) { x[0] = x[1] / xl::sqrt(x[2]) + xl::rsqrt(x[3]); });
  const auto device = xl::Device::for_target("glsl");
  device.launch(kernel, 1, device.buffer<double>(4));
  const std::string source = device.compiled_kernels().at(0).source;
  const std::string main = source.substr(source.find("void main"));
  CHECK_EQ(main.find(" / "), std::string::npos);
  CHECK_EQ(main.find("sqrt("), std::string::npos);
}

TEST_CASE("vulkan: a product with a sum keeps denormals, fused or not") {
  in_both_forms([]<class T>(const xl::Device& device, T) {
    const std::vector<T> in = hard_operands<T>(5000);
    const std::vector<T> got = results(device, in, 3, [](auto x) { return x(0) * x(1) + x(2); });
    for (std::size_t i = 0; i < got.size(); ++i) {
      const volatile T product = in[3 * i] * in[3 * i + 1];
      const bool is_right = is_near(got[i], std::fma(in[3 * i], in[3 * i + 1], in[3 * i + 2])) ||
                            is_near<T>(got[i], product + in[3 * i + 2]);
      REQUIRE_MESSAGE(is_right, in[3 * i], " * ", in[3 * i + 1], " + ", in[3 * i + 2], " is ",
                      got[i]);
    }
  });
}

TEST_CASE("vulkan: rounding to whole numbers keeps signs, and rsqrt its range") {
  in_both_forms([]<class T>(const xl::Device& device, T) {
    const std::vector<T> in = hard_operands<T>(1000);
    const auto check = [&](const char* name, auto traced, auto plain, BitsOf<T> ulps) {
      const std::vector<T> got = results(device, in, 1, [&](auto x) { return traced(x(0)); });
      for (std::size_t i = 0; i < in.size(); ++i) {
        REQUIRE_MESSAGE(is_near(got[i], static_cast<T>(plain(in[i])), ulps), std::string(name),
                        " of ", in[i], " is ", got[i]);
      }
    };
    using Traced = const xl::Value<T>&;
    check("floor", [](Traced x) { return xl::floor(x); }, [](T x) { return std::floor(x); }, 0);
    check("ceil", [](Traced x) { return xl::ceil(x); }, [](T x) { return std::ceil(x); }, 0);
    check("trunc", [](Traced x) { return xl::trunc(x); }, [](T x) { return std::trunc(x); }, 0);
    check("rint", [](Traced x) { return xl::rint(x); }, [](T x) { return std::rint(x); }, 0);
    check(
        "rsqrt", [](Traced x) { return xl::rsqrt(x); },
        [](long double x) { return 1 / std::sqrt(x); }, 2);
  });
}

TEST_CASE("vulkan: a long integer is rounded to float once") {
  std::vector<std::uint64_t> in;
  for (int top = 24; top < 64; ++top) {
    for (const std::uint64_t halves : {1, 3}) {
      const std::uint64_t tie = (std::uint64_t{1} << top) + (halves << (top - 24));
      in.insert(in.end(), {tie - 1, tie, tie + 1, 1 - tie, -tie, ~tie});
    }
  }
  const xl::Kernel kernel("single", [](xl::Out<float, 2> out, xl::In<std::uint64_t> x) {
    out(0, xl::item()) = xl::cast<float>(x[xl::item()]);
    out(1, xl::item()) = xl::cast<float>(xl::cast<std::int64_t>(x[xl::item()]));
  });
  std::vector<float> expected;
  for (const std::uint64_t x : in) {
    expected.push_back(static_cast<float>(x));
    expected.push_back(static_cast<float>(static_cast<std::int64_t>(x)));
  }
  on_device(as_radv(), [&](auto open) {
    const xl::Device device = open();
    const auto out = device.buffer<float>(std::ssize(expected));
    device.launch(kernel, std::ssize(in), out.as_2d(2, std::ssize(in)), device.buffer(in));
    CHECK(out.read() == expected);
  });
}

template <class T>
void compute_with_counter(xl::Out<T, 2> out, xl::In<T> in) {
  const xl::Value<T> x = in[xl::item()];
  for (auto k : xl::range(2)) {
    const xl::Value<T> counter = xl::cast<T>(k);
    out(4 * k, xl::item()) = counter - x;
    out(4 * k + 1, xl::item()) = counter * x;
    out(4 * k + 2, xl::item()) = counter / x;
    out(4 * k + 3, xl::item()) = x / counter;
  }
}

TEST_CASE("vulkan: a zero that only the driver finds is computed with like any other") {
  const auto test = []<class T>(const xl::Device& device, T) {
    const std::vector<T> in = edge_operands<T>();
    const auto out = device.buffer<T>(8 * std::ssize(in));
    device.launch(xl::Kernel{"counter", &compute_with_counter<T>}, std::ssize(in),
                  out.as_2d(8, std::ssize(in)), device.buffer(in));
    const std::vector<T> got = out.read();
    const T zero = in[0];
    for (std::size_t i = 0; i < in.size(); ++i) {
      const std::array expected{zero - in[i], zero * in[i], zero / in[i], in[i] / zero};
      for (std::size_t k = 0; k < expected.size(); ++k)
        CHECK_MESSAGE(is_near(got[8 * i + k], expected[k]), "operation ", k, " with ", in[i]);
    }
  };
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    test(device, float{});
    if (device.traits().has_double) test(device, double{});
  });
}

TEST_CASE("vulkan: a device that fails the trial of its reals does only fast math with them") {
  const auto halve = [](xl::InOut<float> x) { x[0] *= 0.5; };
  on_device({.spoils_sums = true}, [&](auto open) {
    const xl::Device device = open();
    const auto x = device.buffer(std::vector<float>{3});
    for (const xl::Math math : {xl::Math::standard, xl::Math::exact}) {
      check_mentions(refusal([&] { device.launch(xl::Kernel{"halve", halve, {math}}, 1, x); }),
                     "does not keep denormal numbers");
    }
    device.launch(xl::Kernel{"halve", halve, {xl::Math::fast}}, 1, x);
    CHECK_EQ(x.read()[0], 1.5);
    const auto n = device.buffer(std::vector<int>{3});
    device.launch(xl::Kernel{"count", [](xl::InOut<int> y) { y[0] += 1; }}, 1, n);
    CHECK_EQ(n.read()[0], 4);
  });
}

}  // namespace
}  // namespace vulkan_tests
