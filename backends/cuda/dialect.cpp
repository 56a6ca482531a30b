#include "backends/cuda/dialect.hpp"

#include "backends/common/cuda_hip/dialect.hpp"
#include "backends/common/ptx/ptx.hpp"
#include "backends/cuda/api.hpp"

namespace crosslane::cuda {

emit::ThreadDialect dialect(Math math) {
  emit::ThreadDialect cuda = ptx::with_helpers(cuda_hip::common_dialect(), "__device__ inline");
  cuda.arithmetic_kernel_head = "extern \"C\" __global__ void __launch_bounds__({0}, 1)";
  // CUDA's own rounds the largest double up to infinity.
  cuda.expressions.operations.push_back({ir::Op::hypot, emit::types(ir::Type::f64),
                                         "fabs({0}) * 0x1p-30 > fabs({1}) ? fabs({0}) : fabs({1}) "
                                         "* 0x1p-30 > fabs({0}) ? fabs({1}) : hypot({0}, {1})"});
  cuda.shuffle = "__shfl_sync(0xffffffffu, {0}, {1})";
  cuda.ballot = "__ballot_sync(0xffffffffu, {0})";
  cuda.most_declared_shared_bytes = most_static_shared_bytes;
  cuda.launch_shared_array =
      "extern __shared__ __align__(16) unsigned char launch_shared[];"
      "  // Launch with {0} bytes of dynamic shared memory.";
  return math == Math::exact ? ptx::with_named_rounding(cuda) : cuda;
}

}  // namespace crosslane::cuda
