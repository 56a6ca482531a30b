// Memory that is reused, and copies that are large.

#include "tests/conformance/common.hpp"

namespace conformance::memories {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;

TEST_CASE("memory: work on a dropped buffer does not reach the next, on any queue") {
  const xl::Kernel slow("slow", [](xl::Out<Word> x, xl::Value<int> turns) {
    xl::Var<Word> noise = 1;
    for (auto k : xl::range(turns)) noise = noise * noise + xl::cast<Word>(k);
    x[xl::item()] = noise | 1U;
  });
  for_each_device([&](const xl::Device& device) {
    const auto check_reuse = [&](const std::function<xl::Queue()>& next_queue) {
      device.launch(slow, 64, device.buffer<Word>(64), device.info().simulated ? 10 : 60'000);
      const auto fresh = device.buffer<Word>(64);
      next_queue().fill(fresh, 2);
      CHECK_SAME(fresh.read(), Words(64, 2));
    };
    for (int turn = 0; turn < 3; ++turn) {
      check_reuse([&] { return device.queue(); });
      check_reuse([&] { return device.new_queue(); });
      const xl::Queue older = device.new_queue();
      check_reuse([&] { return xl::Queue(older); });
    }
    device.release_memory();
  });
}

TEST_CASE("memory: large copies of ordinary memory arrive whole, and in their turn") {
  constexpr int width = 1531;
  constexpr int height = 2203;
  const Words given =
      tabulate<Word>(std::int64_t{width} * height, [](std::int64_t i) { return i * 2654435761U; });
  for_each_device([&](const xl::Device& device) {
    if (device.info().simulated) return;
    const xl::Queue& queue = device.queue();
    const auto flat = device.buffer(given);
    const auto frame = device.buffer<Word>((width + 5) * height).as_2d(width + 5, height);
    frame.fill(7);
    Words between(given.size());
    queue.read(std::span(between).first(100), flat.slice(0, 100));
    queue.read(std::span(between).subspan(100), flat.slice(100, flat.size() - 100));
    queue.write(frame.block(2, 0, {width, height}), between);
    CHECK_SAME(frame.block(2, 0, {width, height}).read(), given);
    CHECK_SAME(frame.block(0, 0, {2, height}).read(), Words(std::size_t{2} * height, 7));
    CHECK_SAME(frame.block(width + 2, 0, {3, height}).read(), Words(std::size_t{3} * height, 7));
  });
}

}  // namespace
}  // namespace conformance::memories
