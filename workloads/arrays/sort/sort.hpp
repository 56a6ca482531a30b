#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::sort {

Workload sort_workload();

}  // namespace crosslane::workloads::sort
