#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::denoise {

Workload denoise_workload();

}  // namespace crosslane::workloads::denoise
