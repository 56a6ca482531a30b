#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::rotate {

Workload rotate_workload();

}  // namespace crosslane::workloads::rotate
