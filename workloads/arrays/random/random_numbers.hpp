#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::random_numbers {

Workload random_workload();

}  // namespace crosslane::workloads::random_numbers
