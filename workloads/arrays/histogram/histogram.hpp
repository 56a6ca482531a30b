#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::histogram {

Workload histogram_workload();

}  // namespace crosslane::workloads::histogram
