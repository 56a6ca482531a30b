// The host code of hip, which cuda shares, against the mock of the runtime.

#include <crosslane/crosslane.hpp>
#include <crosslane/native.hpp>
#include <crosslane/team.hpp>

#include <hip/hip_version.h>

#include <algorithm>
#include <future>
#include <numeric>

#include "tests/backends/hip/mock_runtime.hpp"
#include "tests/backends/native/common.hpp"

namespace crosslane::testing::hip_host {
namespace {

/// Each test starts with the usual GPUs, and must give back all that it took.
struct FreshRuntime {
  FreshRuntime() { mock = {}; }
  FreshRuntime(const FreshRuntime&) = delete;
  FreshRuntime& operator=(const FreshRuntime&) = delete;
  ~FreshRuntime() { CHECK(mock_hip::live_objects() == 0); }

  mock_hip::State& mock = mock_hip::state();
};

template <class T>
T argument(const mock_hip::Launch& launch, int index) {
  return *static_cast<const T*>(launch.arguments[index]);
}

TEST_CASE_FIXTURE(FreshRuntime, "hip describes each GPU, with the width of its waves") {
  const DeviceInfo first = Device::open("hip").info();
  CHECK(first.id == "hip:0");
  CHECK(first.name == "Mock Instinct");
  CHECK(first.driver ==
        "HIP " + std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR));
  CHECK(first.compiler.starts_with("hiprtc "));
  check_mentions(first.compiler_options, "gfx90a:sramecc+:xnack-");
  CHECK(first.memory_bytes == mock_hip::memory_bytes);
  CHECK(first.cache_bytes == 8 << 20);
  CHECK(first.traits.subgroup_width == 64);
  CHECK(first.traits.max_shared_bytes == 65536);
  const DeviceInfo second = Device::open("hip:1").info();
  CHECK(second.traits.subgroup_width == 32);
  CHECK(second.traits.compute_units == 105);
  CHECK_THROWS_WITH_AS(Device::open("hip:2"), doctest::Contains("Mock Radeon"), UnavailableError);
}

TEST_CASE_FIXTURE(FreshRuntime, "hip says why it has no GPU, and a strange one hides no other") {
  mock.gpus[0].architecture = "sm_90";
  CHECK(Device::open("hip").info().id == "hip:1");
  mock.gpus.pop_back();
  CHECK_THROWS_WITH_AS(Device::open("hip"), doctest::Contains("sm_90"), UnavailableError);
  mock.gpus.clear();
  CHECK_THROWS_WITH_AS(Device::open("hip"), doctest::Contains("HIP error 100"), UnavailableError);
}

TEST_CASE_FIXTURE(FreshRuntime, "the GPU within a processor comes after the cards, in a team too") {
  mock.gpus.insert(mock.gpus.begin(), {"Mock Ryzen", "gfx90c:xnack-", 64});
  CHECK(Device::open("hip:0").info().integrated);
  CHECK(Device::open("hip").info().id == "hip:1");
  CHECK(Team::open("hip+hip+hip").id() == "hip:1+hip:2+hip:1");
  CHECK(Team::open("hip:0+hip:2").lead().info().id == "hip:2");
  mock.gpus.resize(1);
  CHECK(Device::open("hip").info().id == "hip:0");
}

TEST_CASE_FIXTURE(FreshRuntime, "hip takes the legacy stream for the null stream") {
  // ROCm 5 has no name for it.
  void* const legacy = reinterpret_cast<void*>(1);
  std::vector<hipStream_t> streams;
  mock.on_launch = [&](const mock_hip::Launch& launch) { streams.push_back(launch.stream); };
  const Native hip = Native::open("hip", legacy);
  const Device& device = hip.device();
  for (const Queue& queue : {device.queue(), hip.wrap_queue(legacy)}) {
    queue.launch(twice, 4, device.buffer<float>(4), device.buffer<float>(4));
    CHECK(hip.queue(queue) == legacy);
  }
  CHECK(streams == std::vector<hipStream_t>{nullptr, nullptr});
}

TEST_CASE_FIXTURE(FreshRuntime, "hip copies rows and rectangles, and times work by events") {
  const Device device = Device::open("hip:1");
  Floats values(12);
  std::iota(values.begin(), values.end(), 0.0F);
  const auto from = device.buffer(values);
  const auto to = device.buffer(Floats(6));
  CHECK(from.slice(9, 2).read() == Floats{9, 10});
  CHECK(from.as_2d(4, 3).block(1, 1, {2, 2}).read() == Floats{5, 6, 9, 10});
  device.queue().copy(to.as_2d(2, 2, 3), from.as_2d(4, 3).block(2, 0, {2, 2}));
  const auto pinned = device.pinned<float>(6);
  const Queue other = device.new_queue();
  const Event start = device.queue().record();
  other.wait(start);
  other.read(pinned, to);
  other.finish();
  CHECK(std::ranges::equal(pinned, Floats{2, 3, 0, 6, 7, 0}));
  for (int i = 0; i < 3; ++i) device.launch(twice, 6, to, from);
  CHECK(device.queue().record().seconds_since(start) == doctest::Approx(0.003));
}

TEST_CASE_FIXTURE(FreshRuntime, "hip launches the code for each GPU, with its arguments") {
  const Kernel mixed{"mixed", [](Out<double> y, Value<std::int8_t> n, Value<double> a) {
                       y[item()] = a * cast<double>(n);
                     }};
  const std::array gpus{Native("hip", Device::open("hip:0")), Native("hip", Device::open("hip:1"))};
  int launches = 0;
  for (const Native& hip : gpus) {
    const auto y = hip.device().buffer<double>(1001).slice(1, 1000);
    mock.on_launch = [&](const mock_hip::Launch& launch) {
      ++launches;
      CHECK(launch.kernel == "xl_mixed.kd");
      CHECK(launch.groups == std::array{4U, 1U, 1U});
      CHECK(launch.group_size == std::array{256U, 1U, 1U});
      CHECK(argument<double*>(launch, 0) == hip.pointer(y));
      CHECK(argument<std::int64_t>(launch, 1) == 1000);
      CHECK(argument<std::int8_t>(launch, 2) == -7);
      CHECK(argument<double>(launch, 3) == 0.1);
    };
    hip.device().launch(mixed, 1000, y, std::int8_t{-7}, 0.1);
  }
  CHECK(launches == 2);
}

TEST_CASE_FIXTURE(FreshRuntime, "hip splits a launch of 2^32 threads, and no smaller one") {
  const Kernel mark{"mark", [](Out<std::int64_t> y) { y[0] = item(); }};
  const Device device = Device::open("hip");
  const auto y = device.buffer<std::int64_t>(1);
  std::vector<std::int64_t> threads;
  mock.on_launch = [&](const mock_hip::Launch& launch) {
    threads.push_back(std::int64_t{launch.groups[0]} * launch.group_size[0]);
  };
  device.launch(mark, 1 << 30, y);
  CHECK(threads == std::vector<std::int64_t>{1 << 30});
  threads.clear();
  constexpr std::int64_t limit = std::int64_t{1} << 32;
  device.launch(mark, limit, y);
  CHECK(threads == std::vector<std::int64_t>{limit - 256, 256});
}

TEST_CASE_FIXTURE(FreshRuntime, "hip's failures become exceptions that name the cause") {
  mock.gpus[1].wave_width = 64;
  mock.gpus.push_back({"Mock Future", "gfx1990", 32});
  const auto launch_on = [](const char* name) {
    const Device device = Device::open(name);
    const Kernel once{"once", [](Out<int> y) { y[item()] = 1; }};
    device.launch(once, 1, device.buffer<int>(1));
  };
  CHECK_THROWS_WITH_AS(launch_on("hip:1"), doctest::Contains("has waves of 64"), DeviceError);
  CHECK_THROWS_WITH_AS(launch_on("hip:2"), doctest::Contains("too old for gfx1990"),
                       UnavailableError);
  const Device device = Device::open("hip");
  mock.allocation_status = hipErrorOutOfMemory;
  CHECK_THROWS_WITH_AS(static_cast<void>(device.buffer<float>(4)),
                       doctest::Contains("the mock's failure (HIP error 2)"), OutOfMemoryError);
  mock.work_status = hipErrorIllegalAddress;
  CHECK_THROWS_WITH_AS(device.finish(), doctest::Contains("out of bounds"), DeviceError);
}

TEST_CASE_FIXTURE(FreshRuntime, "hip borrows a program's memory and stream, on their GPU only") {
  void* memory = nullptr;
  void* pinned = nullptr;
  hipStream_t stream = nullptr;
  REQUIRE(hipSetDevice(1) == hipSuccess);
  REQUIRE(hipMalloc(&memory, 32) == hipSuccess);
  REQUIRE(hipHostMalloc(&pinned, 32, 0) == hipSuccess);
  REQUIRE(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking) == hipSuccess);
  auto* const floats = static_cast<float*>(memory);
  {
    const Native other("hip", Device::open("hip:0"));
    const Native hip = Native::open("hip", stream);
    CHECK(hip.device().info().id == "hip:1");
    CHECK(hip.queue(hip.device().queue()) == stream);
    hip.wrap<float>(floats + 6, 2).write(Floats{1, 2});
    CHECK(floats[7] == 2);
    std::vector<std::pair<hipStream_t, float*>> seen;
    mock.on_launch = [&](const mock_hip::Launch& launch) {
      seen.emplace_back(launch.stream, argument<float*>(launch, 0));
    };
    const auto to = hip.wrap<float>(floats + 4, 4);
    const auto from = hip.wrap<float>(pinned, 4);
    hip.device().launch(twice, 4, to, from);
    hip.wrap_queue(nullptr).launch(twice, 4, to, from);
    CHECK(seen == decltype(seen){{stream, floats + 4}, {nullptr, floats + 4}});

    Floats host(4);
    CHECK(other.wrap<float>(pinned, 8).size() == 8);
    check_refused([&] { return other.wrap<float>(memory, 8); }, "lies on GPU 1");
    check_refused([&] { return other.wrap_queue(stream); }, "stream of GPU 1");
    check_refused([&] { return hip.wrap<float>(floats + 1, 8); }, "it has 28");
    check_refused([&] { return hip.wrap<float>(host.data(), 4); }, "HIP does not know");
    check_refused([&] { return hip.wrap_queue(hipStreamPerThread); }, "each thread");
    check_refused([&] { return Native::open("hip", host.data()); }, "no stream");
  }
  CHECK(hipStreamDestroy(stream) == hipSuccess);
  CHECK(hipHostFree(pinned) == hipSuccess);
  CHECK(hipFree(memory) == hipSuccess);
}

