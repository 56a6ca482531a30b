#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::fir {

Workload fir_workload();

}  // namespace crosslane::workloads::fir
