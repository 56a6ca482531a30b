#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::edges {

Workload edges_workload();

}  // namespace crosslane::workloads::edges
