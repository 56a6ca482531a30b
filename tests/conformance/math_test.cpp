// The functions that may be a little off, against the host's long double.

#include <cmath>
#include <limits>
#include <random>
#include <sstream>

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

using Exact = long double;

template <class T>
struct Function {
  const char* name;
  xl::Value<T> (*on_device)(const xl::Value<T>&, const xl::Value<T>&);
  Exact (*on_host)(Exact, Exact);
  double ulps;
  double absolute_error = 0;
  /// The unit is that of this multiple of x, where that is above the result's size.
  double least_per_x = 0;
};

#define FUNCTION(traced, exact, ...)                                                          \
  Function<T> {                                                                               \
    #traced,                                                                                  \
        []([[maybe_unused]] const xl::Value<T>& x, [[maybe_unused]] const xl::Value<T>& y) {  \
          return traced;                                                                      \
        },                                                                                    \
        []([[maybe_unused]] Exact x, [[maybe_unused]] Exact y) { return exact; }, __VA_ARGS__ \
  }

template <class T>
std::vector<Function<T>> standard_functions() {
  return {FUNCTION(x / y, x / y, 3),
          FUNCTION(xl::sqrt(x), std::sqrt(x), 3),
          FUNCTION(xl::rsqrt(x), 1 / std::sqrt(x), 2),
          FUNCTION(xl::exp(x), std::exp(x), 3),
          FUNCTION(xl::exp2(x), std::exp2(x), 3),
          FUNCTION(xl::log(x), std::log(x), 3),
          FUNCTION(xl::log2(x), std::log2(x), 3),
          FUNCTION(xl::sin(x), std::sin(x), 4),
          FUNCTION(xl::cos(x), std::cos(x), 4),
          FUNCTION(xl::tan(x), std::tan(x), 5),
          FUNCTION(xl::asin(x), std::asin(x), 4),
          FUNCTION(xl::acos(x), std::acos(x), 4),
          FUNCTION(xl::atan(x), std::atan(x), 5),
          FUNCTION(xl::tanh(x), std::tanh(x), 5),
          FUNCTION(xl::atan2(x, y), std::atan2(x, y), 6),
          FUNCTION(xl::pow(x, y), std::pow(x, y), 16)};
}

template <class T>
std::vector<Function<T>> further_functions() {
  return {FUNCTION(xl::expm1(x), std::expm1(x), 3),
          FUNCTION(xl::log1p(x), std::log1p(x), 3),
          FUNCTION(xl::log10(x), std::log10(x), 3),
          FUNCTION(xl::sinh(x), std::sinh(x), 4),
          FUNCTION(xl::cosh(x), std::cosh(x), 4),
          FUNCTION(xl::cbrt(x), std::cbrt(x), 4),
          FUNCTION(xl::hypot(x, y), std::hypot(x, y), 4),
          FUNCTION(xl::erf(x), std::erf(x), 16),
          FUNCTION(xl::erfc(x), std::erfc(x), 16),
          FUNCTION(xl::lgamma(x), std::lgamma(x), 16, 0, -2)};
}

/// A backend may treat an exponent that it knows in its own way.
template <class T>
std::vector<Function<T>> powers() {
  return {FUNCTION(xl::pow(x, y), std::pow(x, y), 16),
          FUNCTION(xl::pow(x, 2), x * x, 16),
          FUNCTION(xl::pow(x, 7), std::pow(x, 7), 16),
          FUNCTION(xl::pow(x, -1), 1 / x, 16),
          FUNCTION(xl::pow(x, 1.5), std::pow(x, 1.5L), 16),
          FUNCTION(xl::fmod(y, x), std::fmod(y, x), 0)};
}

constexpr double fast_ulps = 16;
constexpr double fast_absolute = 0x1p-11;

template <class T>
std::vector<Function<T>> fast_variants() {
  const bool approximate = std::is_same_v<T, float>;
  const double ulps = approximate ? fast_ulps : 4;
  const double absolute = approximate ? fast_absolute : 0;
  return {FUNCTION(xl::fast::divide(x, y), x / y, ulps),
          FUNCTION(xl::fast::sqrt(xl::abs(y)), std::sqrt(std::abs(y)), ulps),
          FUNCTION(xl::fast::rsqrt(xl::abs(y)), 1 / std::sqrt(std::abs(y)), ulps),
          FUNCTION(xl::fast::rsqrt_estimate(xl::abs(y)), 1 / std::sqrt(std::abs(y)),
                   approximate ? 0x1p13 : ulps),
          FUNCTION(xl::fast::exp(x), std::exp(x), ulps),
          FUNCTION(xl::fast::log(xl::abs(y)), std::log(std::abs(y)), ulps, absolute),
          FUNCTION(xl::fast::sin(x), std::sin(x), ulps, absolute),
          FUNCTION(xl::fast::cos(x), std::cos(x), ulps, absolute)};
}

