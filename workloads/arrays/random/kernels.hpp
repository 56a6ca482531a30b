#pragma once

#include <memory>

#include "workloads/arrays/random/data.hpp"
#include "workloads/framework/run.hpp"

namespace crosslane::workloads::random_numbers {

/// The user gets the first `count` of the numbers.
template <class T>
[[nodiscard]] std::unique_ptr<Run> start_drawing(const Device& device, const Data<T>& data,
                                                 std::int64_t count);

}  // namespace crosslane::workloads::random_numbers
