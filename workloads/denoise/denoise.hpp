#pragma once

#include "workloads/workload.hpp"

namespace crosslane::workloads::denoise {

Workload denoise_workload();

}  // namespace crosslane::workloads::denoise
