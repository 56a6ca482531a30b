#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::gray {

Workload gray_workload();

}  // namespace crosslane::workloads::gray
