#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::lu {

Workload lu_workload();

}  // namespace crosslane::workloads::lu
