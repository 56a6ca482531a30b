#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::gauss_seidel {

Workload workload();

}  // namespace crosslane::workloads::gauss_seidel
