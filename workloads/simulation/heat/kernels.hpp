#pragma once

#include <crosslane/crosslane.hpp>

namespace crosslane::workloads::heat {

/// One step for some of a grid's layers, which are its rows or, in three dimensions, its planes. It
/// is launched over whole rows of `pitch` cells. `cells` has one more layer on each side than
/// `next`, so every cell has neighbours in memory, and even those on an edge need no branch.
template <class T>
void diffuse(Out<T> next, In<T> cells, Value<T> rate, Index width, Index pitch, Index first_layer,
             Index layers, Fixed<int> dimensions) {
  const auto within = [](const Index& place, const Index& size) {
    return (place > 0) & (place < size - 1);
  };
  const bool is_solid = *dimensions == 3;
  const Index layer = is_solid ? pitch * extent(1) : pitch;
  const Index place = item(0) + item(1) * pitch + (is_solid ? item(2) * layer : Index(0));
  const Index i = place + layer;
  Value<T> around = cells[i - 1] + cells[i + 1];
  for (const int side : {-1, 1}) {
    around = around + cells[i + side * pitch];
    if (is_solid) around = around + cells[i + side * layer];
  }
  Value<bool> is_inner =
      within(item(0), width) & within(first_layer + item(*dimensions - 1), layers);
  if (is_solid) is_inner = is_inner & within(item(1), extent(1));
  const Value<T> own = cells[i];
  next[place] = select(is_inner, own + rate * (around - own * (2 * *dimensions)), own);
}

}  // namespace crosslane::workloads::heat
