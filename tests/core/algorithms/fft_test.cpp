#include <doctest/doctest.h>
#include <crosslane/algorithms/fft.hpp>

#include <cmath>
#include <numbers>
#include <random>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::fft_tests {
namespace {

template <class T>
using Points = std::vector<std::complex<T>>;

template <class T>
Points<T> noise(std::int64_t count) {
  std::mt19937_64 random(count);
  std::uniform_real_distribution<T> uniform(-1, 1);
  Points<T> points(count);
  for (auto& point : points) point = {uniform(random), uniform(random)};
  return points;
}

/// Holds some of the outputs against their sums, and gives the root-mean-square error in unit
/// roundoffs of the root-mean-square output.
template <class T>
double roundoffs(std::span<const std::complex<T>> out, std::span<const std::complex<T>> in) {
  const std::size_t n = in.size();
  Points<long double> roots;
  long double energy = 0;
  for (std::size_t j = 0; j < n; ++j) {
    roots.push_back(std::polar(1.0L, -2 * std::numbers::pi_v<long double> * j / n));
    energy += std::norm(in[j]);
  }
  const std::size_t count = std::min<std::size_t>(n, 4 + (1 << 18) / n);
  long double error = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t k = n - 1 - i * 7919 % n;
    std::complex<long double> sum = out[k];
    for (std::size_t j = 0; j < n; ++j) sum -= std::complex<long double>(in[j]) * roots[j * k % n];
    error += std::norm(sum);
  }
  return std::sqrt(error / count / energy) / (std::numeric_limits<T>::epsilon() / 2);
}

/// Forward into another buffer, and back in place. With roots that are rounded once, roundings
/// add up like a random walk; roots computed in T, or by recurrence, would leave this limit.
template <class T>
void check_transform(const Device& device, std::int64_t n, std::int64_t rows = 1) {
  CAPTURE(n);
  const double limit = 2.5 * std::sqrt(std::log2(4 * n));
  const std::int64_t pitch = n + 2 + n % 2;
  const Points<T> x = noise<T>(n * rows);
  const auto in = device.buffer<std::complex<T>>(pitch * rows).as_2d(n, rows, pitch);
  const auto out = device.buffer<std::complex<T>>(pitch * rows).as_2d(n, rows, pitch);
  in.write(x);
  Fft<T> fft(device, n);
  fft.forward(device.queue(), out, in);
  const Points<T> y = out.read();
  for (const std::int64_t row : {std::int64_t{0}, rows - 1}) {
    CHECK(roundoffs<T>(std::span(y).subspan(row * n, n), std::span(x).subspan(row * n, n)) < limit);
    if (rows == 1) break;
  }
  CHECK(in.read() == x);

  fft.inverse(device.queue(), out, out);
  const Points<T> back = out.read();
  double error = 0;
  for (std::size_t j = 0; j < x.size(); ++j) error += std::norm(back[j] - x[j]);
  CHECK(std::sqrt(error / x.size()) < limit * std::numeric_limits<T>::epsilon());
}

TEST_CASE("fft has NumPy's sign and scale") {
  for_each_device([](const Device& device) {
    const auto x = device.buffer(Points<float>{1, 2, 3, 4});
    Fft<float> fft(device, 4);
    fft.forward(device.queue(), x, x);
    CHECK(x.read() == Points<float>{{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}});
    fft.inverse(device.queue(), x, x);
    CHECK(x.read() == Points<float>{1, 2, 3, 4});
    CHECK_FALSE(std::signbit(x.read()[1].imag()));
  });
}

TEST_CASE("fft takes batches of smooth and of prime lengths") {
  for_each_device([](const Device& device) {
    check_transform<float>(device, 60, 19);
    check_transform<float>(device, 6561, 2);
    check_transform<double>(device, 17, 3);
  });
}

TEST_CASE("fft is right for every short length, and with each kind of stage") {
  const Device device = Device::open("check:32");
  for (int n = 1; n <= 40; ++n) check_transform<double>(device, n, 2);
  for (const int n : {143, 256, 1000, 2401, 4096}) check_transform<float>(device, n);
  check_transform<double>(device, 1283);
}

TEST_CASE("fft takes three passes, as a convolution too") {
  for (const Device& device : devices()) {
    // The host chains the passes, so the slow compilers of CPU OpenCL drivers would show no more.
    const bool is_gpu = device.info().kind == DeviceKind::gpu;
    if (device.info().simulated || (!is_gpu && device.info().backend != "openmp")) continue;
    INFO(device.info().id);
    check_transform<float>(device, 5 << 18);
    check_transform<float>(device, 524309);
  }
}

TEST_CASE("fft compiles nothing for a length whose passes it knows") {
  const Device device = Device::open("check:32");
  check_transform<float>(device, 101);
  const std::size_t compiled = device.compiled_kernels().size();
  for (const int n : {103, 106, 127, 129}) check_transform<float>(device, n, 3);
  CHECK(device.compiled_kernels().size() == compiled);
}

TEST_CASE("fft keeps a NaN within its row, and takes any tunable") {
  const Device device = Device::open("check:lowered", {.tunables = {{"fft.columns", 3}}});
  check_transform<float>(device, 6000);
  Points<float> x(3 * 19, 1);
  x[25] = NAN;
  const auto rows = device.buffer(x).as_2d(19, 3);
  Fft<float>(device, 19, 3).forward(device.queue(), rows, rows);
  const Points<float> y = rows.read();
  for (std::size_t k = 0; k < y.size(); ++k) CHECK(std::isnan(y[k].real()) == (k / 19 == 1));
}

TEST_CASE("fft does nothing for no points, and refuses views that do not fit") {
  const Device& device = devices().front();
  const auto none = device.buffer<std::complex<float>>(0);
  const auto six = device.buffer<std::complex<float>>(6);
  CHECK_NOTHROW(Fft<float>(device, 0).inverse(device.queue(), none, none));
  Fft<float> fft(device, 3);
  check_mentions(usage_error([&] { fft.forward(device.queue(), six, six); }),
                 "the length is 3, but the input has 1 row of 6");
  check_mentions(
      usage_error([&] { fft.forward(device.queue(), six.as_2d(3, 1), six.as_2d(3, 2)); }),
      "2 rows of 3 and the output 1 row of 3");
  check_mentions(usage_error([&] { Fft<float>(device, -1); }), "negative");
  CHECK_THROWS_AS(Fft<float>(device, std::int64_t{1} << 60), OutOfMemoryError);
}

}  // namespace
}  // namespace crosslane::testing::fft_tests
