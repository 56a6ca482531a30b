// The functions that a mock does not define return zero, and do nothing.

#include "backends/cuda/api.hpp"
#include "backends/opencl/functions.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming): the vendors' names.
#define IDLE_CALL(symbol) \
  extern "C" [[gnu::weak]] void* symbol() { return nullptr; }
#define IDLE_ENTRY_POINT(member, symbol) IDLE_CALL(symbol)
#define IDLE_FUNCTION(member, symbol, ...) IDLE_CALL(symbol)

#ifdef MOCK_OPENCL
CROSSLANE_OPENCL_FUNCTIONS(IDLE_CALL)
#else
CROSSLANE_CUDA_ENTRY_POINTS(IDLE_ENTRY_POINT)
CROSSLANE_CUDA_FUNCTIONS(IDLE_FUNCTION)
CROSSLANE_NVRTC_FUNCTIONS(IDLE_FUNCTION)
#endif
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
