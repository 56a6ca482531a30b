#pragma once

#include "workloads/framework/workload.hpp"

namespace crosslane::workloads::equalize {

Workload equalize_workload();

}  // namespace crosslane::workloads::equalize
