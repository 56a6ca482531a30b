#pragma once

#include "workloads/workload.hpp"

namespace crosslane::workloads::nbody {

Workload nbody_workload();

}  // namespace crosslane::workloads::nbody
