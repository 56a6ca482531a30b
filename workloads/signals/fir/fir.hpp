#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::fir {

Workload fir_workload();

}  // namespace crosslane::workloads::fir
