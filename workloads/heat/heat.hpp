#pragma once

#include "workloads/workload.hpp"

namespace crosslane::workloads::heat {

Workload heat_workload();

}  // namespace crosslane::workloads::heat
