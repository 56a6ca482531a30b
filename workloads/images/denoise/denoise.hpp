#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::denoise {

Workload denoise_workload();

}  // namespace crosslane::workloads::denoise
