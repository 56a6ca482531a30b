#pragma once

#include <memory>

#include "workloads/bandwidth/data.hpp"
#include "workloads/run.hpp"

namespace crosslane::workloads::bandwidth {

template <class T>
[[nodiscard]] std::unique_ptr<Run> start_run(const Device& device, const Data<T>& data);

}  // namespace crosslane::workloads::bandwidth
