#include <cmath>
#include <random>

#include "tests/conformance/exact/common.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/skip.hpp"

namespace exact_tests {
namespace {

constexpr int formula_count = 7;

template <class T>
void formulas(const xl::Out<T, 2>& out, const xl::In<T>& as, const xl::In<T>& bs) {
  const xl::Index i = xl::item();
  const xl::Value<T> a = as[i];
  const xl::Value<T> b = bs[i];
  int row = 0;
  for (const xl::Value<T>& value : {a * b + a, b - a * a, xl::fast::divide(a, b), xl::fast::sqrt(a),
                                    xl::rsqrt(b), xl::fma(a, b, b), xl::copysign(a, b * 0)}) {
    out(i, row++) = value;
  }
}

/// The same on the host. Volatile, so that its compiler fuses nothing either.
template <class T>
std::array<T, formula_count> expected_formulas(T a, T b) {
  const volatile T product = a * b;
  const volatile T square = a * a;
  std::array<T, formula_count> values{product + a,
                                      b - square,
                                      a / b,
                                      std::sqrt(a),
                                      1 / std::sqrt(b),
                                      std::fma(a, b, b),
                                      std::copysign(a, std::isfinite(b) ? b : 1)};
  std::ranges::replace_if(
      values, [](T x) { return std::isnan(x); }, std::numeric_limits<T>::quiet_NaN());
  return values;
}

// The devices are in another mode, which the kernel overrides.
TEST_CASE_TEMPLATE("exact: each operation is rounded once, and all NaNs are one", T, float,
                   double) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> as{0, 1, Limits::min(), 9 * Limits::denorm_min(), -Limits::quiet_NaN(), 2};
  std::vector<T> bs{0, -Limits::infinity(), 3, Limits::denorm_min(), 1, Limits::signaling_NaN()};
  std::mt19937_64 random(5);
  std::uniform_real_distribution<T> ordinary(-1, 3);
  for (int k = 0; k < 250; ++k) {
    for (std::vector<T>* values : {&as, &bs}) {
      values->push_back(ordinary(random));
      values->push_back(std::bit_cast<T>(static_cast<BitsOf<T>>(random())));
    }
  }
  const std::size_t count = as.size();
  std::vector<T> expected(count * formula_count);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = expected_formulas(as[i % count], bs[i % count])[i / count];
  }

  const xl::Kernel kernel{"formulas", formulas<T>, {.math = xl::Math::exact}};
  xl::testing::for_each_device({.math = xl::Math::fast}, [&](const xl::Device& device) {
    if (sizeof(T) == 8 && !device.traits().has_double) return;
    const auto out = device.buffer<T>(std::ssize(expected));
    device.launch(kernel, std::ssize(as), out.as_2d(count, formula_count), device.buffer(as),
                  device.buffer(bs));
    CHECK(bits_of(out.read()) == bits_of(expected));
  });
}

TEST_CASE("exact: fast functions are the exact ones") {
  const xl::Kernel kernel{
      "fast", [](xl::Out<int> differences) {
        const xl::Value<float> x = xl::cast<float>(xl::item() + 1) / 7;
        differences[xl::item()] =
            xl::cast<int>((xl::fast::exp(x) != xl::exp(x)) | (xl::fast::log(x) != xl::log(x)) |
                          (xl::fast::sin(x) != xl::sin(x)) | (xl::fast::cos(x) != xl::cos(x)));
      }};
  const auto differences = oracle().buffer<int>(300);
  oracle().launch(kernel, 300, differences);
  CHECK(differences.read() == std::vector<int>(300));
}

TEST_CASE("exact: atomics on floats are refused with their line") {
  xl::Location line;
  const xl::Kernel kernel{
      "total", [&](xl::InOut<float> total) {
        line = xl::Location::current();
        xl::Atomic(total[0], xl::Order::relaxed, xl::Scope::device, line).add(1);
      }};
  const std::string error =
      xl::testing::usage_error([&] { oracle().launch(kernel, 4, oracle().buffer<float>(1)); });
  xl::testing::check_mentions(error, "no floating-point atomics");
  xl::testing::check_mentions(error, xl::testing::file_and_line(line));
}

#ifdef __x86_64__
TEST_CASE("exact: a process that flushes denormals is told so") {
  constexpr unsigned flush_to_zero = 0x8040;
  const xl::Kernel kernel{"one", [](xl::Out<float> out) { out[0] = 1.0F; }};
  const auto device = xl::Device::for_target("openmp", {}, {.math = xl::Math::exact});
  const unsigned settings = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(settings | flush_to_zero);
  CHECK_THROWS_WITH_AS(device.launch(kernel, 1, device.buffer<float>(1)),
                       doctest::Contains("flushes denormal"), xl::UnavailableError);
  __builtin_ia32_ldmxcsr(settings);
  CHECK_NOTHROW(device.launch(kernel, 1, device.buffer<float>(1)));
}
#endif

TEST_CASE("exact: PTX names every rounding, and fuses nothing") {
  const xl::Kernel kernel{"mixed", [](xl::InOut<float> x, xl::InOut<double> y) {
                            const auto formula = [](const auto& a) {
                              return xl::exp(a) * a + xl::sin(a) / xl::rsqrt(a);
                            };
                            x[xl::item()] = formula(xl::Value<float>(x[xl::item()]));
                            y[xl::item()] = formula(xl::Value<double>(y[xl::item()]));
                          }};
  const auto ptx_in = [&](xl::Math math) {
    const auto device = xl::Device::for_target("cuda", "compute_80", {.math = math});
    device.launch(kernel, 8, device.buffer<float>(8), device.buffer<double>(8));
    return device.compiled_kernels().at(0).binary;
  };
  try {
    xl::testing::check_mentions(ptx_in(xl::Math::standard), "fma.rn.f32");
  } catch (const xl::UnavailableError& error) {
    xl::testing::skip(error.what());
    return;
  }
  const std::string ptx = ptx_in(xl::Math::exact);
  for (const char* loose : {"fma.", "add.f", "sub.f", "mul.f", ".approx", ".full", ".ftz"}) {
    CHECK_MESSAGE(ptx.find(loose) == std::string::npos, std::string(loose));
  }
}

}  // namespace
}  // namespace exact_tests
