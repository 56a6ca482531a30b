// What devices lack, their limits, and copies.

#include <algorithm>
#include <random>
#include <thread>

#include "tests/backends/vulkan/common.hpp"

namespace vulkan_tests {
namespace {

template <class T>
void increment(const xl::Device& device) {
  const auto x = device.buffer(std::vector<T>{1, 2, 3});
  device.launch(xl::Kernel{"increment", [](xl::InOut<T> y) { y[2 * xl::item()] += 1; }}, 2, x);
  CHECK(x.read() == std::vector<T>{2, 2, 4});
}

TEST_CASE("vulkan: a device that cannot run kernels is left out, with what it lacks") {
  on_device({.core = [](auto& core) { core.shaderInt64 = 0; }},
            [](auto open) { check_mentions(refusal(open), "lacks 64-bit integers"); });
  on_device({.v12 = [](auto& v12) { v12.bufferDeviceAddress = 0; }},
            [](auto open) { check_mentions(refusal(open), "bufferDeviceAddress"); });
}

TEST_CASE("vulkan: an optional feature is missed only by the kernels that need it") {
  const Mask poor{
      .core = [](auto& core) { core.shaderFloat64 = 0; },
      .v11 = [](auto& v11) { v11.storageBuffer16BitAccess = 0; },
      .v12 = [](auto& v12) { v12.storageBuffer8BitAccess = v12.shaderSharedInt64Atomics = 0; },
      .hides_extensions = true};
  const xl::Kernel count("count", [](xl::InOut<std::int64_t> n) { xl::Atomic(n[0]).add(1); });
  const xl::Kernel sum("sum", [](xl::InOut<float> total) {
    const xl::Group group(64);
    xl::Atomic(total[0]).add(group.subgroup().reduce(xl::cast<float>(group.item()), std::plus<>{}));
  });
  on_device(poor, [&](auto open) {
    const xl::Device device = open();
    check_mentions(refusal([&] { increment<double>(device); }), "no double precision");
    check_mentions(refusal([&] { increment<std::uint8_t>(device); }), "no 8-bit elements");
    check_mentions(refusal([&] { increment<std::int16_t>(device); }), "device_test.cpp:");
    check_mentions(refusal([&] { device.launch(count, 1, device.buffer<std::int64_t>(1)); }),
                   "no 64-bit atomics");
    increment<float>(device);

    CHECK_FALSE(device.traits().native_subgroups);
    const auto total = device.buffer(std::vector<float>{0});
    device.launch(sum, 64, total);
    CHECK_EQ(total.read()[0], device.traits().subgroup_width * 63 * 32);
  });
}

TEST_CASE("vulkan: auto takes no software device") {
  const xl::DeviceInfo chosen = xl::Device::open("auto").info();
  CHECK((chosen.backend != "vulkan" || chosen.kind == xl::DeviceKind::gpu));
}

TEST_CASE("vulkan: a discrete GPU comes first, in whatever order the loader lists them") {
  std::array types{VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                   VK_PHYSICAL_DEVICE_TYPE_CPU};
  on_device({.types = types}, [&](auto open) {
    const auto type_of = [&](const xl::Device& device) {
      return types.at(std::stoul(device.info().name));
    };
    for (int order = 0; order < 6; ++order) {
      std::ranges::next_permutation(types);
      CHECK_EQ(type_of(open()), VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
      CHECK_EQ(type_of(xl::Device::open("vulkan:1")), VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU);
    }
  });
}

TEST_CASE("vulkan: under a watchdog, a queue without graphics is taken") {
  constexpr std::array<VkQueueFlags, 3> families{VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT,
                                                 VK_QUEUE_TRANSFER_BIT, VK_QUEUE_COMPUTE_BIT};
  for (const std::size_t offered : {2, 3}) {
    Mask worn = as_radv();
    worn.queue_families = std::span(families).first(offered);
    on_device(worn, [&](auto open) {
      CHECK_THROWS_WITH_AS(open(), doctest::Contains("starting the device"), xl::DeviceError);
      CHECK_EQ(requested_queue_family(), offered == 3 ? 2 : 0);
    });
  }
}

TEST_CASE("vulkan: under a watchdog, launches that may be long share no submission") {
  const xl::Kernel looping("looping", [](xl::InOut<int> x, xl::Value<int> turns) {
    for (auto k : xl::range(turns)) x[xl::item()] += k;
  });
  const xl::Kernel wide("wide", [](xl::InOut<int> x, xl::Value<int> last) {
    xl::if_(xl::item() == last, [&] { x[0] += 1; });
  });
  on_device(as_radv(), [&](auto open) {
    const xl::Device device = open();
    const auto x = device.buffer(std::vector<int>{0});
    constexpr int launches = 10;
    constexpr int many = 1 << 22;
    for (const bool loops : {true, false}) {
      for (int k = 0; k < launches; ++k) {
        const int before = submissions();
        loops ? device.launch(looping, 1, x, 1000) : device.launch(wide, many, x, many - 1);
        CHECK_GT(submissions(), before);
      }
    }
    CHECK_EQ(x.read()[0], launches * (499'500 + 1));
  });
}

TEST_CASE("vulkan: work that a watchdog ended is an error, although the wait succeeds") {
  const xl::Kernel kernel("looping", [](xl::InOut<int> x) {
    for (auto k : xl::range(x[0])) x[0] += k;
  });
  on_device(as_radv(), [&](auto open) {
    const xl::Device device = open();
    const auto x = device.buffer(std::vector<int>{1});
    device.launch(kernel, 1, x);
    mask().loses_device = true;
    CHECK_THROWS_WITH_AS(device.queue().finish(),
                         doctest::Contains("longer than the driver allows"), xl::DeviceError);
  });
}

TEST_CASE("vulkan: a long loop gives the right result or an error") {
  // Only the last item runs long, and it leaves from within the loop if it `returns`.
  const xl::Kernel kernel("long", [](xl::Out<std::uint32_t> out, xl::Value<int> outer,
                                     xl::Value<int> inner, xl::Value<bool> returns) {
    xl::Var<std::uint32_t> state;
    for (auto i : xl::range(xl::select(xl::item() == xl::extent() - 1, outer, 0))) {
      for ([[maybe_unused]] auto k : xl::range(inner)) state = state * 3 + 1;
      out[0] = state;
      xl::if_(returns & (i == 0), [] { xl::return_(); });
    }
  });
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    const auto out = device.buffer<std::uint32_t>(1);
    const auto is_refused = [&](int outer, int inner, bool returns) {
      try {
        device.launch(kernel, 300, out, outer, inner, returns);
      } catch (const xl::UnavailableError& error) {
        check_mentions(error.what(), "65535 turns");
        return true;
      }
      std::uint32_t state = 0;
      for (int k = 0; k < (returns ? 1 : outer) * inner; ++k) state = state * 3 + 1;
      CHECK_EQ(out.read()[0], state);
      return false;
    };
    // Mesa 25 has no such limit.
    const bool is_capped = is_refused(1, 70'000, false);
    CHECK((!is_capped || device.info().name.starts_with("llvmpipe")));
    CHECK_EQ(is_refused(1, 70'000, true), is_capped);
    CHECK_EQ(is_refused(300, 300, false), is_capped);
    CHECK_FALSE(is_refused(200, 300, false));
    for (int inner = 65'520; inner < 65'540; ++inner) is_refused(1, inner, inner % 2 == 0);
  });
}

TEST_CASE("vulkan: arguments that exceed the push constants arrive, launch after launch") {
  using Cube = xl::In<int, 3>;
  const xl::Kernel kernel("many", [](xl::Out<std::int64_t> out, Cube a, Cube b, Cube c, Cube d,
                                     Cube e, Cube f, xl::Value<std::int8_t> last) {
    xl::Index sum = last;
    for (const Cube* x : {&a, &b, &c, &d, &e, &f})
      sum = 10 * sum + (*x)(x->width() - 1, x->height() - 1, x->depth() - 1);
    out[0] = sum;
  });
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    const auto digits = device.buffer(std::vector<int>{1, 2, 3, 4, 5, 6, 7, 8});
    const auto out = device.buffer<std::int64_t>(2);
    const auto box = [&](int x, int y, int z) { return digits.as_3d({x, y, z}); };
    for (const int k : {0, 1}) {
      device.launch(kernel, 1, out.slice(k, 1), box(1, 1, 1), box(2, 1, 1), box(1, 3, 1),
                    box(2, 1, 2), box(1, 2, 3), box(2, 2, 2), static_cast<std::int8_t>(k - 1));
    }
    CHECK(out.read() == std::vector<std::int64_t>{123'468 - 1'000'000, 123'468});
    check_mentions(device.compiled_kernels().at(0).source, "buffer Arguments");
  });
}

TEST_CASE("vulkan: gathered work keeps its order, and starts although nothing waits for it") {
  const xl::Kernel step("step", [](xl::InOut<std::uint32_t> x, xl::Value<std::uint32_t> k) {
    x[xl::item()] = 3 * x[xl::item()] + k;
  });
  on_device({}, [&](auto open) {
    const xl::Device device = open();
    const std::array queues{device.new_queue(), device.new_queue(), device.new_queue()};
    const auto x = device.buffer(std::vector<std::uint32_t>{0});
    std::mt19937 random(1);
    std::uint32_t expected = 0;
    std::size_t current = 0;
    const xl::Event start = queues[current].record();
    for (std::uint32_t k = 0; k < 3000; ++k) {
      if (random() % 40 == 0) {
        const xl::Event done = queues[current].record();
        current = random() % queues.size();
        queues[current].wait(done);
      }
      queues[current].launch(step, 1, x, k);
      expected = 3 * expected + k;
    }
    CHECK_GT(queues[current].record().seconds_since(start), 0);
    CHECK_EQ(x.read()[0], expected);

    // An event at the head of a batch is held back, and with it the launch that follows.
    const int before = submissions();
    static_cast<void>(queues[0].record());
    queues[0].launch(step, 1, x, 0);
    for (int tries = 0; submissions() == before && tries < 60'000; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    CHECK_GT(submissions(), before);
  });
}

TEST_CASE("vulkan: a submission that fails is an error, and nothing hangs") {
  on_device({}, [](auto open) {
    const xl::Device device = open();
    const auto x = device.buffer(std::vector<int>{1});
    static_cast<void>(x.read());
    mask().loses_device = true;
    const xl::Event held_back = device.queue().record();
    CHECK_THROWS_AS((void)held_back.seconds_since(held_back), xl::DeviceError);
    CHECK_THROWS_AS((void)x.read(), xl::DeviceError);
  });
}

TEST_CASE("vulkan: copies may be larger than the staging blocks, and have many rows") {
  on_device({}, [](auto open) {
    const xl::Device device = open();
    for (const auto& [columns, rows] : {std::pair{1'100'003, 3}, std::pair{3, 40'001}}) {
      std::vector<int> host(static_cast<std::size_t>(columns) * rows);
      std::iota(host.begin(), host.end(), 0);
      const auto spaced =
          device.buffer<int>((columns + 2) * rows).as_2d(columns, rows, columns + 2);
      const auto dense = device.buffer<int>(std::ssize(host));
      const auto pinned = device.pinned<int>(std::ssize(host) + 1);
      spaced.write(host);
      device.queue().copy(dense.as_2d(columns, rows), spaced);
      device.queue().read(std::span(pinned.begin() + 1, host.size()), spaced);
      CHECK(dense.read() == host);
      CHECK(spaced.read() == host);
      CHECK(std::equal(host.begin(), host.end(), pinned.begin() + 1));
    }
  });
}

}  // namespace
}  // namespace vulkan_tests
