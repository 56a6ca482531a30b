#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::gemm {

Workload gemm_workload();

}  // namespace crosslane::workloads::gemm
