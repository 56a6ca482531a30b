#pragma once

#include <crosslane/algorithms/histogram.hpp>

namespace crosslane::workloads::histogram {

/// The edge nearest to a position among the bins, of which there are fewer than 1 / epsilon.
template <class T>
Value<int> nearest_edge(const Value<T>& position) {
  // The sum has no fraction, so its low bits are the number. That is cheaper than a conversion.
  const Value<T> sum = position + 1 / std::numeric_limits<T>::epsilon();
  if constexpr (sizeof(T) == 4) {
    return bit_cast<int>(sum) & 0x7FFFFF;
  } else {
    return cast<int>(bit_cast<std::int64_t>(sum));
  }
}

template <class T>
Value<int> bin_by_search(const Value<T>& value, const In<T>& edges) {
  Var<int> passed = 0;
  Var<int> left = cast<int>(edges.size());
  while_([&] { return left > 1; },
         [&] {
           const Value<int> half = left >> 1;
           passed += select(edges[passed + half] <= value, half, 0);
           left -= half;
         });
  return select(edges[0] <= value, passed, -1);
}

/// No bin includes its upper edge here. Arithmetic finds the nearest edge, and that edge decides.
template <class T>
Value<int> bin_of(Index i, In<T> values, In<T> edges, Value<T> low, Value<T> scale,
                  Fixed<bool> searches) {
  const Value<T> value = values[i];
  if (*searches) return bin_by_search(value, edges);
  const Value<T> bins = cast<T>(cast<int>(edges.size()) - 1);
  Value<T> position = (value - low) * scale;
  position = select(position < bins, position, bins);  // NaN too.
  position = select(position > 0, position, 0);
  const Value<int> edge = nearest_edge(position);
  return edge - cast<int>(value < edges[edge]);
}

}  // namespace crosslane::workloads::histogram
