#include <crosslane/models/arrays.hpp>
#include <crosslane/work_counts.hpp>

#include <cmath>
#include <numeric>

#include "core/runtime/views.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"

namespace crosslane::testing::whole_arrays {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

template <class T>
std::vector<T> counting(std::int64_t count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

WorkCounts work_of(const Device& device, const std::function<void()>& action) {
  const WorkCounts before = work_counts(device);
  action();
  return work_counts(device) - before;
}

TEST_CASE("an expression is one kernel, which serves every size and scalar") {
  for_each_device([](const Device& device) {
    std::size_t kernels = 0;
    for (const int n : {1027, 1, 0, 5, 64}) {
      const Array x(device, counting<float>(n));
      Floats squares = x.read();
      for (float& value : squares) value *= value;
      const Array z(device, squares);
      Expression<float> lazy;
      CHECK(work_of(device, [&] { lazy = n * x + sqrt(z); }) == WorkCounts{});
      Array<float> y;
      CHECK(work_of(device, [&] { y = lazy; }).launches == (n > 0 ? 1 : 0));
      REQUIRE(y.size() == n);
      for (int i = 0; i < n; ++i) REQUIRE(y.at(i) == doctest::Approx((n + 1) * i).epsilon(1e-6));
      if (kernels == 0) kernels = device.compiled_kernels().size();
      CHECK(device.compiled_kernels().size() == kernels);
    }
  });
}

TEST_CASE("elements move only when they are stale") {
  for_each_device([](const Device& device) {
    Array x(device, Floats{1, 2, 3});
    const Array z(device, Floats{0, 0, 0});
    Array<float> y;
    const auto step = [&] { y = 2 * x + sqrt(z); };
    const WorkCounts first = work_of(device, step);
    // The host reaches the memory of its own cores.
    const int copy = first.uploads == 0 ? 0 : 1;
    if (device.info().backend == "openmp") CHECK(copy == 0);
    if (device.info().simulated || !device.info().shares_host_memory) CHECK(copy == 1);
    CHECK(first == WorkCounts{1, 2 * copy, 0, 0});
    CHECK(work_of(device, step) == WorkCounts{1, 0, 0, 0});
    CHECK(work_of(device, [&] { CHECK(x.read() == Floats{1, 2, 3}); }) == WorkCounts{});
    CHECK(work_of(device, [&] { CHECK(y.at(0) + y.host()[2] == 8); }) == WorkCounts{0, 0, copy, 0});
    CHECK(work_of(device, [&] { x.edit()[1] = 10; }) == WorkCounts{});
    CHECK(work_of(device, step) == WorkCounts{1, copy, 0, 0});
    CHECK(y.read() == Floats{2, 20, 6});
  });
}

TEST_CASE("a stencil may read the array that it is assigned to") {
  for_each_device([](const Device& device) {
    for (const int n : {203, 1040, 2}) {
      Ints right = counting<int>(n, 1);
      Array u(device, right);
      for (int step = 0; step < 3; ++step) {
        CHECK(work_of(device, [&] { u = shift(u, -1) + u; }).launches == 1);
        for (int i = n - 1; i >= 0; --i) right[i] += right[std::max(i - 1, 0)];
      }
      CHECK(u.read() == right);
    }
  });
}

TEST_CASE("reductions fuse with their terms and with each other") {
  for_each_device([](const Device& device) {
    for (const int n : {40'000, 16'384, 33, 1, 0}) {
      const Array x(device, counting<int>(n, -7));
      Array<int> least;
      Array<std::int64_t> total;
      Array<bool> found;
      const WorkCounts work = work_of(device, [&] {
        std::tie(least, total, found) =
            evaluate(min(x), sum(cast<std::int64_t>(x) * 1'000'000), any(x == 25));
      });
      CHECK(work.launches == (n > 16'384 ? 2 : 1));
      CHECK(least.value() == (n > 0 ? -7 : std::numeric_limits<int>::max()));
      CHECK(total.value() == 1'000'000 * (std::int64_t{n} * (n - 1) / 2 - 7 * n));
      CHECK(static_cast<bool>(found) == (n > 32));
    }
  });
}

TEST_CASE("sums along an axis are accurate, and have the same bits everywhere under exact math") {
  const Extent shape{1000, 70};
  Floats host(70'000);
  for (std::size_t i = 0; i < host.size(); ++i) host[i] = 0.1F + static_cast<float>(i % 97) / 300;
  Floats first;
  for_each_device({.math = Math::exact}, [&](const Device& device) {
    const Array a(device, shape, host);
    const Floats rows = sum(a, Axis::x).read();
    Floats all = sum(a, Axis::y).read();
    double row = 0;
    double column = 0;
    for (int k = 0; k < 1000; ++k) row += host[69'000 + k];
    for (int k = 0; k < 70; ++k) column += host[k * 1000 + 999];
    CHECK(std::abs(rows.back() - row) <= (3 * 10 + 16) * 0x1p-24 * row);
    CHECK(std::abs(all.back() - column) <= (3 * 6 + 16) * 0x1p-24 * column);
    all.insert(all.end(), rows.begin(), rows.end());
    if (first.empty()) first = all;
    CHECK(all == first);
  });
}

TEST_CASE("an expression keeps the values that its arrays had") {
  const Device device = Device::open("check");
  Array x(device, Ints{1, 2, 3});
  const Array copy = x;
  const auto doubled = 2 * x;
  x.edit()[0] = 10;
  const auto total = sum(x);
  x += 1;
  const auto inner = x * x;
  x = inner - x;
  const auto negated = -x;
  x.set(1, 7);
  const auto before_kernel = x + 0;
  x.edit_view().write(Ints{4, 5, 6});
  const View<int> held = x.view();
  check_mentions(usage_error([&] { held.slice(0, 1).write(Ints{0}); }), "edit_view");
  x = x + 1;
  CHECK(x.read() == Ints{5, 6, 7});
  CHECK(held.read() == Ints{4, 5, 6});
  CHECK(before_kernel.read() == Ints{110, 7, 12});
  CHECK(negated.read() == Ints{-110, -6, -12});
  CHECK(inner.read() == Ints{121, 9, 16});
  CHECK(total.value() == 15);
  CHECK(doubled.read() == Ints{2, 4, 6});
  CHECK(copy.read() == Ints{1, 2, 3});
}

TEST_CASE("an update works in place, and a stencil takes turns with two buffers") {
  const Device device = Device::open("openmp");
  Array u(device, counting<int>(8));
  const auto memory = [&] { return detail::buffer_address(u.view().raw()); };
  const auto* const first = memory();
  u += 1;
  u = 2 * u - abs(u) + 1;
  CHECK(memory() == first);
  u = shift(u, 1, Border::wrap);
  CHECK(memory() != first);
  u = shift(u, 1, Border::wrap);
  CHECK(memory() == first);
  CHECK(u.read() == Ints{4, 5, 6, 7, 8, 9, 2, 3});
}

TEST_CASE("what is shared is computed once") {
  const Device target = Device::for_target("cuda");
  const Array x(target, Floats{1, 2});
  const auto root = tanh(x);
  Array y = root * root + root + tanh(x);
  const std::string source = target.compiled_kernels().back().source;
  const Array once = tanh(x);
  const auto calls_in = [](std::string_view text) {
    int calls = 0;
    for (std::size_t at = 0; (at = text.find("tanh", at + 1)) != text.npos;) ++calls;
    return calls;
  };
  CHECK(calls_in(source) > 0);
  CHECK(calls_in(source) == calls_in(target.compiled_kernels().back().source));

  const auto average = mean(x);
  CHECK(work_of(target, [&] { y = (x - average) * average; }).launches == 2);
  CHECK(work_of(target, [&] { y = x / average; }).launches == 1);
  Expression<float> square = x;
  for (int k = 0; k < 60; ++k) square = square * square;
  CHECK(work_of(target, [&] { y = square; }).launches == 1);
  CHECK(work_of(target, [&] { y = square; }).launches == 0);
}

TEST_CASE("an expression that a loop extends stays bounded") {
  const Device device = Device::open("check");
  const Array one(device, Ints{1, 1, 1});
  Expression<int> chain = one;
  Expression<int> stencil = one;
  Expression<int> reductions = one;
  Expression<int> many = one;
  const WorkCounts work = work_of(device, [&] {
    for (int k = 0; k < 2000; ++k) chain = chain + 1;
  });
  CHECK(work.launches > 10);
  CHECK(work.launches < 40);
  CHECK(device.compiled_kernels().size() <= 2);
  for (int k = 0; k < 30; ++k) stencil = shift(stencil, 1) + shift(stencil, -1);
  for (int k = 0; k < 300; ++k) reductions = max(reductions + one);
  for (int k = 0; k < 60; ++k) many = many + Array(device, Ints{k, 0, 1});
  CHECK(chain.read() == Ints(3, 2001));
  CHECK(stencil.read() == Ints(3, 1 << 30));
  CHECK(reductions.value() == 301);
  CHECK(many.read() == Ints{1771, 1, 61});
}

TEST_CASE("arrays have every scalar type, and the kernel language's functions") {
  const Device device = Device::open("check");
  const Array bytes(device, std::vector<std::uint8_t>{200, 100, 3});
  CHECK((bytes + 100).read() == std::vector<std::uint8_t>{44, 200, 103});
  CHECK(((bytes >> 1) ^ 1).at(2) == 0);
  CHECK(count((bytes > 50) & !(bytes == 100)).value() == 1);
  CHECK((bytes < 150).read() == std::vector<bool>{false, true, true});
  CHECK(product(cast<std::int64_t>(bytes)).value() == 60'000);

  const double infinity = std::numeric_limits<double>::infinity();
  const Array x(device, std::vector<double>{-infinity, 0.25, NAN, 4});
  CHECK(where(isnan(x), 0, clamp(x, -1, 1)).read() == std::vector<double>{-1, 0.25, 0, 1});
  CHECK(where(x > 1, 7, 9).read() == Ints{9, 9, 9, 7});
  CHECK(std::isnan(max(x).value()));
  CHECK(max(block(x, 0, 1)).value() == -infinity);
  CHECK(max(block(x, 0, 0)).value() == -infinity);
  CHECK(mean(pow(2, block(x, 3, 1))).value() == 16);
  CHECK(!all(x == x));

  const auto halvings = map(
      [](Value<int> start) {
        Var<int> left = start;
        Var<std::int16_t> steps;
        while_([&] { return left > 1; },
               [&] {
                 left /= 2;
                 steps += 1;
               });
        return Value(steps);
      },
      coordinates(device, 5) * 3);
  CHECK(halvings.read() == std::vector<std::int16_t>{0, 1, 2, 3, 3});
}

TEST_CASE("arrays read and write views, and parts of themselves") {
  const Device device = Device::open("check");
  const auto memory = device.buffer(counting<int>(12));
  const View<int, 2> middle = memory.as_2d(4, 3).block(1, 0, {2, 3});
  Array part(device, middle);
  CHECK(sum(part, Axis::y).read() == Ints{15, 18});
  shift(part, {0, 1}, Border::wrap).write_to(middle);
  CHECK(memory.read() == Ints{0, 5, 6, 3, 4, 9, 10, 7, 8, 1, 2, 11});
  part *= 2;
  CHECK(part.read() == Ints{10, 12, 18, 20, 2, 4});
  Array(device, Ints{-1, -2}).write_to(middle);
  CHECK(memory.read() == Ints{0, -1, -2, 3, 4, -1, -2, 7, 8, -1, -2, 11});

  Array<int> u(device, {3, 2}, 1);
  u.set({1, 0}, block(u, {0, 0}, {2, 2}) + coordinates(device, {1, 2}, Axis::y) + 1);
  u.set({0, 1}, 9);
  CHECK(u.read() == Ints{1, 2, 2, 9, 3, 3});
  CHECK(u.view<2>().height() == 2);
  u = 4;
  CHECK(work_of(device, [&] { CHECK(u.read() == Ints(6, 4)); }) == WorkCounts{});
}

TEST_CASE("what does not fit is refused with its line, and changes nothing") {
  const Device device = Device::open("check");
  Array row(device, Ints{1, 2, 3});
  const Array matrix(device, {2, 2}, Ints{1, 2, 3, 4});
  const auto refuses = [](const std::string& part, const std::function<void()>& action,
                          Location here = Location::current()) {
    check_mentions(usage_error(action), part, here);
    check_mentions(usage_error(action), file_and_line(here), here);
  };
  refuses("3 and 2x2 do not fit: along x", [&] { row = row + matrix; });
  refuses("the shape 3x3, and the array", [&] { row += transpose(row); });
  refuses("two devices", [&] { row = row * Array<int>(Device::open("check"), 3); });
  refuses("nothing was assigned", [&] { row = row - Array<int>(); });
  refuses("does not fit the array's type i32", [&] { row = row + (1LL << 40); });
  refuses("out of range", [&] { row = block(row, 2, 2); });
  refuses("out of range", [&] { row.set(-1, 0); });
  refuses("6 elements, and the host 1", [&] { row = Array(device, {2, 3}, Ints{1}); });
  refuses("negative", [&] { row = Array<int>(device, {2, -1}); });
  refuses("2^56", [&] { row = Array<int>(device, {1LL << 40, 1LL << 40}); });
  refuses("lies outside", [&] { row = row.at({0, 1}); });
  refuses("not one value", [&] { row = row.value(); });
  refuses("more than 1 dimension", [&] { static_cast<void>(matrix.view()); });
  refuses("does not fit a view of 2", [&] { row.write_to(device.buffer<int>(2)); });
  check_mentions(usage_error([&] { row = row > 1 ? 1 : 0; }), "xl::any");
  CHECK_THROWS_AS(row = coordinates(device, 1LL << 50), OutOfMemoryError);
  CHECK(row.read() == Ints{1, 2, 3});
}

}  // namespace crosslane::testing::whole_arrays
