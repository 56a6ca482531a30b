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

template <class T>
bool close_enough(const Function<T>& function, T got, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(exact)) return std::isnan(got);
  if (got == static_cast<T>(exact)) return true;
  if (std::isinf(exact)) return false;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  const Exact ulp = std::ldexp(Exact{Limits::epsilon()}, exponent);
  return std::abs(got - exact) <= std::max<Exact>(function.ulps * ulp, function.absolute_error);
}

template <class T>
std::string first_too_far(const Function<T>& function, const Arguments<T>& arguments,
                          const T* got) {
  for (std::size_t i = 0; i < arguments.x.size(); ++i) {
    const Exact exact = function.on_host(arguments.x[i], arguments.y[i]);
    if (close_enough(function, got[i], exact)) continue;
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
