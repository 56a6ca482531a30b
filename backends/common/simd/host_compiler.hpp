#pragma once

#include <string>
#include <vector>

namespace crosslane::simd {

/// The C++ compiler that turns kernels into shared libraries.
struct HostCompiler {
  std::string command;
  std::string version;

  /// CROSSLANE_CXX, else the compiler that built Crosslane, else one on the PATH; or
  /// `UnavailableError`.
  static HostCompiler find();

  /// The options for a CPU, as -march names it, with vectors of this size.
  static std::vector<std::string> options(std::string_view architecture, int vector_bytes);

  /// The size of the vectors that the CPU has; `UsageError` if the compiler does not know it.
  [[nodiscard]] int vector_bytes(std::string_view architecture) const;

  /// The bytes of the shared library; or `DeviceError`.
  [[nodiscard]] std::string compile(const std::string& source,
                                    const std::vector<std::string>& flags) const;
};

}  // namespace crosslane::simd
