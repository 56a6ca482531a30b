// Buffers, queues, events and threads.

#include <algorithm>
#include <thread>

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

using Word = std::uint32_t;

/// Steps do not commute, so the result tells their order.
auto step_kernel() {
  return xl::Kernel("step", [](xl::InOut<Word> x, xl::Value<Word> digit) {
    x[xl::item()] = 10 * x[xl::item()] + digit;
  });
}

const auto& shared_step_kernel() {
  static const auto kernel = step_kernel();
  return kernel;
}

void step(const xl::Queue& queue, const xl::Buffer<Word>& x, Word digit) {
  queue.launch(shared_step_kernel(), x.size(), x, digit);
}

TEST_CASE("queues: a buffer is a copy, and empty ones are ordinary") {
  for_each_device([](const xl::Device& device) {
    std::vector<Word> host{1, 2, 3};
    const auto x = device.buffer(host);
    host[0] = 9;
    step(device.queue(), x, 4);
    CHECK_SAME(x.read(), std::vector<Word>{14, 24, 34});
    CHECK_SAME(host, std::vector<Word>{9, 2, 3});

    const auto empty = device.buffer(std::vector<Word>{});
    step(device.queue(), empty, 1);
    step(device.queue(), x.slice(3, 0), 1);
    device.queue().copy(empty, x.slice(1, 0));
    CHECK(empty.read().empty());
    CHECK_EQ(device.pinned<Word>(0).size(), 0);
    CHECK_SAME(x.read(), std::vector<Word>{14, 24, 34});
  });
}

TEST_CASE("queues: copies and launches happen in the order given") {
  constexpr int count = 5003;
  for_each_device([](const xl::Device& device) {
    const xl::Queue queue = device.new_queue();
    const auto in = device.pinned<Word>(count);
    const auto out = device.pinned<Word>(count);
    std::vector<Word> halfway(count);
    std::fill(in.begin(), in.end(), 1);
    const auto x = device.buffer<Word>(count);
    const auto y = device.buffer<Word>(count);

    queue.write(x, in);
    step(queue, x, 2);
    queue.copy(y, x);
    step(queue, x, 9);
    queue.read(halfway, y);
    step(queue, y, 3);
    queue.read(out, y);
    queue.record().wait();
    CHECK_SAME(halfway, std::vector<Word>(count, 12));
    CHECK_SAME(std::vector(out.begin(), out.end()), std::vector<Word>(count, 123));
    CHECK_SAME(x.read(), std::vector<Word>(count, 129));
  });
}

TEST_CASE("queues: events order the work of two queues, and tell the time") {
  for_each_device([](const xl::Device& device) {
    const int count = device.info().simulated ? 1000 : 1 << 20;
    const std::array queues{device.new_queue(), device.new_queue()};
    const auto x = device.buffer(std::vector<Word>(count));
    const xl::Event start = queues[0].record();
    xl::Event last = start;
    for (Word digit = 1; digit <= 8; ++digit) {
      const xl::Queue& queue = queues[digit % 2];
      queue.wait(last);
      step(queue, x, digit);
      last = queue.record();
    }
    // Reading waits for every queue.
    CHECK_SAME(x.read(), std::vector<Word>(count, 12345678));
    CHECK_GT(last.seconds_since(start), 0);
    CHECK_EQ(last.seconds_since(last), 0);
  });
}

TEST_CASE("queues: memory lives as long as a view of it or work on it") {
  for (const std::string& name : xl::testing::device_names()) {
    INFO("device: ", name);
    xl::Buffer<Word> survivor;
    {
      const auto device = xl::Device::open(name);
      const int count = device.info().simulated ? 1000 : 1 << 20;
      const auto result = device.buffer<Word>(count);
      {
        const auto temporary = device.buffer(std::vector<Word>(count, 7));
        device.launch(step_kernel(), count, temporary, 8);
        device.queue().copy(result, temporary);
      }
      // This would take the temporary's place if that were free already.
      const auto successor = device.buffer(std::vector<Word>(count, 1));
      survivor = result.slice(count - 5, 5);
    }
    CHECK_SAME(survivor.read(), std::vector<Word>(5, 78));
  }
}

TEST_CASE("queues: wrap borrows the host's memory, at any alignment") {
  for_each_device([](const xl::Device& device) {
    std::vector<Word> host(70, 1);
    if (!device.info().shares_host_memory) {
      CHECK_THROWS_AS((void)device.wrap(host), xl::Error);
      return;
    }
    const auto x = device.wrap(std::span(host).subspan(1, 67));
    step(device.queue(), x, 2);
    device.finish();
    host[5] = 3;
    step(device.queue(), x, 4);
    device.queue().finish();
    std::vector<Word> expected(70, 124);
    expected[0] = expected[68] = expected[69] = 1;
    expected[5] = 34;
    CHECK_SAME(host, expected);
  });
}

TEST_CASE("queues: threads share a device, a queue and a kernel that is not compiled yet") {
  for_each_device([](const xl::Device& device) {
    const auto kernel = step_kernel();
    std::array<std::string, 4> faults;
    const auto work = [&](Word number) {
      const xl::Queue queue = number % 2 == 0 ? device.queue() : device.new_queue();
      for (int round = 0; round < 10 && faults[number].empty(); ++round) {
        const auto x = device.buffer(std::vector<Word>(100 + round, number));
        for (const Word digit : {5U, number, 7U}) queue.launch(kernel, x.size(), x, digit);
        faults[number] = difference(x.read(), std::vector<Word>(100 + round, 1010 * number + 507));
      }
    };
    std::vector<std::thread> threads;
    threads.reserve(faults.size());
    for (Word number = 0; number < faults.size(); ++number) {
      threads.emplace_back([&, number] {
        try {
          work(number);
        } catch (const std::exception& error) {
          faults[number] = error.what();
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    for (const std::string& fault : faults) CHECK_EQ(fault, "");
  });
}

TEST_CASE("queues: a buffer that cannot fit is refused, and the device goes on") {
  for_each_device([](const xl::Device& device) {
    CHECK_THROWS_AS((void)device.buffer<Word>(std::int64_t{1} << 50), xl::OutOfMemoryError);
    // Its size in bytes is 4, modulo 2^64.
    CHECK_THROWS_AS((void)device.buffer<Word>((std::int64_t{1} << 62) + 1), xl::Error);
    const auto x = device.buffer(std::vector<Word>{1});
    step(device.queue(), x, 2);
    CHECK_EQ(x.read()[0], 12);
  });
}

}  // namespace
}  // namespace conformance
