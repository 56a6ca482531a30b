#pragma once

#include <memory>

#include "workloads/framework/run.hpp"
#include "workloads/images/equalize/data.hpp"

namespace crosslane::workloads::equalize {

template <class T>
[[nodiscard]] std::unique_ptr<Run> start_equalizing(const Device& device, const Data<T>& data);

}  // namespace crosslane::workloads::equalize
