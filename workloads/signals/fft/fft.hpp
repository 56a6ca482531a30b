#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::fft {

Workload fft_workload();

}  // namespace crosslane::workloads::fft
