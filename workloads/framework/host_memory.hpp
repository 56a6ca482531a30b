#pragma once

#include <crosslane/ranks.hpp>

namespace crosslane::workloads {

/// Throws `OutOfMemoryError` unless this process may take `bytes` more. A workload asks for all its
/// arrays before it fills the first, so that a refusal is quick.
void require_host_memory(double bytes);

/// Throws `OutOfMemoryError` unless the machine can spare `bytes` for each of its ranks. Alone,
/// each would find room for its own arrays, and the kernel would kill one as they fill them.
void require_host_memory(const Ranks& ranks, double bytes);

}  // namespace crosslane::workloads
