#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::lu {

Workload lu_workload();

}  // namespace crosslane::workloads::lu
