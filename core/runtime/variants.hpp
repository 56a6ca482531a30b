#pragma once

// What a launch promises, which picks the variant of its kernel that is compiled and run.

#include "core/compiler/passes/pipeline.hpp"
#include "core/compiler/trace/trace.hpp"

namespace crosslane::runtime {

class VariantPicker {
 public:
  VariantPicker() = default;
  VariantPicker(const trace::TracedKernel& kernel, const DeviceInfo& device);

  /// `scalars` are bound to the slots of `kernel`, which is the constructor's.
  [[nodiscard]] passes::Variant pick(const trace::TracedKernel& kernel,
                                     std::span<const detail::RawView* const> views,
                                     std::span<const std::uint64_t> scalars) const;

 private:
  void add_tallies(passes::Variant& variant, std::span<const detail::RawView* const> views,
                   double items) const;

  /// For each buffer, the bytes of the smallest scalar that the kernel touches in it.
  std::vector<int> smallest_access_;
  /// Of an item kernel on a CPU: the buffers' bytes from which on they do not stay in the cache.
  std::int64_t streaming_bytes_ = INT64_MAX;
  /// The items that keep the device busy; 0 where their number decides nothing.
  double fill_ = 0;
  bool has_rows_ = false;
  std::vector<std::uint32_t> tallied_;
  std::int32_t tally_bytes_ = 0;
  int compute_units_ = 1;
};

}  // namespace crosslane::runtime
