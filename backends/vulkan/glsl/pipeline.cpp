#include "backends/vulkan/glsl/passes.hpp"
#include "core/compiler/passes/passes.hpp"

namespace crosslane::vulkan {

passes::Pipeline for_glsl(Driver driver, const Fmas& fmas, Math math) {
  using passes::with;
  const bool is_llvmpipe = driver == Driver::llvmpipe;
  return {
      {"unroll_loops", unroll_loops, !is_llvmpipe},
      {"fuse_products", with(fuse_products, fmas, math), math != Math::exact},
      {"legalize_arithmetic", with(legalize_arithmetic, driver, fmas, math)},
      {"legalize_arrays", legalize_arrays},
      {"watch_loops", watch_loops, is_llvmpipe},
      {"limit_nesting", passes::checking(limit_nesting), is_llvmpipe},
      {"spare_loops", spare_loops, driver != Driver::nvidia},
      {"remove_dead_code", passes::remove_dead_code},
  };
}

}  // namespace crosslane::vulkan
