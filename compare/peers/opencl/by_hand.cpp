#include "compare/peers/opencl/versions/convolve.hpp"
#include "compare/peers/opencl/versions/dot.hpp"
#include "compare/peers/opencl/versions/elementwise.hpp"
#include "compare/peers/opencl/versions/jacobi.hpp"
#include "compare/peers/opencl/versions/nbody.hpp"

namespace crosslane::peers::opencl {

template <class T>
void bind_sources(OpenclPeer& peer, const Arrays<T>& data, const Assignment& assignment) {
  if (data.operation == Operation::dot) return bind_dot(peer, data, assignment.device);
  bind_elementwise(peer, data);
}

namespace {

std::unique_ptr<Contestant> start_by_hand(const Assignment& assignment) {
  auto peer = std::make_unique<OpenclPeer>(assignment);
  visit_any_data(assignment.data, [&](const auto& data) { bind_sources(*peer, data, assignment); });
  return peer;
}

}  // namespace
}  // namespace crosslane::peers::opencl

const crosslane::peers::Module crosslane_peer{CROSSLANE_PEER_VERSION,
                                              crosslane::peers::opencl::start_by_hand};
