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
    default: return answer(value, 1);
  }
}
}
// NOLINTEND(readability-identifier-naming)
