#pragma once

#include "workloads/framework/spreading.hpp"

namespace crosslane::workloads::nbody {

Workload nbody_workload();

LoadForRank load_bodies;

}  // namespace crosslane::workloads::nbody
