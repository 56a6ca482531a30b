#include "compare/measure/machine.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>

#include "host_build.hpp"

namespace crosslane::tool {
namespace {

std::string cpu_model(const char* fallback) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return fallback;
}

}  // namespace

SerialBuild& serial_build() {
#ifdef __OPTIMIZE__
  constexpr bool is_optimised = true;
#else
  constexpr bool is_optimised = false;
#endif
  static SerialBuild build{host_compiler, host_compiler_options, is_optimised};
  return build;
}

Machine describe_machine(DeviceList devices) {
  utsname system{};
  uname(&system);
  return {.host = system.nodename,
          .cpu = cpu_model(system.machine),
          .cores = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)),
          .memory_bytes = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE),
          .system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
          .compiler = serial_build().compiler,
          .compiler_options = serial_build().options,
          .devices = std::move(devices)};
}

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&now))};
}

}  // namespace crosslane::tool
