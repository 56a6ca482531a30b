#include "backends/cuda/dialect.hpp"

#include "backends/common/cuda_hip/dialect.hpp"
#include "backends/common/ptx/ptx.hpp"

namespace crosslane::cuda {

emit::ThreadDialect dialect(Math math) {
  emit::ThreadDialect cuda = ptx::with_helpers(cuda_hip::common_dialect(), "__device__ inline");
  cuda.arithmetic_kernel_head = "extern \"C\" __global__ void __launch_bounds__({0}, 1)";
  cuda.shuffle = "__shfl_sync(0xffffffffu, {0}, {1})";
  cuda.ballot = "__ballot_sync(0xffffffffu, {0})";
  return math == Math::exact ? ptx::with_named_rounding(cuda) : cuda;
}

}  // namespace crosslane::cuda
