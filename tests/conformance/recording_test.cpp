// Work that is recorded once and replayed.

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/work_counts.hpp>

#include <random>
#include <thread>

#include "tests/conformance/common.hpp"
#include "tests/support/errors.hpp"

namespace conformance::recordings {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;
using xl::testing::check_mentions;
using xl::testing::usage_error;

/// Its launches do not commute, so the result tells their order.
const auto& mix() {
  static const xl::Kernel kernel("mix", [](xl::InOut<Word> x, xl::Value<Word> salt) {
    x[xl::item()] = 3 * x[xl::item()] + salt;
  });
  return kernel;
}

const auto& count_up() {
  static const xl::Kernel kernel("count_up",
                                 [](xl::InOut<int> n, xl::Out<int> flag, xl::Value<int> goal) {
                                   n[0] += 1;
                                   flag[0] = xl::cast<int>(n[0] >= goal);
                                 });
  return kernel;
}

TEST_CASE("recordings: a replay leaves what the same calls would, and counts as they do") {
  for_each_device([](const xl::Device& device) {
    std::mt19937 random(17);
    for (const int times : {0, 1, 2, 131}) {
      const xl::Queue queue = times == 2 ? device.new_queue() : device.queue();
      const auto pinned = device.pinned<Word>(8);
      std::ranges::copy(counting<Word>(8, times), pinned.begin());
      const Words ordinary = counting<Word>(8, 100);
      const auto seed = random();
      const auto work = [&](const xl::Buffer<Word>& x) {
        std::mt19937 choice(seed);
        for (auto left = 1 + choice() % 9; left > 0; --left) {
          const auto at = static_cast<int>(choice() % 7) * 8;
          switch (choice() % 8) {
            case 0: queue.copy(x.slice(at, 8), x.slice(at + 8, 8)); break;
            case 1: queue.fill(x.slice(at, 8), choice()); break;
            case 2: queue.write(x.slice(at, 8), pinned); break;
            case 3: queue.write(x.slice(at, 8), ordinary); break;
            default: queue.launch(mix(), 16, x.slice(at, 16), static_cast<Word>(choice()));
          }
        }
      };
      const auto direct = device.buffer(counting<Word>(64));
      const auto replayed = device.buffer(counting<Word>(64));
      const xl::WorkCounts start = xl::work_counts(device);
      for (int turn = 0; turn < times; ++turn) work(direct);
      const xl::WorkCounts middle = xl::work_counts(device);
      xl::Recording(queue, [&] { work(replayed); }).replay(times);
      CHECK(xl::work_counts(device) - middle == middle - start);
      CHECK_SAME(replayed.read(), direct.read());
    }
  });
}

TEST_CASE(
    "recordings: one keeps its kernels and temporaries, and a reduction's result stays there") {
  for_each_device([](const xl::Device& device) {
    const auto total = device.buffer<int>(1);
    const xl::Recording step(device.queue(), [&] {
      const xl::Kernel raise("raise", [](xl::InOut<int> x) { x[xl::item()] += 1; });
      const auto terms = device.buffer(std::vector<int>(20'000));
      device.launch(raise, terms.size(), terms);
      xl::Sum<int>(device).enqueue(device.queue(), total, terms);
    });
    const auto bystander = device.buffer(std::vector<int>(20'000, 7));
    step.replay(2);
    CHECK_EQ(total.read()[0], 40'000);
    step.replay();
    CHECK_EQ(total.read()[0], 60'000);
    CHECK_SAME(bystander.read(), std::vector<int>(20'000, 7));
  });
}

TEST_CASE("recordings: a replay ends with the very turn that sets the flag") {
  for_each_device([](const xl::Device& device) {
    const auto cells = device.buffer(std::vector<int>(3));
    const auto n = cells.slice(0, 1);
    const auto flag = cells.slice(1, 1);
    const xl::Recording step(device.queue(), [&] { device.launch(count_up(), 1, n, flag, 37); });
    CHECK_EQ(step.replay_until(flag, 0), 0);
    CHECK_EQ(step.replay_until(flag, 1), 1);
    CHECK_EQ(step.replay_until(flag, 9), 9);
    CHECK_EQ(step.replay_until(flag, 1000), 27);
    CHECK_EQ(step.replay_until(flag, 1000), 0);
    CHECK_EQ(step.replay_until(cells.slice(2, 1), 5), 5);
    CHECK_EQ(n.read()[0], 42);
  });
}

TEST_CASE("recordings: another thread's work goes on meanwhile") {
  for_each_device([](const xl::Device& device) {
    const auto x = device.buffer(Words{1});
    const xl::Recording step(device.queue(), [&] {
      device.launch(mix(), 1, x, 1);
      std::jthread([&] { device.launch(mix(), 1, x, 2); }).join();
    });
    CHECK_EQ(x.read()[0], 5);
    step.replay();
    CHECK_EQ(x.read()[0], 16);
  });
}

TEST_CASE("recordings: a kernel's failed check names it at the replay") {
  const xl::Kernel guard("guard", [](xl::InOut<int> n) {
    n[0] += 1;
    xl::check(n[0] < 3, "too many");
  });
  for_each_device([&](const xl::Device& device) {
    const auto n = device.buffer(std::vector<int>(1));
    const xl::Recording step(device.queue(), [&] { device.launch(guard, 1, n); });
    step.replay(2);
    const std::string error = usage_error([&] { step.replay(); });
    check_mentions(error, "kernel \"guard\"");
    check_mentions(error, "too many");
  });
}

TEST_CASE("recordings: what would not be repeated is refused") {
  for_each_device([](const xl::Device& device) {
    const xl::Queue& queue = device.queue();
    const xl::Queue other = device.new_queue();
    const auto x = device.buffer(Words{1});
    const auto flags = device.buffer(std::vector<int>(2));
    const xl::Recording nothing(queue, [] {});
    const auto refusal = [&](const std::function<void()>& work) {
      return usage_error([&] { xl::Recording(queue, work).replay(); });
    };
    check_mentions(refusal([&] { static_cast<void>(x.read()); }), "cannot wait for a view's read");
    check_mentions(refusal([&] { x.fill(2); }), "cannot wait for a view's read");
    check_mentions(refusal([&] { device.finish(); }), "cannot wait for the device");
    check_mentions(refusal([&] { queue.finish(); }), "cannot wait for a queue");
    check_mentions(refusal([&] { static_cast<void>(queue.record()); }), "cannot hold an event");
    check_mentions(refusal([&] { other.launch(mix(), 1, x, 1); }), "a second queue");
    check_mentions(refusal([&] { nothing.replay(); }), "cannot replay another");
    check_mentions(refusal([&] { queue.launch(mix(), -1, x, 1); }), "negative size");
    check_mentions(usage_error([&] { nothing.replay(-1); }), "-1 times");
    check_mentions(usage_error([&] { nothing.replay_until(flags, 1); }), "has 2 elements");
    CHECK_EQ(x.read()[0], 1);
  });
}

}  // namespace
}  // namespace conformance::recordings
