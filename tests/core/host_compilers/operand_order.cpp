// GCC and Clang evaluate operands and arguments in opposite orders, and place a default argument's
// source location differently. This program succeeds only if neither shows.

#include <crosslane/crosslane.hpp>

#include <iostream>

namespace xl = crosslane;

namespace {

using Pair = xl::Vec<int, 2>;

void mix(xl::InOut<int> y, xl::In<int> x, xl::Value<int> a, xl::Fixed<int> shift, xl::Value<Pair> b,
         xl::Fixed<int> scale) {
  xl::Var v = a;
  const xl::Value<int> before = v;
  v += b.x;
  y[0] = x[0] - x[1] * (v - before);
  y[1] = (b.y << *shift) * *scale;
  y[y[2]] = y[3];
  y[3] += y[3] + y[4];
  y[2] = xl::select(x[0] < x[1] && [&] { return x[1] > a; }, xl::min(x[1], a), xl::dot(b, b));
  for (auto k : xl::range(x[0], x[1])) y[5] = 10 * y[5] + k;
}

bool results_are_right(const xl::Device& device) {
  const auto y = device.buffer(std::vector<int>{0, 0, 4, 7, 0, 0});
  device.launch(xl::Kernel{"mix", mix}, 1, y, device.buffer(std::vector<int>{2, 5}), 3, 2,
                Pair{10, 6}, 5);
  return y.read() == std::vector<int>{-48, 120, 3, 21, 7, 234};
}

template <class Body>
bool is_blamed(const xl::Device& device, Body body, xl::Location where = xl::Location::current()) {
  const std::string line =
      std::string(where.file_name()) + ":" + std::to_string(where.line()) + ":";
  std::string message = "no error";
  try {
    device.launch(xl::Kernel{"faulty", [&](xl::InOut<int> x) { body(x); }}, 1,
                  device.buffer(std::vector<int>(1)));
  } catch (const xl::UsageError& error) {
    message = error.what();
  }
  std::cout << "expected " << line << " in: " << message << '\n';
  return message.find(line) != std::string::npos;
}

}  // namespace

int main() {
  using Cells = const xl::InOut<int>&;
  const auto device = xl::Device::open("check");
  bool right = results_are_right(device);
  if (!right) std::cout << "wrong results\n";
  right &= is_blamed(device, [](Cells x) { x[1] = 0; });
  right &= is_blamed(device, [](Cells x) { x[0] = x[0] + 3'000'000'000; });
  right &= is_blamed(device, [](Cells x) { x[0] *= 3'000'000'000; });
  right &= is_blamed(device, [](Cells x) { x[0] = xl::max(x[0], 3'000'000'000); });
  right &= is_blamed(device, [](Cells x) { x.store_if(0, 3'000'000'000); });
  right &= is_blamed(device, [](Cells x) { xl::check(x[0] == 1, "not one"); });
  right &= is_blamed(device, [](Cells) { xl::Var<std::uint8_t> byte = 256; });
  right &= is_blamed(device, [](Cells) { xl::break_(); });
  return right ? 0 : 1;
}
