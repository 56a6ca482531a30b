#include "compare/peers/launch/race.hpp"

#include <algorithm>
#include <cstdio>

#include "compare/results/stopwatch.hpp"

namespace crosslane::peers::launch {
namespace {

constexpr int rounds = 21;
constexpr int launches_in_round = 5000;

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

void measure(const Device& device, Prepare prepare) {
  const Kernel saxpy{
      "saxpy", [](InOut<float> y, In<float> x, Value<float> a) { y[item()] += a * x[item()]; }};
  const auto x = device.buffer(std::vector<float>(items, 1));
  const auto y = device.buffer(std::vector<float>(items, 0));
  const std::array<std::function<void()>, 2> ways{
      [&] { device.launch(saxpy, items, y, x, 2.0F); },
      prepare(Native(device.info().backend, device), y, x, 2)};

  std::array<std::vector<double>, 2> seconds;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t way = 0; way < ways.size(); ++way) {
      const tool::Stopwatch watch;
      for (int i = 0; i < launches_in_round; ++i) ways[way]();
      device.queue().finish();
      seconds[way].push_back(watch.seconds() / launches_in_round);
    }
  }
  if (y.read() != std::vector<float>(items, 2 * 2 * rounds * launches_in_round))
    throw DeviceError("the launches left a wrong result");
  std::printf("%g %g\n", median(seconds[0]), median(seconds[1]));
}

}  // namespace

int race(const char* device_name, Prepare prepare) {
  try {
    measure(Device::open(device_name), prepare);
    return 0;
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
  }
}

}  // namespace crosslane::peers::launch
