#include "backends/common/cuda_hip/backend.hpp"
#include "backends/cuda/compiler.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/cuda/resources.hpp"

#include <fmt/core.h>

namespace crosslane::cuda {
namespace {

backend::Target describe_gpu(const Driver& cuda, int index) {
  const Functions& api = cuda.own;
  const int handle = cuda.handle_of(index);
  const auto ask = [&](int question) {
    int answer = 0;
    cuda.require(api.device_attribute(&answer, question, handle), "asking about the GPU");
    return answer;
  };
  std::array<char, 256> name{};
  std::size_t memory = 0;
  int version = 0;
  cuda.require(api.device_name(name.data(), name.size() - 1, handle), "asking for the GPU's name");
  cuda.require(api.device_memory(&memory, handle), "asking for the GPU's memory");
  cuda.require(api.version(&version), "asking for the driver's version");

  const Version driver_version(version / 1000, version % 1000 / 10);
  backend::Target target = make_target(toolchain_for(
      10 * ask(attribute::capability_major) + ask(attribute::capability_minor), driver_version));
  DeviceInfo& info = target.description.info;
  info.id = fmt::format("cuda:{}", index);
  info.index = index;
  info.name = name.data();
  info.driver = fmt::format("CUDA {}.{}", driver_version.first, driver_version.second);
  info.integrated = ask(attribute::integrated) != 0;
  info.memory_bytes = info.max_buffer_bytes = static_cast<std::int64_t>(memory);
  info.cache_bytes = ask(attribute::l2_cache_bytes);
  info.traits.compute_units = ask(attribute::multiprocessors);
  describe_shared_memory(info.traits, ask(attribute::most_shared_bytes));
  return target;
}

class CudaBackend final : public cuda_hip::Backend {
 public:
  [[nodiscard]] int rank() const override { return 10; }

  backend::Target target(std::string_view architecture) override {
    return make_target(architecture.empty() ? Toolchain{} : toolchain_for(architecture));
  }

 private:
  [[nodiscard]] const cuda_hip::Driver& started_driver() const override { return driver(); }

  [[nodiscard]] backend::Target target_of(int index) const override {
    return describe_gpu(driver(), index);
  }
};

}  // namespace
}  // namespace crosslane::cuda

CROSSLANE_BACKEND(crosslane::cuda::CudaBackend)
