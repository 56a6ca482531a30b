#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::sort {

Workload sort_workload();

}  // namespace crosslane::workloads::sort
