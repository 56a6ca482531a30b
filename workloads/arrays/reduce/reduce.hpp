#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::reduce {

Workload reduce_workload();

}  // namespace crosslane::workloads::reduce
