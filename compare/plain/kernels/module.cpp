#include "compare/plain/kernels/module.hpp"

#include "compare/plain/kernels/declare.hpp"

namespace crosslane::plain {
namespace {

std::vector<Workload> all_workloads() {
  std::vector<Workload> all;
  for (const auto family : {stencil_workloads, matrix_workloads, irregular_workloads,
                            particle_workloads, arithmetic_workloads}) {
    std::ranges::move(family(), std::back_inserter(all));
  }
  for (Workload& workload : all) workload.peers = plain_peers();
  return all;
}

}  // namespace
}  // namespace crosslane::plain

const crosslane::plain::KernelModule crosslane_plain_kernels{CROSSLANE_PLAIN_VERSION,
                                                             crosslane::plain::all_workloads};
