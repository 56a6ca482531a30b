// OpenMP's threads over the units of SIMD kernels.

#include "backends/common/simd/target.hpp"
#include "backends/common/simd/threaded_program.hpp"
#include "backends/openmp/team.hpp"

#include <fmt/core.h>
#include <omp.h>

namespace crosslane::openmp {
namespace {

class ThreadedDevice final : public runtime::HostDevice {
 public:
  using HostDevice::HostDevice;

  std::unique_ptr<backend::Program> load(const ir::Function& /*lowered*/,
                                         const std::string& binary) override {
    return simd::load_threaded(binary, {description().info.traits.compute_units, run_team});
  }

  void warm_up() override {
    run_team(description().info.traits.compute_units, [] {});
  }
};

backend::Target with_threads(backend::Target target, int threads) {
  DeviceInfo& info = target.description.info;
  info.id = "openmp:0";
  info.backend = "openmp";
  info.driver = fmt::format("OpenMP {}", _OPENMP);
  info.traits.compute_units = threads > 0 ? threads : omp_get_max_threads();
  return target;
}

class OpenMpBackend final : public backend::Backend {
 public:
  [[nodiscard]] int rank() const override { return 20; }
  [[nodiscard]] bool has_driver() const override { return false; }
  [[nodiscard]] std::string_view alias() const override { return "cpu"; }

  std::vector<DeviceInfo> devices() override {
    return {with_threads(simd::host_target(), 0).description.info};
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& /*info*/,
                                        const DeviceOptions& options) override {
    require_threads(options.threads);
    return std::make_unique<ThreadedDevice>(with_threads(simd::host_target(), options.threads));
  }

  backend::Target target(std::string_view architecture) override {
    return with_threads(simd::named_target(architecture), 0);
  }
};

}  // namespace
}  // namespace crosslane::openmp

CROSSLANE_BACKEND(crosslane::openmp::OpenMpBackend)
