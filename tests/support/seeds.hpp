#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace crosslane::testing {

/// The seeds of generated kernels: CROSSLANE_TEST_KERNELS of them, from CROSSLANE_TEST_SEED on.
inline std::vector<std::uint64_t> seeds(std::uint64_t usual_count) {
  const auto setting = [](const char* variable, std::uint64_t usual) -> std::uint64_t {
    const char* text = std::getenv(variable);
    return text != nullptr && *text != '\0' ? std::stoull(text) : usual;
  };
  std::vector<std::uint64_t> all(setting("CROSSLANE_TEST_KERNELS", usual_count));
  std::iota(all.begin(), all.end(), setting("CROSSLANE_TEST_SEED", 1));
  return all;
}

}  // namespace crosslane::testing
