// y += a * x on the device that CROSSLANE_BACKEND names, or on the best one present.

#include <crosslane/crosslane.hpp>

#include <iostream>
#include <vector>

namespace xl = crosslane;

int main() {
  const xl::Kernel saxpy{"saxpy", [](xl::InOut<float> y, xl::In<float> x, xl::Value<float> a) {
                           auto i = xl::item();
                           y[i] += a * x[i];
                         }};
  try {
    const auto device = xl::Device::open();
    const auto x = device.buffer(std::vector<float>{1, 2, 3});
    const auto y = device.buffer(std::vector<float>{10, 20, 30});
    device.launch(saxpy, y.size(), y, x, 2.0F);

    std::cout << device.info().id << ":";
    for (const float value : y.read()) std::cout << ' ' << value;
    std::cout << '\n';
  } catch (const xl::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
