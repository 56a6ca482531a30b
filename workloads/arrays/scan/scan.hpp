#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::scan {

Workload scan_workload();

}  // namespace crosslane::workloads::scan
