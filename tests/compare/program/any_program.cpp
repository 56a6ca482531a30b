// A user's program, which knows nothing of the tool. Its first argument says what it does. Where it
// goes wrong on purpose, it does so on every backend but openmp.

#include <unistd.h>
#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/algorithms/scan.hpp>
#include <crosslane/algorithms/sort.hpp>
#include <crosslane/crosslane.hpp>

#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <thread>

namespace xl = crosslane;

struct Cell {
  std::int16_t age;
  double heat;
};
CROSSLANE_STRUCT(Cell, age, heat);

namespace {

using Floats = std::vector<float>;

const xl::Kernel scale{"scale", [](xl::Out<float> y, xl::In<float> x, xl::Value<float> factor) {
                         y[xl::item()] = factor * x[xl::item()];
                       }};
const xl::Kernel nudge{"nudge", [](xl::InOut<float> y, xl::Value<int> place, xl::Value<float> by) {
                         xl::if_(xl::item() == place, [&] { y[xl::item()] += by; });
                       }};
const xl::Kernel age{"age", [](xl::InOut<Cell> cells, xl::Value<std::int16_t> years) {
                       cells[xl::item()].age = years;
                       cells[xl::item()].heat = 0.5;
                     }};

std::vector<std::string> arguments;

double number(std::size_t place, double usual) {
  return place < arguments.size() ? std::stod(arguments[place]) : usual;
}

Floats ramp(std::int64_t count, float first = 1) {
  Floats values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

bool errs(const xl::Device& device) { return device.info().backend != "openmp"; }

float scaled(const xl::Device& device, const Floats& values, const xl::Queue& queue) {
  const auto y = device.buffer<float>(std::ssize(values));
  queue.launch(scale, y.size(), y, device.buffer(values), 2);
  return y.read().back();
}

float scaled(const xl::Device& device, const Floats& values = ramp(50)) {
  return scaled(device, values, device.queue());
}

/// steps [STEPS [THE STEP THAT ERRS [BY HOW MUCH [SIZE]]]]
void steps() {
  const auto device = xl::Device::open();
  const auto size = static_cast<int>(number(4, 50));
  auto x = device.buffer(Floats(size, 1));
  auto y = device.buffer<float>(size);
  xl::Sum<float> sum(device);
  static_cast<void>(sum(x));
  for (int step = 1; step <= number(1, 3); ++step) {
    device.launch(scale, size, y, x, -1);
    const bool is_wrong = errs(device) && step == number(2, 0);
    device.launch(nudge, size, y, size - 1, is_wrong ? static_cast<float>(number(3, 1)) : 0);
    std::swap(x, y);
  }
  std::cout << "it ends with " << x.read().back() << '\n';
}

/// Padding, and elements that no kernel writes, hold whatever the allocator left.
void cells() {
  const auto device = xl::Device::open();
  static_cast<void>(device.buffer(std::vector(40, std::int64_t{getpid()})));
  const auto all = device.buffer<Cell>(20);
  device.launch(age, 10, all, errs(device) ? number(1, 7) : 7);
  static_cast<void>(all.read());
}

void wrapped() {
  const auto device = xl::Device::open();
  Floats host = ramp(50);
  const bool wraps = device.info().backend == "openmp";
  const auto y = wraps ? device.wrap(host) : device.buffer(host);
  for (int step = 0; step < 3; ++step) {
    device.launch(nudge, 50, y, 4, errs(device) ? static_cast<float>(number(1, 1)) : 1);
    device.finish();
  }
  if (!wraps) y.read(host);
}

/// The threads take their turns in another order on each device.
void threads() {
  const auto device = xl::Device::open();
  for (int turn = 0; turn < 4; ++turn) {
    const int job = errs(device) ? 3 - turn : turn;
    const bool is_wrong = errs(device) && job == number(1, -1);
    const auto first = static_cast<float>(100 * job + (is_wrong ? 9 : 0));
    std::thread([&] { scaled(device, ramp(50, first), device.new_queue()); }).join();
  }
}

/// What rounding leaves of a difference. `Math::exact` takes the devices' freedom away.
void residual() {
  const auto device = xl::Device::open();
  const bool rounds_up = errs(device) && device.options().math != xl::Math::exact;
  scaled(device, {rounds_up ? 3e-8F : 1e-8F});
}

/// Launches its second kernel only for a true result, and that one is gone before the end.
void branching() {
  const auto device = xl::Device::open(arguments.size() > 1 ? arguments[1] : "");
  if (scaled(device) != 100) return;
  const xl::Kernel late{"late", [](xl::Out<int> width) {
                          const xl::Group group(64);
                          width[xl::item()] = group.subgroup().reduce(xl::Value(1), std::plus<>{});
                        }};
  const auto widths = device.buffer<int>(64);
  device.launch(late, 64, widths);
  std::cout << "subgroups of " << widths.read()[0] << '\n';
}

void library() {
  const auto device = xl::Device::open();
  const auto count = static_cast<std::int64_t>(number(1, 3000));
  std::vector<int> keys(count);
  for (std::int64_t k = 0; k < count; ++k) keys[k] = static_cast<int>(k * 7919 % 1000);
  const auto x = device.buffer(keys);
  xl::Sort<int>(device).enqueue(device.queue(), x);
  xl::Scan<int>(device).inclusive(device.queue(), x, x);
  std::ranges::sort(keys);
  std::partial_sum(keys.begin(), keys.end(), keys.begin());
  if (x.read() != keys) throw std::runtime_error("the sums are wrong");
}

/// Its numbers change with each run, as it counts them in the file that it is given.
void restless() {
  std::ofstream(arguments[1], std::ios::app) << '.';
  const auto runs = static_cast<float>(std::ifstream(arguments[1], std::ios::ate).tellg());
  scaled(xl::Device::open(), ramp(50, runs));
}

void from_input() {
  Floats values;
  for (float value = 0; std::cin >> value;) values.push_back(value);
  if (values.size() != static_cast<std::size_t>(number(1, 0)))
    throw std::runtime_error("got " + std::to_string(values.size()) + " numbers");
  scaled(xl::Device::open());
}

void misbehave() {
  const auto device = xl::Device::open();
  scaled(device);
  if (!errs(device)) return;
  if (arguments[1] == "crash") std::abort();
  if (arguments[1] == "leave") _exit(0);
  if (arguments[1] == "throw") throw std::runtime_error("no \x1b[31mluck");
  std::ofstream(arguments[2]) << getpid();
  pause();
}

}  // namespace

int main(int argc, char** argv) try {
  arguments.assign(argv + 1, argv + argc);
  const std::map<std::string, void (*)()> acts{
      {"steps", steps},
      {"cells", cells},
      {"wrapped", wrapped},
      {"threads", threads},
      {"residual", residual},
      {"branching", branching},
      {"library", library},
      {"restless", restless},
      {"input", from_input},
      {"misbehave", misbehave},
      {"idle", [] { static_cast<void>(xl::Device::open()); }},
      {"blind",
       [] {
         const auto device = xl::Device::open();
         device.launch(nudge, 1, device.buffer(ramp(1)), 0, 1);
       }},
      {"open", [] {
         for (const std::string& name : std::span(arguments).subspan(1))
           scaled(xl::Device::open(name));
       }}};
  acts.at(arguments.at(0))();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 4;
}
