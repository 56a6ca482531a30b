#pragma once

// A buffer does not know the types in its elements. The kernels that write it do.

#include "core/compiler/ir/function.hpp"
#include "core/runtime/observe/protocol.hpp"

namespace crosslane::observation {

/// The numbers that kernels have stored in each element. Padding is not among them.
struct Layout {
  struct Field {
    std::int64_t offset = 0;
    ir::Type type{};
  };

  std::int64_t element_bytes = 0;
  std::vector<Field> fields;

  /// Takes those fields of `older` that none of its own has overwritten.
  void inherit(const Layout& older);
};

/// For each of a kernel's first `buffers` memories; without fields if it stores nothing there.
std::vector<Layout> layouts_stored_by(const ir::Function& kernel, std::size_t buffers);

/// `data` starts `phase` bytes after the start of some element. Together the series have about
/// `most_sums` sums at most.
std::vector<Series> series_of(std::span<const std::byte> data, Layout layout, std::int64_t phase,
                              std::int64_t most_sums);

}  // namespace crosslane::observation
