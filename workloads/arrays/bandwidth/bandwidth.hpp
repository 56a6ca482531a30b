#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::bandwidth {

Workload copy_workload();
Workload scale_workload();
Workload add_workload();
Workload triad_workload();
Workload dot_workload();

}  // namespace crosslane::workloads::bandwidth