template <class T>
std::vector<Function<T>> functions_in_fast_mode() {
  return {FUNCTION(x / y, x / y, fast_ulps),
          FUNCTION(xl::rsqrt(xl::abs(y)), 1 / std::sqrt(std::abs(y)), fast_ulps),
          FUNCTION(xl::exp(x), std::exp(x), fast_ulps),
          FUNCTION(xl::sin(x), std::sin(x), fast_ulps, fast_absolute),
          FUNCTION(xl::atan(x), std::atan(x), 5)};
}
#undef FUNCTION

template <class T>
struct Arguments {
  std::vector<T> x, y;

  void add(double first, double second) {
    x.push_back(static_cast<T>(first));
    y.push_back(static_cast<T>(second));
  }
};

/// x within ±π, and y of either sign between 2^-20 and 2^20.
template <class T>
Arguments<T> modest_arguments() {
  std::mt19937 random(1);
  const auto within_one = [&] { return static_cast<double>(random()) * 0x1p-31 - 1; };
  Arguments<T> arguments;
  for (int i = 0; i < 301; ++i) {
    const double x = 3.14159 * within_one();
    arguments.add(x, (i % 2 == 0 ? 1 : -1) * std::exp2(20 * within_one()));
  }
  return arguments;
}

template <class T>
Arguments<T> all_arguments() {
  using Limits = std::numeric_limits<T>;
  Arguments<T> arguments = modest_arguments<T>();
  for (std::size_t i = 0, modest = arguments.x.size(); i < modest; ++i) {
    arguments.add(arguments.y[i], arguments.x[i]);
  }
  const std::vector<double> edges{0,
                                  1,
                                  2,
                                  3,
                                  0.5,
                                  1e-5,
                                  80,
                                  700,
                                  1e10,
                                  Limits::min(),
                                  Limits::max(),
                                  Limits::infinity(),
                                  Limits::quiet_NaN()};
  for (const double x : edges) {
    for (const double y : edges) {
      for (const int signs : {0, 1, 2, 3})
        arguments.add(signs % 2 == 0 ? x : -x, signs < 2 ? y : -y);
    }
  }
  return arguments;
}

/// Powers over the whole range of results, which magnify the error of a logarithm most.
template <class T>
Arguments<T> steep_arguments() {
  Arguments<T> arguments = all_arguments<T>();
  std::mt19937 random(2);
  const auto within_one = [&] { return static_cast<double>(random()) * 0x1p-31 - 1; };
  for (int i = 0; i < 2000; ++i) {
    const auto base = static_cast<T>(std::exp2(within_one() / (i % 4 == 0 ? 1000 : 1)));
    arguments.add(base, within_one() * std::numeric_limits<T>::max_exponent / std::log2(base));
  }
  return arguments;
}

template <class T>
bool close_enough(const Function<T>& function, T x, T got, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(exact)) return std::isnan(got);
  if (exact == 0 && x == 0 && std::signbit(got) != std::signbit(exact)) return false;
  if (got == static_cast<T>(exact)) return true;
  if (std::isinf(exact)) return false;
  const Exact size = std::fmax(std::abs(exact), Exact{function.least_per_x} * x);
  const int exponent = std::max(std::ilogb(size), Limits::min_exponent - 1);
  const Exact ulp = std::ldexp(Exact{Limits::epsilon()}, exponent);
  return std::abs(got - exact) <= std::max<Exact>(function.ulps * ulp, function.absolute_error);
}

template <class T>
std::string first_too_far(const Function<T>& function, const Arguments<T>& arguments,
                          const T* got) {
  for (std::size_t i = 0; i < arguments.x.size(); ++i) {
    const Exact exact = function.on_host(arguments.x[i], arguments.y[i]);
    if (close_enough(function, arguments.x[i], got[i], exact)) continue;
    std::ostringstream text;
    text.precision(std::numeric_limits<T>::max_digits10);
    text << function.name << " at x = " << arguments.x[i] << ", y = " << arguments.y[i] << " is "
         << got[i] << ", not " << exact;
    return text.str();
  }
  return {};
}

