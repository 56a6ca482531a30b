#pragma once

#include "workloads/framework/spreading.hpp"

namespace crosslane::workloads::primes {

Workload primes_workload();

LoadForRank load_interval;

}  // namespace crosslane::workloads::primes
