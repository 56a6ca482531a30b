// The elementary functions under exact math: how accurate, and the same on every device.

#include <cmath>
#include <random>

#include "tests/conformance/exact/common.hpp"

namespace exact_tests {
namespace {

struct Function {
  const char* name;
  /// In units in the last place.
  double bound;
  long double (*right)(long double, long double);
  /// The unit is that of this multiple of x, where that is above the result's size.
  double least_per_x = 0;
};

// In the order of the rows that `evaluate_all` writes.
constexpr std::array<Function, 23> functions{{
    {"exp", 2, [](long double x, long double) { return std::exp(x); }},
    {"exp2", 2, [](long double x, long double) { return std::exp2(x); }},
    {"log", 2, [](long double x, long double) { return std::log(x); }},
    {"log2", 3, [](long double x, long double) { return std::log2(x); }},
    {"sin", 2, [](long double x, long double) { return std::sin(x); }},
    {"cos", 2, [](long double x, long double) { return std::cos(x); }},
    {"tan", 4, [](long double x, long double) { return std::tan(x); }},
    {"asin", 4, [](long double x, long double) { return std::asin(x); }},
    {"acos", 4, [](long double x, long double) { return std::acos(x); }},
    {"atan", 3, [](long double x, long double) { return std::atan(x); }},
    {"tanh", 4, [](long double x, long double) { return std::tanh(x); }},
    {"atan2", 3, [](long double x, long double y) { return std::atan2(x, y); }},
    {"pow", 4, [](long double x, long double y) { return std::pow(x, y); }},
    {"expm1", 3, [](long double x, long double) { return std::expm1(x); }},
    {"log1p", 2, [](long double x, long double) { return std::log1p(x); }},
    {"log10", 2, [](long double x, long double) { return std::log10(x); }},
    {"sinh", 3, [](long double x, long double) { return std::sinh(x); }},
    {"cosh", 2, [](long double x, long double) { return std::cosh(x); }},
    {"cbrt", 2, [](long double x, long double) { return std::cbrt(x); }},
    {"erf", 2, [](long double x, long double) { return std::erf(x); }},
    {"erfc", 4, [](long double x, long double) { return std::erfc(x); }},
    {"hypot", 2, [](long double x, long double y) { return std::hypot(x, y); }},
    {"lgamma", 6, [](long double x, long double) { return std::lgamma(x); }, -2},
}};

template <class T>
void evaluate_all(const xl::Out<T, 2>& out, const xl::In<T>& xs, const xl::In<T>& ys) {
  const xl::Index i = xl::item();
  const xl::Value<T> x = xs[i];
  const xl::Value<T> y = ys[i];
  int row = 0;
  for (const xl::Value<T>& value :
       {xl::exp(x),    xl::exp2(x),  xl::log(x),   xl::log2(x),     xl::sin(x),   xl::cos(x),
        xl::tan(x),    xl::asin(x),  xl::acos(x),  xl::atan(x),     xl::tanh(x),  xl::atan2(x, y),
        xl::pow(x, y), xl::expm1(x), xl::log1p(x), xl::log10(x),    xl::sinh(x),  xl::cosh(x),
        xl::cbrt(x),   xl::erf(x),   xl::erfc(x),  xl::hypot(x, y), xl::lgamma(x)}) {
    out(i, row++) = value;
  }
}

template <class T>
struct Samples {
  /// All pairs of special values, and `rounds` of each kind of random one.
  explicit Samples(int rounds) {
    using Limits = std::numeric_limits<T>;
    // The last two lie nearest to a multiple of pi / 2, of all floats and of all doubles.
    std::vector<T> special{0,
                           0.5,
                           1,
                           2,
                           3,
                           Limits::denorm_min(),
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN(),
                           std::ldexp(T(16367173), 72),
                           std::ldexp(T(6381956970095103), 797)};
    for (const T value : std::vector(special)) special.push_back(-value);
    for (const T x : special) {
      for (const T y : special) add(x, y);
    }
    std::mt19937_64 random(3);
    const auto any = [&] { return std::bit_cast<T>(static_cast<BitsOf<T>>(random())); };
    const auto within = [&](double limit) {
      return static_cast<T>(limit * (std::ldexp(static_cast<double>(random()), -63) - 1));
    };
    const double doublings = Limits::digits - Limits::min_exponent + 2;
    for (int round = 0; round < rounds; ++round) {
      add(any(), any());
      add(within(1), within(1));
      add(within(10), std::rint(within(20)));
      add(within(doublings), within(10));
      // Powers over the whole range, which magnify the error of the logarithm most.
      const T base = 1 + within(0.5);
      add(base, within(doublings) / std::log2(base));
    }
  }

