#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::gas {

Workload gas_workload();

}  // namespace crosslane::workloads::gas
