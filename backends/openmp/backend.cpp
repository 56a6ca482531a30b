// OpenMP's threads over the units of SIMD kernels.

#include "backends/simd/loaded_kernel.hpp"
#include "backends/simd/target.hpp"
#include "core/runtime/host_device.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace crosslane::openmp {
namespace {

/// Less work than this is done before a team of threads has woken.
constexpr double quick_seconds = 10e-6;

class ThreadedProgram final : public runtime::HostProgram {
 public:
  ThreadedProgram(const std::string& binary, int threads) : kernel_(binary), threads_(threads) {}

  void run(const backend::Dispatch& dispatch) const override {
    const Work work(kernel_, dispatch);
    if (threads_ == 1 || work.units() == 1) return require_memory(work.run(0, work.units()));
    const std::int64_t done = was_quick_ ? start_alone(work) : 0;
    if (done < work.units()) share(work, done);
  }

 private:
  using Work = simd::LoadedKernel::Work;

  static void require_memory(bool had_memory) {
    if (!had_memory) throw OutOfMemoryError("the host has no memory for the kernel's arrays");
  }

  /// Works until the launch turns out not to be quick. Returns the number of units done.
  static std::int64_t start_alone(const Work& work) {
    const double deadline = omp_get_wtime() + quick_seconds;
    std::int64_t done = 0;
    while (done < work.units() && omp_get_wtime() < deadline) {
      const std::int64_t next = std::min(4 * done + 1, work.units());
      require_memory(work.run(std::exchange(done, next), next));
    }
    return done;
  }

  void share(const Work& work, std::int64_t begin) const {
    // Enough pieces to even out uneven work and busy cores, and few enough to stream through.
    constexpr std::int64_t pieces_per_thread = 16;
    const std::int64_t end = work.units();
    const std::int64_t piece = (end - begin - 1) / (threads_ * pieces_per_thread) + 1;
    bool had_memory = true;
    double busy = begin > 0 ? quick_seconds : 0;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) reduction(&& : had_memory) \
    reduction(+ : busy)
    for (std::int64_t first = begin; first < end; first += piece) {
      const double start = omp_get_wtime();
      had_memory = work.run(first, std::min(first + piece, end)) && had_memory;
      busy += omp_get_wtime() - start;
    }
    was_quick_ = busy < quick_seconds;
    require_memory(had_memory);
  }

  simd::LoadedKernel kernel_;
  int threads_;
  /// Of the last launch, which the next one is likely to resemble.
  mutable std::atomic<bool> was_quick_{false};
};

class ThreadedDevice final : public runtime::HostDevice {
 public:
  using HostDevice::HostDevice;

  std::unique_ptr<backend::Program> load(const ir::Function& /*lowered*/,
                                         const std::string& binary) override {
    return std::make_unique<ThreadedProgram>(binary, description().info.traits.compute_units);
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
