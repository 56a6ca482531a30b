#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::random_numbers {

Workload random_workload();

}  // namespace crosslane::workloads::random_numbers