auto clearing_kernel(const char* name) {
  return Kernel(name, [](Out<int> x) { x[item()] = 0; });
}

TEST_CASE_FIXTURE(FreshRuntime, "a temporary buffer costs no allocation and no wait") {
  const Device device = Device::open("hip");
  const auto clear = clearing_kernel("clear");
  device.launch(clear, 1000, device.buffer<int>(1000));
  mock.most_objects = mock_hip::live_objects();
  for (const int count : {1000, 996, 900}) device.launch(clear, count, device.buffer<int>(count));
  CHECK(mock.waits == 0);
  device.release_memory();
  CHECK(mock_hip::live_objects() == mock.most_objects - 1);
}

TEST_CASE_FIXTURE(FreshRuntime, "kept memory goes back when it is needed, too much, or lent") {
  const Device device = Device::open("hip");
  const Device other = Device::open("hip");
  const std::size_t idle = mock_hip::live_objects();
  static_cast<void>(device.buffer<int>(1000));
  mock.most_objects = idle + 1;
  static_cast<void>(Native("hip", other).pointer(other.buffer<int>(4)));
  CHECK(mock_hip::live_objects() == idle);

  mock.most_objects = SIZE_MAX;
  std::vector<Buffer<int>> many(600);
  for (Buffer<int>& one : many) one = device.buffer<int>(4);
  device.queue().copy(many[0], many[1]);
  const int waits = mock.waits;
  many.clear();
  CHECK(mock.waits == waits);
  device.finish();
  CHECK(mock_hip::live_objects() == idle);
}

