#pragma once

#include "workloads/framework/problem.hpp"

namespace crosslane::workloads {

inline std::unique_ptr<Problem> load(const Workload& workload, const Request& request,
                                     io::Warnings& warnings) {
  return std::make_unique<Problem>(workload, request, warnings);
}

/// For a test to spoil.
inline std::span<std::byte> step_output(const Problem& problem) {
  return std::as_writable_bytes(problem.result().span());
}

}  // namespace crosslane::workloads
