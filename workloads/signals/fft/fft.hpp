#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads::fft {

Workload fft_workload();

}  // namespace crosslane::workloads::fft
