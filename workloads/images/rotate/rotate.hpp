#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::rotate {

Workload rotate_workload();

}  // namespace crosslane::workloads::rotate
