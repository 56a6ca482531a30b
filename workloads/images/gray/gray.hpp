#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::gray {

Workload gray_workload();

}  // namespace crosslane::workloads::gray
