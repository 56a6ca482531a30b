#include <doctest/doctest.h>
#include <crosslane/models/pipelines.hpp>

#include "tests/support/errors.hpp"

namespace crosslane::testing::pipeline_errors {
namespace {

using namespace pipelines;
using From = Input<float>;
using To = Output<float>;
using Body = std::function<void(From, To)>;

Pipeline<float> first_of(const std::string& name, Rates rates) {
  return filter(name, rates, Body([rates](From in, To out) {
                  for (int k = 0; k < rates.push; ++k) out.push(in.peek(0));
                  in.skip(rates.pop);
                }));
}

void check_refused(const std::function<Pipeline<float>()>& make, const std::string& reason,
                   Location where = Location::current()) {
  check_mentions(usage_error([&] { make(); }), reason, where);
}

void check_body(Rates rates, const Body& body, const std::string& reason,
                Location where = Location::current()) {
  const std::string text = usage_error([&] { static_cast<void>(filter("odd", rates, body)); });
  check_mentions(text, "filter \"odd\"", where);
  check_mentions(text, where.file_name(), where);
  check_mentions(text, reason, where);
}

}  // namespace

TEST_CASE("pipelines: a body that breaks its rates is refused where the filter is made") {
  const Body pass = [](From in, To out) { out.push(in.pop()); };
  check_body({.push = 2}, pass, "pushes 1 item, but push is declared as 2");
  check_body({.pop = 3}, pass, "pops 1 item, but pop is declared as 3");
  check_body({.pop = 0}, pass, "declares push 1, pop 0");
  check_body({.pop = 2, .peek = 1}, pass, "peek counts the popped items too");
  check_body({}, [](From in, To) { in.skip(2); }, "pops 2 items, but pop is declared as 1");
  check_body({}, [](From in, To out) { out.push(in.peek(-1)); }, "peeks at place -1");
  check_body(
      {.peek = 3},
      [](From in, To out) {
        in.pop();
        out.push(in.peek(2));
      },
      "peeks at place 2 after popping 1 item, but peek is declared as 3");
  check_body(
      {}, [](From in, To out) { out.push(in.peek(Index(1))); }, "peeks at place 1 after popping 0");
  check_body(
      {}, [](From in, To out) { if_(in.peek(0) > 0, [&] { out.push(1); }); },
      "pushes inside a traced branch or loop");
  check_body(
      {.pop = 2}, [](From in, To out) { out.push(in.pop() - in.pop()); },
      "an order that C++ leaves open");
  check_body(
      {.peek = 2}, [](From in, To out) { out.push(in.peek(0) - in.pop()); },
      "an order that C++ leaves open");
  check_body({}, [](From in, To) { if_(in.pop() > 0, [] { return_(); }); }, "cannot return early");
  const Body numbered = [](From in, To out) { out.push(in.pop() + cast<float>(item())); };
  check_refused([&] { return filter("odd", {}, numbered); }, "\"odd\": a body has no xl::item()");
}

TEST_CASE("pipelines: check finds a traced peek beyond the window") {
  const auto pick = filter("pick", {.peek = 2}, Body([](From in, To out) {
                             out.push(in.peek(cast<int>(in.peek(0))));
                             in.pop();
                           }));
  Runner runner(Device::open("check"), pick);
  const std::string text =
      usage_error([&] { static_cast<void>(runner.run(std::vector<float>{2, 0, 0})); });
  check_mentions(text, "\"pick\"");
  check_mentions(text, "peeks at place 2 after popping 0 items, but peek is declared as 2");
  CHECK(runner.run(std::vector<float>{1, 0, 9}) == std::vector<float>{0, 0});
}

TEST_CASE("pipelines: rates that cannot balance are refused with the filters' names") {
  const auto keep = first_of("keep", {});
  const auto halve = first_of("halve", {.pop = 2});
  check_refused([&] { return split_join(Duplicate{}, {keep, halve}); },
                "branch 1 (filter \"keep\") pushes 1 and branch 2 (filter \"halve\") pushes 1/2, "
                "but the joiner's weights for them are 1 and 1");
  CHECK(split_join(Duplicate{}, {keep, halve}, {2, 1}).output_size(10) == 15);
  check_refused([&] { return feedback(keep, delay<float>(1)); },
                "loop through filter \"keep\" cannot balance: each time the joiner takes 1 item "
                "from the loop, the loop brings back 2");
  check_refused([&] { return split_join(RoundRobin{1, 2, 3}, {keep, halve}); },
                "splitter around filters \"keep\", \"halve\" needs 2 weights");
  check_refused([&] { return split_join(Duplicate{}, {keep}, {0}); }, "of 1 or more, not 0");
  check_refused([] { return split_join(Duplicate{}, std::vector<Pipeline<float>>()); },
                "needs a branch");
  check_refused([] { return delay<float>(-1); }, "not -1");
  const auto sparse = first_of("sparse", {.pop = 1 << 30});
  check_refused([&] { return sparse | keep | sparse; }, "more than 2^44");
}

TEST_CASE("pipelines: a loop that would deadlock is refused with the filter's name") {
  const auto mix = first_of("mix", {.pop = 2});
  const auto smooth = first_of("smooth", {.peek = 5});
  check_refused([&] { return feedback(mix, identity<float>()); },
                "filter \"mix\" needs 2 items to fire and is left with 0");
  check_refused([&] { return feedback(mix, smooth | delay<float>(3)); },
                "filter \"smooth\" needs 5 items to fire and is left with 3; add a delay of at "
                "least 2 items");
  CHECK(feedback(mix, smooth | delay<float>(5)).output_size(1'000'000'000'000) ==
        1'000'000'000'000);
  check_refused([] { return feedback(identity<float>(), identity<float>(), {}, RoundRobin{}); },
                "its joiner waits");
}

TEST_CASE("pipelines: a runner refuses bad views and sources, and goes on") {
  const Device device = Device::open("check");
  Runner runner(device, first_of("twice", {.push = 2}));
  const std::vector<float> host{1, 2, 3};
  const auto x = device.buffer(host);
  const auto y = device.buffer<float>(8);
  const auto enqueue_error = [&](const View<float>& output, const View<float>& input) {
    return usage_error([&] { runner.enqueue(device.queue(), output, input); });
  };
  check_mentions(enqueue_error(y.slice(0, 5), x), "needs room for 6, but the output has 5");
  check_mentions(enqueue_error(y, y.slice(0, 2)), "overlap");
  check_mentions(enqueue_error(y, Device::open("check").buffer(host)), "another device");
  check_mentions(usage_error([&] { static_cast<void>(runner.room(-1)); }), "input of -1 items");

  const auto ignore = [](std::span<const float>) {};
  const auto boast = [](std::span<float> chunk) { return chunk.size() + 1; };
  check_mentions(usage_error([&] { runner.stream(boast, ignore, 4); }), "5 items in a span of 4");
  check_mentions(usage_error([&] { runner.stream(boast, ignore, -4); }), "cannot have -4");
  const auto endless = [](std::span<float> chunk) { return chunk[0] = 1, std::size_t{1}; };
  const auto stop = [](std::span<const float>) { throw UsageError("enough"); };
  CHECK(usage_error([&] { runner.stream(endless, stop, 1); }) == "enough");

  CHECK(runner.enqueue_chunk(device.queue(), y, x).size() == 6);
  check_mentions(usage_error([&] { static_cast<void>(runner.run(host)); }), "under way");
  runner.reset();
  CHECK(runner.run(host) == std::vector<float>{1, 1, 2, 2, 3, 3});
}

}  // namespace crosslane::testing::pipeline_errors
