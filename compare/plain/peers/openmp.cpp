// Compiled once for each math mode and vector width.

#include <array>

#include "compare/plain/loops/all.hpp"
#include "compare/plain/peers/call.hpp"

namespace crosslane::plain {
namespace {

template <auto Body, class... Arguments>
void parallel_for(Items items, int threads, Arguments... arguments) {
  const int turns = outer_turns<Body>(items);
  const auto body = [=](int turn) { run_turn<Body>(turn, items, arguments...); };
#pragma omp parallel for num_threads(threads) firstprivate(body)
  for (int turn = 0; turn < turns; ++turn) body(turn);
}

template <auto Body>
void run_in_parallel(const Call& call) {
  std::apply([&](auto... arguments) { parallel_for<Body>(call.items, call.threads, arguments...); },
             *static_cast<const ArgumentsOf<Body>*>(call.arguments));
}

template <auto... Bodies>
void run_one_of(LoopList<Bodies...> /*list*/, const Call& call) {
  std::array{run_in_parallel<Bodies>...}.at(call.loop)(call);
}

}  // namespace

template <bool FastMath, int VectorBytes>
void run_loop(const Call& call) {
  run_one_of(loops::All(), call);
}

template void run_loop<CROSSLANE_FAST_MATH, CROSSLANE_VECTOR_BYTES>(const Call& call);

}  // namespace crosslane::plain
