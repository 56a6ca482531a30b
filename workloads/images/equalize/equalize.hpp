#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::equalize {

Workload equalize_workload();

}  // namespace crosslane::workloads::equalize
