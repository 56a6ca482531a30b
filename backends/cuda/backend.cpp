#include "backends/cuda/api.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/device.hpp"

#include <fmt/core.h>

namespace crosslane::cuda {
namespace {

int handle_of(int index) {
  int handle = 0;
  require(driver().device(&handle, index), "finding the GPU");
  return handle;
}

backend::Target target_of(int index) {
  const Driver& api = driver();
  const int handle = handle_of(index);
  const auto ask = [&](int question) {
    int answer = 0;
    require(api.device_attribute(&answer, question, handle), "asking about the GPU");
    return answer;
  };
  backend::Target target = make_target(
      architecture_for(10 * ask(attribute::capability_major) + ask(attribute::capability_minor)));

  std::array<char, 256> name{};
  std::size_t memory = 0;
  int version = 0;
  require(api.device_name(name.data(), name.size() - 1, handle), "asking for the GPU's name");
  require(api.device_memory(&memory, handle), "asking for the GPU's memory");
  require(api.version(&version), "asking for the driver's version");

  DeviceInfo& info = target.description.info;
  info.id = fmt::format("cuda:{}", index);
  info.index = index;
  info.name = name.data();
  info.driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
  info.memory_bytes = info.max_buffer_bytes = static_cast<std::int64_t>(memory);
  info.cache_bytes = ask(attribute::l2_cache_bytes);
  info.traits.compute_units = ask(attribute::multiprocessors);
  return target;
}

class CudaBackend final : public backend::Backend {
 public:
  [[nodiscard]] int rank() const override { return 10; }

  std::vector<DeviceInfo> devices() override {
    int count = 0;
    require(driver().device_count(&count), "counting the GPUs");
    std::vector<DeviceInfo> found;
    std::string reason = "NVIDIA's driver sees no GPU";
    for (int index = 0; index < count; ++index) {
      try {
        found.push_back(target_of(index).description.info);
      } catch (const UnavailableError& error) {
        reason = error.what();  // One card that is too old does not hide the others.
      }
    }
    if (found.empty()) throw UnavailableError(reason);
    return found;
  }

  std::unique_ptr<backend::Device> open(const DeviceInfo& info,
                                        const DeviceOptions& /*options*/) override {
    return open_device(handle_of(info.index), target_of(info.index));
  }

  backend::Target target(std::string_view architecture) override {
    return make_target(architecture);
  }
};

}  // namespace
}  // namespace crosslane::cuda

CROSSLANE_BACKEND(crosslane::cuda::CudaBackend)
