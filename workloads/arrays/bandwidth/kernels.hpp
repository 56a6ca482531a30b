#pragma once

#include <memory>

#include "workloads/arrays/bandwidth/data.hpp"
#include "workloads/framework/run.hpp"

namespace crosslane::workloads::bandwidth {

template <class T>
[[nodiscard]] std::unique_ptr<Run> start_run(const Device& device, const Data<T>& data);

[[nodiscard]] std::unique_ptr<Run> start_copy(const Device& device, std::span<std::uint64_t> to,
                                              std::span<const std::uint64_t> from);

}  // namespace crosslane::workloads::bandwidth
