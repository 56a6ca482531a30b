// An ordinary program with several kernels, for `crosslane compare -- plate`: heat spreads from the
// top edge of a plate.

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/crosslane.hpp>

#include <cmath>
#include <iostream>
#include <vector>

namespace xl = crosslane;

const xl::Kernel relax{"relax", [](xl::Out<float, 2> next, xl::In<float, 2> now) {
                         const auto x = xl::item(0) + 1;
                         const auto y = xl::item(1) + 1;
                         next(x, y) =
                             (now(x - 1, y) + now(x + 1, y) + now(x, y - 1) + now(x, y + 1)) / 4;
                       }};

int main(int argc, char** argv) try {
  const int side = argc > 1 ? std::max(std::stoi(argv[1]), 3) : 64;
  std::vector<float> plate(static_cast<std::size_t>(side) * side);
  std::fill_n(plate.begin(), side, 100.0F);

  const auto device = xl::Device::open();
  auto now = device.buffer(plate);
  auto next = device.buffer(plate);
  xl::Sum<float> sum(device);
  float heat = 0;
  for (int step = 1; step <= 200; ++step) {
    device.launch(relax, {side - 2, side - 2}, next.as_2d(side, side), now.as_2d(side, side));
    std::swap(now, next);
    if (step % 20 == 0) heat = sum(now);
  }
  now.read(plate);
  std::cout << device.info().id << ": " << std::round(heat / static_cast<float>(plate.size()))
            << " degrees on average\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
