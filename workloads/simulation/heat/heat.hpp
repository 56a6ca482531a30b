#pragma once

#include "workloads/framework/spreading.hpp"

namespace crosslane::workloads::heat {

Workload heat_workload();

LoadForRank load_grid;

}  // namespace crosslane::workloads::heat