TEST_CASE_FIXTURE(FreshRuntime, "a replay is a few graphs, or launches where the driver refuses") {
  const Device device = Device::open("hip");
  const auto clear = clearing_kernel("clear");
  const auto x = device.buffer<int>(8);
  const auto twice = [&] {
    for (int k = 0; k < 2; ++k) device.launch(clear, 8, x);
  };
  int launches = 0;
  mock.on_launch = [&](const mock_hip::Launch&) { ++launches; };
  Recording(device.queue(), twice).replay(130);
  CHECK(mock.graph_sizes == std::vector{128, 128, 2, 2});
  CHECK(launches == 0);
  mock.graph_status = hipErrorNotSupported;
  Recording(device.queue(), twice).replay(130);
  CHECK(launches == 260);
}

TEST_CASE_FIXTURE(FreshRuntime, "one thread launches while another's kernel is being built") {
  const Device device = Device::open("hip");
  const auto ready = clearing_kernel("ready");
  const auto x = device.buffer<int>(8);
  device.launch(ready, 8, x);
  std::future<void> launched;
  mock.on_load = [&] {
    launched = std::async(std::launch::async, [&] { device.launch(ready, 8, x); });
    CHECK(launched.wait_for(std::chrono::minutes(1)) == std::future_status::ready);
  };
  device.launch(clearing_kernel("new"), 8, x);
  launched.get();
}

}  // namespace
}  // namespace crosslane::testing::hip_host
