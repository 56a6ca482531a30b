// Generic functions that serve the host, with plain numbers, and a kernel.

#include <cmath>

#include "tests/conformance/common.hpp"
#include "tests/support/errors.hpp"

namespace conformance {
namespace {

template <class T>
T bell(T r) {
  return xl::select(r < 1, xl::exp(-r * r), 0);
}

template <class T>
T mixture(T x) {
  xl::Var<int> exponent;
  const auto fraction = xl::frexp(x, &exponent);
  xl::Var sum = xl::clamp(xl::hypot(x, 2), 0, 3) + xl::pow(2, xl::min(x, 1)) + xl::abs(x);
  sum = xl::fma(x, x, sum) + xl::ldexp(fraction, exponent + 1) + xl::ldexp(x, 2);
  sum += xl::select(sum > 9, 0, x) + xl::clamp(x, -sum, 1) + xl::fast::rsqrt(x * x + 1);
  return T(sum + xl::cast<float>(xl::popcount(xl::cast<std::uint8_t>(x * 100))));
}

template <class T>
T pull(T x) {
  const auto reach = xl::Vec<float, 3>{1, 2, 3} * x - xl::Vec<float, 3>{0, 1, 0};
  xl::Var<xl::Vec<float, 3>> sum;
  for (auto k : xl::range(3)) sum += -reach / xl::cast<float>(k + 1);
  return T(xl::dot(reach, sum) + xl::dot(reach, reach));
}

/// Every kind of control flow, with jumps that skip a branch and a loop.
template <class T>
T wander(T n) {
  xl::Var total = n;
  for (auto k : xl::range(n + 20, n, -3)) {
    xl::if_(k % 2 == 0, [&] { xl::continue_(); });
    xl::if_((n > 2) & (n < 30) & (total > 150), [&] { xl::break_(); }).else_([&] { total += 1; });
    xl::Var left = k;
    xl::while_([&] { return left > 0 && [&] { return total % 7 != 0; }; },
               [&] {
                 total += left;
                 left -= 5;
               });
    xl::loop([&] {
      total += 2;
      xl::if_(total % 3 == 0, [&] { xl::break_(); });
      total += 3;
    });
  }
  xl::if_(n == 4, [&] { total = -total; });
  return T(total);
}

int wander_in_plain_code(int n) {
  int total = n;
  for (int k = n + 20; k > n; k -= 3) {
    if (k % 2 == 0) continue;
    if (n > 2 && n < 30 && total > 150) break;
    total += 1;
    for (int left = k; left > 0 && total % 7 != 0; left -= 5) total += left;
    for (total += 2; total % 3 != 0;) total += 5;
  }
  return n == 4 ? -total : total;
}

TEST_CASE("helpers: control flow and variables mean the same on the host and in a kernel") {
  constexpr int count = 41;
  const auto expected = tabulate<int>(count, wander_in_plain_code);
  CHECK_SAME(tabulate<int>(count, wander<int>), expected);
  const xl::Kernel kernel(
      "wander", [](xl::Out<int> out) { out[xl::item()] = wander(xl::cast<int>(xl::item())); });
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<int>(count);
    device.launch(kernel, count, out);
    CHECK_SAME(out.read(), expected);
  });
}

TEST_CASE("helpers: functions and vectors give the host what they give a kernel") {
  CHECK_EQ(bell(0.5F), doctest::Approx(std::exp(-0.25)));
  CHECK_EQ(bell(2.0), 0);
  CHECK_EQ(pull(1.0F), doctest::Approx(11 * (1 - 11.0 / 6)));
  const xl::Kernel kernel("helpers", [](xl::Out<float, 2> out, xl::In<float> x) {
    const auto i = xl::item();
    out(0, i) = bell(x[i]) * bell(0.5F);
    out(1, i) = mixture(x[i]);
    out(2, i) = pull(x[i]);
  });
  const std::vector<float> x{-2.5F, -0.375F, 0, 0.75F, 1, 3.25F};
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer<float>(3 * std::ssize(x));
    device.launch(kernel, x.size(), out.as_2d(3, std::ssize(x)), device.buffer(x));
    const auto got = out.read();
    for (std::size_t i = 0; i < x.size(); ++i) {
      CHECK_EQ(got[3 * i], doctest::Approx(bell(x[i]) * bell(0.5F)));
      CHECK_EQ(got[3 * i + 1], doctest::Approx(mixture(x[i])));
      CHECK_EQ(got[3 * i + 2], doctest::Approx(pull(x[i])));
    }
  });
}

TEST_CASE("helpers: on the host the functions keep the language's rules") {
  CHECK(std::isnan(xl::min(1.0F, NAN)));
  CHECK(std::isnan(xl::max(NAN, 1.0F)));
  CHECK_EQ(xl::cast<std::int8_t>(1e9), 127);
  CHECK_EQ(xl::cast<int>(NAN), 0);
  CHECK_EQ(xl::abs(INT32_MIN), INT32_MIN);
  CHECK_EQ(xl::countl_zero(std::int16_t{1}), 15);
  CHECK_EQ(xl::multiply_high(INT64_MIN, std::int64_t{4}), -2);
  CHECK_EQ(xl::bit_cast<std::uint32_t>(1.0F), 0x3f80'0000);
  CHECK_EQ(int(xl::Value(7) / 0), 0);
  const xl::Var<xl::Vec<int, 2>> pair = xl::Vec<int, 2>{1, 2};
  CHECK(xl::Vec<int, 2>(pair * 3) == xl::Vec<int, 2>{3, 6});
}

TEST_CASE("helpers: what has no meaning on the host, or in a kernel, is refused") {
  using xl::testing::check_mentions;
  using xl::testing::usage_error;
  check_mentions(usage_error([] { xl::break_(); }), "outside any loop");
  check_mentions(usage_error([] { xl::if_(2, [] {}); }), "does not fit");
  check_mentions(usage_error([] { xl::range(0, 4, 0).begin(); }), "step cannot be 0");
  check_mentions(usage_error([] {
                   xl::loop([] {
                     xl::break_();
                     xl::return_();
                   });
                 }),
                 "only inside a kernel");
  // That exception has left neither its loop nor its jump behind.
  check_mentions(usage_error([] { xl::continue_(); }), "outside any loop");
  CHECK_EQ(wander(5), wander_in_plain_code(5));

  const auto device = xl::Device::open("check");
  const auto error_of = [&](auto body) {
    return usage_error([&] { device.launch(xl::Kernel("k", body), 1, device.buffer<int>(1)); });
  };
  const xl::Value<int> outside = 3;
  check_mentions(error_of([&](xl::Out<int> out) { out[0] = outside; }), "made on the host");
  check_mentions(error_of([](xl::Out<int> out) { out[0] = wander(3); }), "no number on the host");
}

}  // namespace
}  // namespace conformance
