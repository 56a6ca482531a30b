#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::gauss_seidel {

Workload workload();

}  // namespace crosslane::workloads::gauss_seidel
