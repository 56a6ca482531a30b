#pragma once

// What tuned values depend on.

#include "core/compiler/trace/trace.hpp"
#include "core/runtime/backend.hpp"

namespace crosslane::runtime {

/// Covers the hardware, its threads, the driver, the compiler and Crosslane's version, but not the
/// device's number.
[[nodiscard]] std::uint64_t fingerprint_of(const backend::Description& device);

/// Whether this version of Crosslane has made that fingerprint of a device.
[[nodiscard]] bool is_of_this_version(std::uint64_t device);

/// Covers the code and the tunables, but not where in its file the code stands. `users` are the
/// fingerprints of the kernels that take shared tunables.
[[nodiscard]] std::uint64_t fingerprint_of(const trace::TracedKernel& kernel, Math math,
                                           std::span<const std::uint64_t> users);

/// Class k holds the sizes from 1.4 * 4^(k - 1) up to 1.4 * 4^k, so that no power of two and no
/// small multiple of one lies at an edge.
[[nodiscard]] int size_class_of(double size);

}  // namespace crosslane::runtime
