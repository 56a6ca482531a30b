#include "compare/peers/cuda/check.hpp"
#include "compare/plain/peers/call.hpp"

namespace crosslane::plain {
namespace {

void run_on_gpu(const Call& call) {
  call.fast_math ? run_loop<true>(call) : run_loop<false>(call);
  peers::cuda::check(cudaGetLastError(), "launching");
}

}  // namespace
}  // namespace crosslane::plain

const crosslane::plain::PeerModule crosslane_plain_peer{CROSSLANE_PLAIN_VERSION,
                                                        crosslane::plain::run_on_gpu};
