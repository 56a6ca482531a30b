#include "backends/vulkan/ending.hpp"
#include "backends/vulkan/glsl/spirv.hpp"
#include "backends/vulkan/shaderc_module.hpp"
#include "core/support/shared_library.hpp"

#include <crosslane/error.hpp>
#include <crosslane/library.hpp>

namespace crosslane::vulkan {
namespace {

auto* shaderc() {
  static auto* const function = [] {
    const support::SharedLibrary module(
        {module_folder() + "/vulkan/shaderc.so"},
        "install the shader compiler shaderc, the package libshaderc1");
    decltype(&crosslane_compile_glsl) found = nullptr;
    module.bind(found, "crosslane_compile_glsl");
    watch_for_ending();
    return found;
  }();
  return function;
}

}  // namespace

void require_shaderc() { shaderc(); }

std::string compile_glsl(const std::string& source) {
  end_of_driver.require_ahead("the Vulkan driver");
  std::string result;
  const bool is_compiled = shaderc()(source, result);
  watch_for_ending();
  if (!is_compiled) throw DeviceError("shaderc refused the kernel:\n" + result);
  return result;
}

}  // namespace crosslane::vulkan
