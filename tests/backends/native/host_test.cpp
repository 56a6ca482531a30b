#include "tests/backends/native/common.hpp"

namespace crosslane::testing {

TEST_CASE("a device in host memory gives out the addresses of its views") {
  const Native cpu("cpu", Device::open("openmp"));
  const Device& device = cpu.device();
  const auto buffer = device.buffer(Floats{0, 1, 2, 3, 4, 5, 6, 7});
  const auto block = buffer.as_2d(3, 2, 4).block(1, 1, {2, 1});
  CHECK(*cpu.pointer(block) == 5);
  CHECK(cpu.view(block).offset == 5);
  CHECK(cpu.view(block).row_pitch == 4);
  CHECK(cpu.pointer(buffer.slice(3, 0)) == nullptr);
  CHECK(cpu.pointer(Buffer<float>()) == nullptr);
  check_overlap(device, buffer, device.wrap(std::span(cpu.pointer(block), 2)));

  Floats host(4);
  CHECK(cpu.pointer(device.wrap(host).slice(1, 2)) == &host[1]);
}

TEST_CASE("handles are refused where they mean nothing") {
  const Device device = Device::open("openmp");
  const Device other = Device::open("openmp");
  const Native cpu("openmp", device);
  float number = 0;
  check_refused([&] { return Native("cuda", device); }, "openmp:0 takes no handles of cuda");
  check_refused([&] { return Native("abacus", device); }, "abacus");
  check_refused([&] { return Native::open("openmp", &number); }, "Device::open");
  check_refused([&] { return cpu.wrap<float>(&number, 1); }, "Device::wrap");
  check_refused([&] { return cpu.wrap<float>(&number, -1); }, "-1 elements");
  check_refused([&] { return cpu.wrap_queue(&number); }, "no queues");
  check_refused([&] { return cpu.queue(device.queue()); }, "no queues");
  check_refused([&] { return cpu.queue(other.queue()); }, "another device");
  check_refused([&] { return cpu.view(other.buffer<float>(1)); }, "another device");

  const Native idle("cuda", Device::for_target("cuda"));
  check_refused([&] { return idle.pointer(idle.device().buffer<float>(1)); }, "no memory");
}

}  // namespace crosslane::testing
