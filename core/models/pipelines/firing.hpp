#pragma once

#include "core/models/pipelines/part.hpp"

namespace crosslane::detail::flow {

/// Consecutive items as a kernel sees them: in registers, or else in `memory` from `first` on.
struct Window {
  [[nodiscard]] Item load(std::int64_t place, Location where = Location::current()) const;
  [[nodiscard]] Item load(const Index& place, Location where = Location::current()) const;
  void store(const Index& place, const Item& item) const;
  /// The items from `place` on.
  [[nodiscard]] Window from(std::int64_t place) const;

  const ItemType* type = nullptr;
  builder::Memory memory;
  Index first;
  std::span<const Item> registers;
};

/// A buffer parameter that holds such items.
Window declare_view(const ItemType& type, Access access);

/// Traces one firing, replaces `state`, and returns the pushed items. Refuses a body that breaks
/// its rates. `checks_peeks` adds a check at run time to each peek that may leave the window.
std::vector<Item> trace_firing(const Filter& filter, const Window& input, Item& state,
                               bool checks_peeks);

/// Traces a body for no device, so that its mistakes show where the filter is made.
BodyFacts try_body(const Filter& filter);

}  // namespace crosslane::detail::flow
