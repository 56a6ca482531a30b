#pragma once

#include "backends/common/amd/architecture.hpp"
#include "core/runtime/backend.hpp"
#include "core/support/process.hpp"

namespace crosslane::opencl {

/// Compiles OpenCL C for an AMD GPU that need not be present, as AMD's driver does: with Clang
/// and ROCm's device libraries.
class AmdClang {
 public:
  /// Throws `UnavailableError` if either is missing.
  explicit AmdClang(amd::Architecture architecture);

  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] backend::InspectedBinary compile(const std::string& source, int group_size) const;

 private:
  [[nodiscard]] support::Compilation run(const std::string& source,
                                         const amd::Architecture& architecture) const;

  amd::Architecture architecture_;
  std::string command_;
  std::string name_;
  std::string libraries_;
};

}  // namespace crosslane::opencl
