#include "tests/backends/drivers/mock_cuda.hpp"

#include "backends/cuda/api.hpp"

mock_cuda::State& mock_cuda::state() {
  static State state;
  return state;
}

namespace {

int answer(int* place, int value) {
  *place = value;
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the vendor's names.
extern "C" {

int cuDeviceGetCount(int* count) { return answer(count, 1); }

int cuDriverGetVersion(int* version) { return answer(version, mock_cuda::state().version); }

int cuDeviceGetAttribute(int* value, int question, int /*device*/) {
  namespace attribute = crosslane::cuda::attribute;
  const mock_cuda::State& gpu = mock_cuda::state();
  switch (question) {
    case attribute::capability_major: return answer(value, gpu.capability / 10);
    case attribute::capability_minor: return answer(value, gpu.capability % 10);
    case attribute::integrated: return answer(value, gpu.is_integrated ? 1 : 0);
    case attribute::most_shared_bytes: return answer(value, gpu.most_shared_bytes);
    default: return answer(value, 1);
  }
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  *bytes = std::size_t{1} << 30;
  return 0;
}

int cuFuncSetAttribute(void* /*function*/, int attribute, int value) {
  if (attribute != crosslane::cuda::function_attribute::most_dynamic_shared_bytes) return 1;
  return answer(&mock_cuda::state().allowed_bytes, value);
}

int cuLaunchKernel(void* /*function*/, unsigned /*groups_x*/, unsigned /*groups_y*/,
                   unsigned /*groups_z*/, unsigned /*size_x*/, unsigned /*size_y*/,
                   unsigned /*size_z*/, unsigned shared_bytes) {
  mock_cuda::state().launched_bytes = shared_bytes;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
