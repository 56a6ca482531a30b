#include <doctest/doctest.h>
#include <crosslane/error.hpp>
#include <crosslane/math.hpp>
#include <crosslane/models/pipelines.hpp>
#include <crosslane/vec.hpp>
#include <crosslane/work_counts.hpp>

#include <cmath>
#include <numeric>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "tests/support/devices.hpp"

namespace crosslane::testing::pipeline_tests {
namespace {

using namespace pipelines;
using Floats = std::vector<float>;

Pipeline<float> window_sum(int length) {
  return filter("sum", {.peek = length}, [length](Input<float> in, Output<float> out) {
    Value<float> sum = in.pop();
    for (int k = 0; k < length - 1; ++k) sum += in.peek(k);
    out.push(sum);
  });
}

Pipeline<float> times(float factor) {
  return map("times", [factor](Value<float> x) { return x * factor; });
}

Pipeline<float> add() {
  return map("add", [](Value<float> a, Value<float> b) { return a + b; });
}

Pipeline<float> running_sum() {
  return filter("total", {}, 100.0F, [](Var<float>& total, Input<float> in, Output<float> out) {
    total += in.pop();
    out.push(total);
  });
}

/// Small whole numbers, whose sums are exact.
Floats ramp(int count) {
  Floats numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = static_cast<float>(i * 7 % 13 - 6);
  return numbers;
}

struct Ran {
  Floats output;
  WorkCounts work;
};

Ran run_on_device(const Device& device, const Pipeline<float>& pipeline, const Floats& input) {
  Runner runner(device, pipeline);
  const auto x = device.buffer(input);
  const auto y = device.buffer<float>(pipeline.output_size(x.size()) + 3);
  const WorkCounts before = work_counts(device);
  const View<float> made = runner.enqueue(device.queue(), y, x);
  const WorkCounts work = work_counts(device) - before;
  return {made.read(), work};
}

}  // namespace

TEST_CASE("pipelines: the schedule shows firings, and what fuses") {
  const auto twice = filter("twice", {.push = 2}, [](Input<float> in, Output<float> out) {
    const Value<float> x = in.pop();
    out.push(x);
    out.push(x);
  });
  const auto third = map("third", [](Value<float>, Value<float>, Value<float> c) { return c; });
  CHECK((twice | third | times(2) | window_sum(4) | running_sum() | running_sum()).schedule() ==
        "a period pops 3 items and pushes 2\n"
        "parallel: twice x3, third x2, times x2\n"
        "parallel: sum x2\n"
        "serial: total x2, total x2\n");
  CHECK((split_join(Duplicate{}, {window_sum(3), delay<float>(5)}) | add()).schedule() ==
        "a period pops 1 item and pushes 1\n"
        "parallel: sum x1, join x1, add x1\n");
  CHECK(feedback(add(), delay<float>(11025) | times(0.5F)).schedule() ==
        "a period pops 1 item and pushes 1\n"
        "loop, 11025 at once:\n"
        "  parallel: times x1, join x1, add x1\n");
}

TEST_CASE("pipelines: a fused graph is one launch on the caller's views") {
  const Floats x = ramp(1001);
  Floats expected(992);
  for (int i = 0; i < 992; ++i) expected[i] = 3 * std::reduce(&x[i], &x[i] + 10) + 2 * x[i];
  const auto pipeline = split_join(Duplicate{}, {window_sum(10) | times(3), times(2)}) | add();
  for_each_device([&](const Device& device) {
    const Ran ran = run_on_device(device, pipeline, x);
    CHECK(ran.output == expected);
    CHECK(ran.work == WorkCounts{.launches = 1});
  });
}

TEST_CASE("pipelines: the output ends where a filter lacks its window") {
  const Device device = Device::open("check");
  const auto run = [&](const Pipeline<float>& pipeline, const Floats& input) {
    return Runner(device, pipeline).run(input);
  };
  CHECK(run(window_sum(3), {1, 2, 3, 4}) == Floats{6, 9});
  CHECK(run(window_sum(3), {1, 2}).empty());
  CHECK(run(delay<float>(2) | window_sum(3), {1, 2, 3, 4}) == Floats{1, 3, 6, 9});
  CHECK(run(add(), {1, 2, 3}) == Floats{3});
  CHECK(run(prepend<float>({7, 8}) | delay<float>(1), {1}) == Floats{0, 7, 8, 1});
  CHECK(run(delay<float>(2), {}) == Floats{0, 0});
  CHECK(run(identity<float>(), {5}) == Floats{5});
  // Fused, these fire for two items of the input at a time.
  const auto thrice = split_join(Duplicate{}, {times(1), times(2), times(3)});
  CHECK(run(thrice | add(), {1, 10, 100}) == Floats{3, 13, 50, 300});
  // What fills their last firing is no zero, whose quotient would be a finding.
  const auto divide = map("divide", [](Value<float> x) { return cast<float>(12 / cast<int>(x)); });
  CHECK(run(divide | thrice | add() | add() | add(), {1, 2, 3}) == Floats{12 * 6 + 6 * 6 + 4 * 3});
}

TEST_CASE("pipelines: loops and state are right, in few launches") {
  const Floats x = ramp(2003);
  const auto check_loop = [&](const Device& device, const Pipeline<float>& back, int near, int far,
                              int most_launches) {
    CAPTURE(near);
    Floats y = x;
    for (int i = near; i < std::ssize(y); ++i) {
      y[i] -= y[i - near] + (far > 0 && i >= far ? y[i - far] : 0);
    }
    const Ran ran = run_on_device(device, feedback(add(), back | times(-1)), x);
    CHECK(ran.output == y);
    CHECK(ran.work.launches <= most_launches);
  };
  for_each_device([&](const Device& device) {
    check_loop(device, delay<float>(100), 100, 0, 2);
    check_loop(device, delay<float>(151) | window_sum(2), 150, 151, 1);
    // On a real device, more firings than one launch makes.
    const Floats terms = device.info().simulated ? x : ramp(70'001);
    Floats totals(terms.size());
    std::inclusive_scan(terms.begin(), terms.end(), totals.begin(), std::plus<>{}, 100.0F);
    CHECK(run_on_device(device, running_sum(), terms).output == totals);
  });
  const Device wide = Device::open("check", {.tunables = {{"pipeline.bulk", 150}}});
  check_loop(wide, delay<float>(151) | window_sum(2), 150, 151, 15);
  check_loop(wide, delay<float>(1), 1, 0, 1);
  check_loop(wide, delay<float>(2) | window_sum(2), 1, 2, 1);
}

TEST_CASE("pipelines: items and states may be structs, and change their type") {
  using Range = Vec<double, 2>;
  const auto widen = map("widen", [](Value<std::int16_t> x) { return cast<double>(x) / 2; });
  const auto extremes = filter("extremes", {}, Range{INFINITY, -INFINITY},
                               [](Var<Range>& seen, Input<double> in, Output<Range> out) {
                                 const Value<double> x = in.pop();
                                 seen.x = min(seen.x, x);
                                 seen.y = max(seen.y, x);
                                 out.push(seen);
                               });
  const auto width = map("width", [](Value<Range> seen) { return seen.y - seen.x; });
  Runner runner(Device::open("check"), widen | extremes | delay<Range>(1) | width);
  CHECK(runner.run(std::vector<std::int16_t>{4, 6, -1, 0}) ==
        std::vector<double>{0, 0, 1, 3.5, 3.5});
}

TEST_CASE("pipelines: long turns of a round robin and large tables do not swell a kernel") {
  const Device device = Device::open("check");
  const Floats x = ramp(650);
  Floats expected;
  for (int turn = 0; turn < 600; turn += 300) {
    for (int i = 0; i < 300; ++i) expected.push_back(x[turn + i] * (i < 200 ? 1.0F : 2.0F));
  }
  const auto blocks = split_join(RoundRobin{200, 100}, {identity<float>(), times(2)}, {200, 100});
  CHECK(run_on_device(device, blocks, x).output == expected);

  const auto look_up = [](float first) {
    Floats table(10000);
    std::iota(table.begin(), table.end(), first);
    return map("look_up", [table](Value<float> at) { return Table<float>(table)[cast<int>(at)]; });
  };
  CHECK(run_on_device(device, look_up(1) | look_up(20), {5}).output == Floats{26});
}

TEST_CASE("pipelines: a split-join may have more branches than a kernel has buffers") {
  constexpr int ways = 290;
  std::vector<Pipeline<float>> branches;
  branches.reserve(ways);
  for (int i = 0; i < ways; ++i) branches.push_back(delay<float>(i % 2));
  const Floats x = ramp(3 * ways + 100);
  Floats expected(3 * ways);
  for (int i = 0; i < 3 * ways; ++i) expected[i] = i % 2 == 0 ? x[i] : i < ways ? 0 : x[i - ways];
  const auto pipeline = split_join(RoundRobin{}, branches);
  CHECK(run_on_device(Device::open("check:32"), pipeline, x).output == expected);

  const Device target = Device::for_target("opencl");
  Runner runner(target, pipeline);
  static_cast<void>(runner.run(x));
  for (const CompiledKernel& kernel : target.compiled_kernels()) {
    const std::string_view parameters =
        std::string_view(kernel.source)
            .substr(kernel.source.find("xl_" + kernel.name.substr(0, 4)));
    // OpenCL promises room for 1,024 bytes of them.
    CHECK(std::ranges::count(parameters.substr(0, parameters.find('{')), ',') < 1024 / 8);
  }
}

TEST_CASE("pipelines: an endless input takes constant memory") {
  const auto pipeline = window_sum(3) | feedback(add(), delay<float>(70) | times(0.5F)) | add();
  Runner runner(Device::open("check:32"), pipeline);
  std::vector<std::int64_t> memory;
  std::size_t out = 0;
  runner.stream(
      [&](std::span<float> chunk) {
        memory.push_back(runner.memory_bytes());
        std::ranges::fill(chunk, 1);
        return memory.size() > 300 ? 0 : chunk.size();
      },
      [&](std::span<const float> items) { out += items.size(); }, 33);
  CHECK(out == (300 * 33 - 2) / 2);
  CHECK(memory.back() == memory[30]);
  CHECK(memory.back() < 4000);
}

TEST_CASE("pipelines: no bit of a float depends on the size of the chunks") {
  const Floats x = ramp(1500);
  for_each_device([&](const Device& device) {
    Runner runner(device, feedback(add(), delay<float>(100) | times(0.3F)));
    const Floats whole = runner.run(x);
    for (const std::size_t size : {12, 700}) {
      std::span<const float> rest = x;
      Floats y;
      runner.stream(
          [&](std::span<float> chunk) {
            const auto part = rest.first(std::min(size, rest.size()));
            std::ranges::copy(part, chunk.begin());
            rest = rest.subspan(part.size());
            return part.size();
          },
          [&](std::span<const float> items) { y.insert(y.end(), items.begin(), items.end()); },
          size);
      CHECK(y == whole);
    }
  });
}

#ifdef __SSE__
TEST_CASE("pipelines: a device without exact math runs them unless that was asked for") {
  const Device usual = Device::open("openmp");
  const Device exact = Device::open("openmp", {.math = Math::exact});
  const auto run_on = [](const Device& device) { return Runner(device, add()).run(Floats{1, 2}); };
  const unsigned mode = _MM_GET_FLUSH_ZERO_MODE();
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  CHECK_THROWS_AS(run_on(exact), UnavailableError);
  Floats sum;
  CHECK_NOTHROW(sum = run_on(usual));
  CHECK(sum == Floats{3});
  _MM_SET_FLUSH_ZERO_MODE(mode);
}
#endif

TEST_CASE("pipelines: chunks on the device may reuse one view") {
  const Device device = Device::open("check", {.tunables = {{"pipeline.bulk", 8}}});
  const auto pipeline = delay<float>(9) | window_sum(10);
  const Floats x = ramp(300);
  Runner runner(device, pipeline);
  const Floats whole = runner.run(x);
  const auto in = device.buffer<float>(100);
  const auto out = device.buffer<float>(300);
  in.write(std::span(x).last(100));
  static_cast<void>(runner.enqueue_chunk(device.queue(), out, in));
  runner.reset();

  std::int64_t made = 0;
  for (int first = 0; first < 300; first += 100) {
    in.write(std::span(x).subspan(first, 100));
    const auto rest = out.slice(made, runner.room(100));
    made += (first < 200 ? runner.enqueue_chunk(device.queue(), rest, in)
                         : runner.enqueue(device.queue(), rest, in))
                .size();
  }
  CHECK(made == 300);
  CHECK(out.read() == whole);
}

}  // namespace crosslane::testing::pipeline_tests
