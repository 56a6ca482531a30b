#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::reduce {

Workload reduce_workload();

}  // namespace crosslane::workloads::reduce