template <class T>
void check_functions(const xl::Device& device, const std::vector<Function<T>>& functions,
                     const Arguments<T>& arguments, xl::Math math = xl::Math::standard) {
  INFO("bits: ", 8 * sizeof(T));
  const auto body = [&](xl::Out<T, 2> out, xl::In<T> x, xl::In<T> y) {
    CHECK(xl::math_mode() == math);
    const auto i = xl::item();
    for (std::size_t f = 0; f < functions.size(); ++f)
      out(i, f) = functions[f].on_device(x[i], y[i]);
  };
  const auto count = std::ssize(arguments.x);
  const auto out = device.buffer<T>(count * std::ssize(functions));
  device.launch(xl::Kernel{"functions", body, {.math = math}}, count,
                out.as_2d(count, std::ssize(functions)), device.buffer(arguments.x),
                device.buffer(arguments.y));
  const auto got = out.read();
  for (std::size_t f = 0; f < functions.size(); ++f) {
    CHECK_EQ(first_too_far(functions[f], arguments, &got[f * count]), "");
  }
}

TEST_CASE("math: functions keep to their bounds, at infinities and NaN too") {
  for_each_device([](const xl::Device& device) {
    check_functions(device, standard_functions<float>(), all_arguments<float>());
    if (!has_double(device)) return;
    check_functions(device, standard_functions<double>(), all_arguments<double>());
  });
}

template <class T>
void check_further_functions(const xl::Device& device) {
  Arguments<T> arguments = all_arguments<T>();
  for (int i = -400; i < 400; ++i) arguments.add(i * 0.0713, i * 3.1);
  // The last of these overflow in exp, but not in sinh and cosh.
  for (const double x : {1e-30, 0.999, 1.001, 1.999, 2.001, 88.7, 89.4, 709.7, 710.4})
    arguments.add(x, -x);
  check_functions(device, further_functions<T>(), arguments);
  check_functions(device, powers<T>(), steep_arguments<T>());
}

TEST_CASE("math: the rest of <cmath> and steep powers keep to their bounds") {
  for_each_device([](const xl::Device& device) {
    check_further_functions<float>(device);
    if (has_double(device)) check_further_functions<double>(device);
  });
}

template <class T>
void check_exponents(const xl::Device& device) {
  using Limits = std::numeric_limits<T>;
  const xl::Kernel kernel("exponents", [](xl::Out<T, 2> out, xl::In<T> x, xl::Value<int> first) {
    const auto i = xl::item(1);
    const auto scaled = xl::ldexp(x[i], first + xl::cast<int>(xl::item(0)));
    xl::Var<int> exponent;
    out(xl::item(0), 3 * i) = scaled;
    out(xl::item(0), 3 * i + 1) = xl::frexp(scaled, &exponent);
    out(xl::item(0), 3 * i + 2) = xl::cast<T>(exponent);
  });
  // Rounding twice would spoil the last one as it becomes denormal.
  const std::vector<T> x{1, -Limits::max(), 3 * Limits::denorm_min(), T{1.25} + Limits::epsilon()};
  constexpr int reach = 2 * Limits::max_exponent + Limits::digits + 3;
  const auto out = device.buffer<T>(2 * reach * 3 * std::ssize(x));
  device.launch(kernel, {2 * reach, x.size()}, out.as_2d(2 * reach, 3 * std::ssize(x)),
                device.buffer(x), -reach);
  CHECK_SAME(out.read(), tabulate<T>(out.size(), [&](std::int64_t at) {
               const auto row = at / (2 * reach);
               const T scaled = std::ldexp(x[row / 3], static_cast<int>(at % (2 * reach)) - reach);
               int exponent = 0;
               const T fraction = std::frexp(scaled, &exponent);
               return std::array{scaled, fraction, std::isinf(scaled) ? 0 : T(exponent)}[row % 3];
             }));
}

TEST_CASE("math: ldexp and frexp are exact at every exponent") {
  for_each_device([](const xl::Device& device) {
    check_exponents<float>(device);
    if (has_double(device)) check_exponents<double>(device);
  });
}

TEST_CASE("math: the fast variants keep to theirs, and are accurate for double") {
  for_each_device([](const xl::Device& device) {
    check_functions(device, fast_variants<float>(), modest_arguments<float>());
    check_functions(device, functions_in_fast_mode<float>(), modest_arguments<float>(),
                    xl::Math::fast);
    if (!has_double(device)) return;
    check_functions(device, fast_variants<double>(), modest_arguments<double>());
  });
}

}  // namespace
}  // namespace conformance
