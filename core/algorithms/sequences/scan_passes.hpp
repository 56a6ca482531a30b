#pragma once

// The launches of a scan, and its scratch memory.

#include "core/algorithms/scratch.hpp"
#include "core/algorithms/sequences/tile_scan.hpp"
#include "core/algorithms/signature.hpp"

#include <crosslane/shared_tunables.hpp>

namespace crosslane::detail {

/// Gives `queue` the work of setting `cells` to zero.
void clear_cells(const Queue& queue, const View<std::uint64_t>& cells);

/// Whether two views are the same elements.
inline bool same_view(const RawView& a, const RawView& b) {
  return a.storage == b.storage && a.offset == b.offset && a.extents == b.extents;
}

/// Throws a `UsageError` that begins with `name` unless the two sizes are equal.
void require_same_size(const std::string& name, const char* what, std::int64_t a, std::int64_t b);

struct ScanKernels {
  builder::Kernel totals, scan;
  SharedChoice shape;
};

class ScanPasses {
 public:
  /// Declares the last parameters of a kernel, through which the terms and results are reached.
  using Bind = std::function<ScanAccess(ParameterList&)>;

  ScanPasses(Device device, const std::string& name, Monoid monoid, Location where);

  [[nodiscard]] ScanKernels kernels(const std::string& name, const Bind& bind) const;

  /// Scans the positions below `count`. The `arguments` are for what the kernels' `Bind` declares.
  void enqueue(const Queue& queue, const ScanKernels& passes, std::int64_t count,
               const RawArguments& arguments);

 private:
  void enqueue_level(std::size_t level, const ScanShape& shape, const Queue& queue,
                     const ScanKernels& passes, std::int64_t count, const RawArguments& arguments);

  Device device_;
  Monoid monoid_;
  Location where_;
  ScanKernels of_totals_;
  Scratch cells_{sizeof(std::uint64_t)};
  std::vector<Scratch> carries_;
};

/// Reads `x`, and writes the sums through each element, or before it, to `out`.
ScanAccess prefix_access(const RecordArray& out, const RecordArray& x, bool inclusive);

}  // namespace crosslane::detail
