#pragma once

#include "workloads/workload.hpp"

namespace crosslane::workloads::jacobi {

Workload jacobi_workload();

}  // namespace crosslane::workloads::jacobi
