#include "workloads/catalogue.hpp"

#include <crosslane/error.hpp>

namespace crosslane::workloads {

std::span<const Workload> catalogue() {
  static const std::vector<Workload> all{
      copy_workload(),     scale_workload(),     add_workload(),    triad_workload(),
      dot_workload(),      base64_workload(),    reduce_workload(), scan_workload(),
      sort_workload(),     histogram_workload(), random_workload(), nbody_workload(),
      gas_workload(),      gemm_workload(),      jacobi_workload(), gauss_seidel_workload(),
      lu_workload(),       heat_workload(),      primes_workload(), convolve_workload(),
      denoise_workload(),  gray_workload(),      edges_workload(),  rotate_workload(),
      equalize_workload(), fir_workload(),       fft_workload()};
  return all;
}

const Workload& find_workload(std::string_view name, std::span<const Workload> among) {
  std::string names;
  for (const Workload& workload : among) {
    if (workload.name == name) return workload;
    names += (names.empty() ? "" : ", ") + workload.name;
  }
  throw UsageError("there is no workload '" + std::string(name) + "'; there are " + names);
}

}  // namespace crosslane::workloads
