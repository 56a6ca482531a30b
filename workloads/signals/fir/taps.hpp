#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::fir {

/// The finite taps that --taps or --average gives. Those beyond the first `frames` meet no sample,
/// and are left out. Throws `UsageError`.
[[nodiscard]] std::vector<double> load_taps(const Request& request, std::size_t frames,
                                            io::Warnings& warnings);

}  // namespace crosslane::workloads::fir
