// Leaves work pending when main returns, and gives more from a global's destructor, by which time
// the driver's own static objects are gone. That must give the right result, or say why not.

#include <crosslane/crosslane.hpp>
#include <crosslane/ranks.hpp>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <optional>

namespace xl = crosslane;

namespace {

/// Adds 1, in a way that no cache has seen.
auto fresh_kernel() {
  const auto stamp = std::chrono::system_clock::now().time_since_epoch().count();
  return xl::Kernel{"fresh", [stamp](xl::InOut<std::int64_t> x) {
                      x[xl::item()] += xl::select(x[xl::item()] == stamp, 0, 1);
                    }};
}

struct Late {
  ~Late() {
    if (!device) return;
    const bool ran_again = attempt([&] { device->launch(kernel, 1, numbers); });
    if (!ran_again && device->info().driver.starts_with("Portable Computing")) std::_Exit(1);
    attempt([&] { device->launch(kernel, numbers.size(), numbers); });
    attempt([&] {
      double one = 1;
      xl::Ranks::world().sum({&one, 1});
      device->launch(kernel, 1, numbers);
    });
    attempt([&] { device->launch(fresh_kernel(), 1, numbers); });
    attempt([&] {
      static_cast<void>(xl::Device::open(name).buffer<int>(1));
      device->launch(kernel, 1, numbers);
    });
  }

  template <class Launch>
  bool attempt(Launch launch) {
    try {
      const std::int64_t before = numbers.read()[0];
      launch();
      if (numbers.read()[0] != before + 1) std::_Exit(1);
      std::cerr << "right\n";
      return true;
    } catch (const xl::Error& error) {
      std::cerr << error.what() << '\n';
      const std::string_view text = error.what();
      if (text.find("is ending") == text.npos && text.find("Kokkos::finalize") == text.npos)
        std::_Exit(1);
      return false;
    }
  }

  std::string name;
  std::optional<xl::Device> device;
  xl::Buffer<std::int64_t> numbers;
  decltype(fresh_kernel()) kernel = fresh_kernel();
} late;

}  // namespace

int main(int /*argc*/, char** argv) {
  try {
    late.name = argv[1];
    late.device = xl::Device::open(late.name);
  } catch (const xl::Error& error) {
    std::cout << "skipped: " << error.what() << '\n';
    return 77;
  }
  static_cast<void>(xl::Ranks::world());
  late.numbers = late.device->buffer(std::vector<std::int64_t>(1 << 19));
  late.device->launch(late.kernel, 1, late.numbers);
}
