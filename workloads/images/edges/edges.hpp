#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::edges {

Workload edges_workload();

}  // namespace crosslane::workloads::edges
