#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::histogram {

Workload histogram_workload();

}  // namespace crosslane::workloads::histogram
