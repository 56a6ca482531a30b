#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::gas {

Workload gas_workload();

}  // namespace crosslane::workloads::gas
