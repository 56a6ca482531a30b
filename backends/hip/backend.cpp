#include "backends/common/cuda_hip/backend.hpp"

#include "backends/hip/compiler.hpp"
#include "backends/hip/driver.hpp"

#include <fmt/core.h>

namespace crosslane::hip {
namespace {

amd::Architecture architecture_of(const Properties& card) {
  try {
    amd::Architecture architecture = amd::Architecture::named(card.architecture);
    architecture.wave_width = card.wave_width;
    architecture.shared_bytes = static_cast<int>(card.shared_bytes);
    return architecture;
  } catch (const UsageError& error) {
    throw UnavailableError(fmt::format("HIP's GPU {} is unknown: {}", card.name, error.what()));
  }
}

class HipBackend final : public cuda_hip::Backend {
 public:
  [[nodiscard]] int rank() const override { return 20; }

  backend::Target target(std::string_view architecture) override {
    if (architecture.empty()) return make_target(amd::Architecture::well_known(), {});
    const auto named = amd::Architecture::named(architecture);
    return make_target(named, find_hiprtc(""));
  }

 private:
  [[nodiscard]] const cuda_hip::Driver& started_driver() const override { return driver(); }

  [[nodiscard]] backend::Target target_of(int index) const override {
    const Properties card = driver().properties_of(index);
    // The runtime may not load what the compiler of another installation makes.
    static const auto& hiprtc = detail::lasting(find_hiprtc(driver().folder()));
    backend::Target target = make_target(architecture_of(card), hiprtc);
    DeviceInfo& info = target.description.info;
    info.id = fmt::format("hip:{}", index);
    info.index = index;
    if (!card.name.empty()) info.name = card.name;
    info.integrated = amd::is_integrated(card.architecture);
    info.driver = driver().version();
    info.memory_bytes = info.max_buffer_bytes = card.memory_bytes;
    info.cache_bytes = card.cache_bytes;
    info.traits.compute_units = card.compute_units;
    return target;
  }
};

}  // namespace
}  // namespace crosslane::hip

CROSSLANE_BACKEND(crosslane::hip::HipBackend)
