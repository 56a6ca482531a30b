// Where a program sees the library's functions beside others, its calls with plain numbers keep
// their meaning. This file only has to compile.

#include <crosslane/crosslane.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>

namespace xl = crosslane;

#define GIVES(T, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), T>)

GIVES(float, xl::exp(1.0F));
GIVES(float, xl::pow(2, 1.0F));
GIVES(double, xl::pow(1.0F, 0.5));
GIVES(double, xl::pow(2, 3));
GIVES(float, xl::select(true, 0, 1.0F));
GIVES(bool, xl::isnan(1.0));

using namespace crosslane;

GIVES(double, sqrt(2.0F));
GIVES(double, sqrt(2));
GIVES(double, pow(2.0F, 2));
GIVES(double, fma(1.0F, 1.0F, 1.0F));
GIVES(double, ldexp(1.0F, 2));
GIVES(int, abs(short{1}));

struct Own {};
template <class A, class B>
Own multiply_high(A a, B b);
template <class T>
Own rsqrt(T x);
template <class T, int N>
Own operator+(const Vec<T, N>& a, const Vec<T, N>& b);
template <class V>
Own dot(const V& a, const V& b);

GIVES(Own, multiply_high(1, 2));
GIVES(Own, rsqrt(1.0F));
GIVES(Own, Vec<int, 2>{} + Vec<int, 2>{});
GIVES(Own, dot(Vec<int, 2>{}, Vec<int, 2>{}));

using namespace std;

GIVES(float, sqrt(2.0F));
GIVES(double, hypot(3, 4));
GIVES(bool, isnan(1.0F));
GIVES(float, abs(complex<float>{}));
GIVES(const int&, min(1, 2));
GIVES(const float&, clamp(1.0F, 2.0F, 3.0F));
GIVES(int, popcount(1ULL));
GIVES(unsigned, rotl(1U, 1));
GIVES(int, bit_cast<int>(1.0F));
