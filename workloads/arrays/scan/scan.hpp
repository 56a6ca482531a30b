#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::scan {

Workload scan_workload();

}  // namespace crosslane::workloads::scan
