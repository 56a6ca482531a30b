#pragma once

#include "workloads/framework/spreading.hpp"

namespace crosslane::workloads::jacobi {

Workload jacobi_workload();

LoadForRank load_rows;

}  // namespace crosslane::workloads::jacobi