  void add(T x, T y) {
    xs.push_back(x);
    ys.push_back(y);
  }

  [[nodiscard]] std::vector<T> evaluated_on(const xl::Device& device) const {
    static const xl::Kernel kernel{"functions", evaluate_all<T>};
    const std::int64_t count = std::ssize(xs);
    const auto out = device.buffer<T>(count * std::ssize(functions));
    device.launch(kernel, count, out.as_2d(count, functions.size()), device.buffer(xs),
                  device.buffer(ys));
    return out.read();
  }

  std::vector<T> xs, ys;
};

/// Infinite for a wrong sign, or a NaN or an infinity out of place.
template <class T>
double last_places_between(T got, long double right, long double least) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(got) || std::isnan(right))
    return std::isnan(got) == std::isnan(right) ? 0 : INFINITY;
  if (!(least > 0) && std::signbit(got) != std::signbit(right)) return INFINITY;
  if (std::isinf(static_cast<T>(right))) return std::isinf(got) ? 0 : INFINITY;
  const int exponent =
      std::max(std::ilogb(std::fmax(std::abs(right), least)), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(got - right), Limits::digits - 1 - exponent));
}

TEST_CASE_TEMPLATE("exact: functions keep their bounds for all arguments", T, float, double) {
  const Samples<T> samples(600);
  const std::vector<T> results = samples.evaluated_on(oracle());
  auto got = results.begin();
  for (const Function& function : functions) {
    std::vector<double> errors(samples.xs.size());
    for (std::size_t i = 0; i < errors.size(); ++i) {
      errors[i] = last_places_between(*got++, function.right(samples.xs[i], samples.ys[i]),
                                      1.0L * function.least_per_x * samples.xs[i]);
    }
    const auto worst = std::ranges::max_element(errors) - errors.begin();
    INFO(std::string(function.name), " of ", samples.xs[worst], ", ", samples.ys[worst]);
    CHECK_LE(errors[worst], function.bound);
  }
}

TEST_CASE_TEMPLATE("exact: cubes have whole roots, and powers of ten whole logarithms", T, float,
                   double) {
  const xl::Kernel kernel{"whole", [](xl::InOut<T> cubes, xl::InOut<T> powers) {
                            cubes[xl::item()] = xl::cbrt(cubes[xl::item()]);
                            powers[xl::item()] = xl::log10(powers[xl::item()]);
                          }};
  std::vector<T> whole, cubes, powers;
  for (int n = -37; n <= 38; ++n) {
    whole.push_back(n);
    cubes.push_back(n * n * n);
    powers.push_back(static_cast<T>(std::pow(10.0L, n)));
  }
  const auto roots = oracle().buffer(cubes);
  const auto logarithms = oracle().buffer(powers);
  oracle().launch(kernel, whole.size(), roots, logarithms);
  CHECK_EQ(roots.read(), whole);
  CHECK_EQ(logarithms.read(), whole);
}

TEST_CASE_TEMPLATE("exact: functions give the same bits everywhere", T, float, double) {
  const Samples<T> samples(101);
  check_same_bits<T>(
      [&](const xl::Device& device) { return bits_of(samples.evaluated_on(device)); });
}

}  // namespace
}  // namespace exact_tests
