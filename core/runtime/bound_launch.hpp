#pragma once

#include "core/runtime/recording.hpp"
#include "core/runtime/state.hpp"

namespace crosslane::runtime {

using Triple = std::array<std::int64_t, 3>;

Triple groups_covering(const Triple& extent, const Triple& covers);

/// A launch that has passed its checks. It borrows what it names.
struct BoundLaunch {
  const Specialization& kernel;
  const LoadedVariant& loaded;
  Triple extent;
  std::span<const detail::RawView* const> views;
  std::span<const backend::BufferArgument> buffers;
  /// Those that count groups are filled in when it runs.
  std::span<std::uint64_t> scalars;

  void submit(const detail::QueueState& queue) const;
  /// In several parts if the device's grid is too small.
  void give_to(backend::Queue& queue) const;
  /// With copies of its own.
  [[nodiscard]] Step as_step(const detail::QueueState& queue) const;
};

/// Within a handler: throws the `Error` again, with the kernel and the device ahead of its text.
[[noreturn]] void rethrow_for_kernel(std::string_view kernel, const DeviceInfo& device);

}  // namespace crosslane::runtime
