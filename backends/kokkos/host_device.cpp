#include "backends/common/simd/target.hpp"
#include "backends/common/simd/threaded_program.hpp"
#include "backends/kokkos/devices.hpp"
#include "backends/kokkos/loans.hpp"

#include <algorithm>

namespace crosslane::kokkos {
namespace {

class HostSpaceDevice final : public runtime::HostDevice {
 public:
  HostSpaceDevice(backend::Target target, Space space)
      : HostDevice(std::move(target)), space_(std::move(space)), loans_(Loans::from(space_)) {}

  std::unique_ptr<backend::Memory> allocate(std::int64_t bytes) override {
    return std::make_unique<runtime::HostMemory>(loans_->allocate(bytes));
  }

  std::unique_ptr<backend::Queue> new_queue() override {
    return loans_->hold(HostDevice::new_queue());
  }

  std::unique_ptr<backend::Program> load(const ir::Function& lowered,
                                         const std::string& binary) override {
    const auto run = [space = space_, name = lowered.name](int threads, const auto& work) {
      space->run(name, threads, work);
    };
    // Even a short launch goes through Kokkos, so that its tools see them all.
    return simd::load_threaded(
        binary,
        {.threads = description().info.traits.compute_units, .run = run, .takes_all = true});
  }

  std::unique_ptr<backend::Queue> adopt_queue(void* handle) override {
    return handle == space_.get() ? new_queue() : HostDevice::adopt_queue(handle);
  }

 private:
  Space space_;
  std::shared_ptr<Loans> loans_;
};

}  // namespace

std::unique_ptr<backend::Device> open_host_device(const Space& space,
                                                  const DeviceOptions& options) {
  backend::Target target = simd::host_target();
  target.description.pools_memory = false;
  DeviceInfo& info = target.description.info;
  describe_as_kokkos(info, space->version, space->name);
  info.traits.compute_units =
      options.threads > 0 ? std::min(options.threads, space->threads) : space->threads;
  return std::make_unique<HostSpaceDevice>(std::move(target), space);
}

}  // namespace crosslane::kokkos
