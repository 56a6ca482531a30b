#pragma once

#include "core/runtime/backend.hpp"

#include <crosslane/detail/kokkos_space.hpp>

namespace crosslane::kokkos {

using Space = std::shared_ptr<detail::KokkosSpace>;

/// Makes the description of the CPU or GPU on which a space runs that of the device kokkos:0.
void describe_as_kokkos(DeviceInfo& info, int version, std::string_view space_name);

/// Throws `UsageError` if Kokkos is finalized.
void require_alive(const Space& space);

/// Runs SIMD kernels through a host space's `parallel_for`.
std::unique_ptr<backend::Device> open_host_device(const Space& space, const DeviceOptions& options);

/// Runs the kernels of a GPU's own backend on the space's stream.
std::unique_ptr<backend::Device> open_gpu_device(const Space& space, const DeviceOptions& options);

}  // namespace crosslane::kokkos
