#pragma once

#include <span>
#include <string_view>

#include "workloads/framework/vocabulary.hpp"

namespace crosslane::workloads {

/// Every workload, in the order in which they are listed and compared.
[[nodiscard]] std::span<const Workload> catalogue();

/// Throws `UsageError`, naming those that exist, if there is no such workload.
[[nodiscard]] const Workload& find_workload(std::string_view name,
                                            std::span<const Workload> among = catalogue());

Workload copy_workload();
Workload scale_workload();
Workload add_workload();
Workload triad_workload();
Workload dot_workload();
Workload base64_workload();
Workload reduce_workload();
Workload scan_workload();
Workload sort_workload();
Workload histogram_workload();
Workload random_workload();
Workload nbody_workload();
Workload gas_workload();
Workload gemm_workload();
Workload jacobi_workload();
Workload gauss_seidel_workload();
Workload lu_workload();
Workload heat_workload();
Workload primes_workload();
Workload convolve_workload();
Workload denoise_workload();
Workload gray_workload();
Workload edges_workload();
Workload rotate_workload();
Workload equalize_workload();
Workload fir_workload();
Workload fft_workload();

}  // namespace crosslane::workloads
