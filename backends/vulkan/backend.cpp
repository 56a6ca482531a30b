#include "backends/vulkan/driver.hpp"
#include "backends/vulkan/glsl/compiler.hpp"
#include "backends/vulkan/glsl/spirv.hpp"

#include <fmt/core.h>

namespace crosslane::vulkan {
namespace {

class VulkanBackend final : public backend::Backend {
 public:
  /// After the compute drivers, and on a CPU after `openmp` and `opencl`.
  [[nodiscard]] int rank() const override { return 40; }
  [[nodiscard]] std::string_view alias() const override { return "glsl"; }

  std::vector<DeviceInfo> devices() override { return usable_devices(); }

  std::unique_ptr<backend::Device> open(const DeviceInfo& info,
                                        const DeviceOptions& /*options*/) override {
    return open_device(info.index);
  }

  backend::Target target(std::string_view architecture) override {
    if (!architecture.empty()) {
      if (architecture != target_environment) {
        throw UsageError(fmt::format("shaders compile to SPIR-V for {}, not for \"{}\"",
                                     target_environment, architecture));
      }
      require_shaderc();
    }
    // Subgroups are emulated, since their width differs from one make to the next.
    const Traits traits{.subgroup_width = 32,
                        .compute_units = 128,
                        .max_shared_bytes = 32768,
                        .packs_registers = true};
    backend::Target target =
        make_target({.id = "vulkan", .kind = DeviceKind::gpu, .traits = traits}, {});
    target.description.max_groups[0] = INT32_MAX;
    return target;
  }
};

}  // namespace
}  // namespace crosslane::vulkan

CROSSLANE_BACKEND(crosslane::vulkan::VulkanBackend)
