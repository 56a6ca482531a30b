// Stands in for a program with a static Kokkos, by holding the words that the backend knows one by.

#include <crosslane/device.hpp>
#include <crosslane/error.hpp>

#include <fstream>
#include <iostream>

int main() {
  std::cout << "Raised by Kokkos::initialize()\n";
  static_cast<void>(crosslane::list_devices());
  try {
    static_cast<void>(crosslane::Device::open("kokkos"));
  } catch (const crosslane::UnavailableError& error) {
    std::cout << error.what() << '\n';
  }
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    if (line.ends_with("/starter.so")) return 1;
  }
  std::cout << "Kokkos is not loaded\n";
}
