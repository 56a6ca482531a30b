// The algorithms that take half and bfloat16.

#include <crosslane/algorithms/axpy.hpp>
#include <crosslane/algorithms/compact.hpp>
#include <crosslane/algorithms/quantiles.hpp>
#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/algorithms/scan.hpp>
#include <crosslane/algorithms/sort.hpp>
#include <crosslane/models/pipelines.hpp>
#include <crosslane/models/streams.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/devices.hpp"

namespace crosslane::testing::halves {

template <class T>
bool have_same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(a, b, {}, &T::bits, &T::bits);
}

/// Numbers of all kinds: NaNs with their own bits, denormals, infinities and both zeros.
template <class T>
std::vector<T> assorted() {
  const T infinity = std::numeric_limits<T>::infinity();
  std::vector<T> numbers{0.0F, -0.0F, infinity, -infinity, 0.0F};
  for (unsigned k = 0; k < 3000; ++k) numbers.push_back(T::from_bits(k * 40503U & 0xffffU));
  return numbers;
}

TEST_CASE_TEMPLATE("halves: sums, dot products and axpy are computed in float", T, half, bfloat16) {
  for_each_device([](const Device& device) {
    const auto x = device.buffer(std::vector<T>(30001, 3));
    CHECK(Sum<T>(device)(x) == 90003);
    CHECK(Dot<T>(device)(x, x) == 270009);
    if (std::is_same_v<T, half>) CHECK(Sum<T>(device)(x.as_2d(99, 300, 100)) == 89100);
    const auto y = device.buffer(std::vector<T>(101, -3072));
    axpy(device.queue(), 1024.25F, x.slice(0, 101), y);
    CHECK(y.read() == std::vector<T>(101, 0.75));
  });
}

TEST_CASE_TEMPLATE("halves: sorting, quantiles and compaction keep their bits", T, half, bfloat16) {
  const std::vector<T> numbers = assorted<T>();
  std::vector<T> sorted = numbers;
  std::ranges::stable_sort(sorted,
                           [](float a, float b) { return std::isnan(b) ? !std::isnan(a) : a < b; });
  const auto count = std::ranges::count_if(numbers, [](float x) { return !std::isnan(x); });
  std::vector<T> not_positive = numbers;
  std::erase_if(not_positive, [](float x) { return x > 0; });
  for_each_device([&](const Device& device) {
    const auto keys = device.buffer(numbers);
    const auto values = device.buffer(numbers);
    CHECK(Quantiles<T>(device, {0, 1, 3}, 4)(keys) ==
          std::vector<T>{sorted[0], sorted[(count + 3) / 4 - 1], sorted[(3 * count + 3) / 4 - 1]});
    const auto kept = device.buffer<T>(std::ssize(not_positive));
    Compaction<T> keep(device, "not_positive", [](const Value<T>& x) { return !(x > 0); });
    CHECK(keep(kept, keys) == kept.size());
    CHECK(have_same_bits(kept.read(), not_positive));
    Sort<T, T>(device).enqueue(device.queue(), keys, values);
    CHECK(have_same_bits(keys.read(), sorted));
    CHECK(have_same_bits(values.read(), sorted));
  });
}

TEST_CASE("halves: scans, reductions and the models take them as elements") {
  std::vector<half> counting(2000);
  for (std::size_t k = 0; k < counting.size(); ++k) counting[k] = k + 1;
  const auto larger = [](const auto& a, const auto& b) { return max(a, b); };
  const StreamKernel triple{"triple", [](Value<half> x, StreamOut<half>& y) { y = 3 * x; }};
  const auto up = pipelines::map("up", [](Value<half> x) { return cast<half>(x + 2048); });
  const auto down = pipelines::map("down", [](Value<half> x) { return x - 2048; });
  for_each_device([&](const Device& device) {
    const auto x = device.buffer(std::vector<half>(2000, 1));
    Scan<half>(device).inclusive(device.queue(), x, x);
    CHECK(x.read() == counting);
    Reduction<half(In<half>)> largest(
        device, "largest", 0, [](const Index& i, const In<half>& in) { return in[i]; }, larger);
    CHECK(largest(x.size(), x) == 2000);
    const Stream<half> tripled(device, 1999);
    triple(Stream(device, std::span(counting).first(1999)), tripled);
    CHECK(StreamReduction<half>("largest", 0, larger)(tripled) == 5996);
    CHECK(pipelines::Runner(device, up | down).run(std::vector<half>{1, 2, 3}) ==
          std::vector<float>{0, 2, 4});
  });
}

}  // namespace crosslane::testing::halves
