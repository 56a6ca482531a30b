// OpenMP's threads over the units of SIMD kernels.

#include "backends/simd/loaded_kernel.hpp"
#include "backends/simd/target.hpp"
#include "core/runtime/host_device.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>

namespace crosslane::openmp {
namespace {

class ThreadedProgram final : public runtime::HostProgram {
 public:
  ThreadedProgram(const ir::Function& lowered, const std::string& binary, int threads)
      : kernel_(lowered, binary), threads_(threads) {}

  void run(const backend::Dispatch& dispatch) const override {
    const simd::LoadedKernel::Work work(kernel_, dispatch);
    const bool done = threads_ == 1 || work.is_tiny() ? work.run(0, work.units()) : share(work);
    if (!done) throw OutOfMemoryError("the host has no memory for the kernel's arrays");
  }

 private:
  [[nodiscard]] bool share(const simd::LoadedKernel::Work& work) const {
    // Enough pieces to even out uneven work and busy cores, and few enough to stream through.
    constexpr std::int64_t pieces_per_thread = 16;
    const std::int64_t units = work.units();
    const std::int64_t piece = (units - 1) / (threads_ * pieces_per_thread) + 1;
    bool done = true;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) reduction(&& : done)
    for (std::int64_t first = 0; first < units; first += piece) {
      done = work.run(first, std::min(first + piece, units)) && done;
    }
    return done;
  }

  simd::LoadedKernel kernel_;
  int threads_;
};

class ThreadedDevice final : public runtime::HostDevice {
 public:
  using HostDevice::HostDevice;

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    return std::make_unique<ThreadedProgram>(lowered, binary,
                                             description().info.traits.compute_units);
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
  [[nodiscard]] std::string_view alias() const override { return "cpu"; }

  std::vector<DeviceInfo> devices() override {
    return {with_threads(simd::host_target(), 0).description.info};
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& /*info*/,
                                        const DeviceOptions& options) override {
    return std::make_unique<ThreadedDevice>(with_threads(simd::host_target(), options.threads));
  }

  backend::Target target(std::string_view architecture) override {
    return with_threads(simd::named_target(architecture), 0);
  }
};

}  // namespace
}  // namespace crosslane::openmp

CROSSLANE_BACKEND(crosslane::openmp::OpenMpBackend)
