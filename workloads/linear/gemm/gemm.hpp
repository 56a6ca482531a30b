#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::gemm {

Workload gemm_workload();

}  // namespace crosslane::workloads::gemm
