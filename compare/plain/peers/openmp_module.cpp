#include <crosslane/error.hpp>

#include "compare/plain/peers/call.hpp"

namespace crosslane::plain {
namespace {

template <bool FastMath>
void run_in_width(const Call& call) {
  if (call.vector_bytes >= 64) return run_loop<FastMath, 64>(call);
  if (call.vector_bytes >= 32) return run_loop<FastMath, 32>(call);
  run_loop<FastMath, 16>(call);
}

void run_on_cpu(const Call& call) {
  // The build lists the loops' instruction sets as calls of __builtin_cpu_supports.
  const bool runs_the_loops = CROSSLANE_PEER_CPU_TEST;
  if (!runs_the_loops) {
    throw UnavailableError("built for a CPU with instructions that this one lacks");
  }
  // It would run, but as a weaker peer than a user has.
  if (call.vector_bytes > CROSSLANE_PEER_VECTOR_BYTES) {
    throw UnavailableError("built for a CPU with narrower vectors than this one's");
  }
  call.fast_math ? run_in_width<true>(call) : run_in_width<false>(call);
}

}  // namespace
}  // namespace crosslane::plain

const crosslane::plain::PeerModule crosslane_plain_peer{CROSSLANE_PLAIN_VERSION,
                                                        crosslane::plain::run_on_cpu};
