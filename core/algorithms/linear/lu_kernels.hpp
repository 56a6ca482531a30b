#pragma once

// The steps of an LU factorisation, but for its matrix products.

#include <crosslane/group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

namespace crosslane::linear {

/// The columns that one group factors.
inline constexpr int lu_panel = 32;

/// A group for each row: its *weight*, the power of two that brings its largest entry near 1.
template <class T>
void weigh_rows(Out<T> weights, In<T, 2> a) {
  using Limits = std::numeric_limits<T>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  const Group group(crosslane::streaming_group_size<T>(256));
  const auto row = a.row(group.index());
  Var<T> own = Limits::min();
  for (const Index first : range(0, a.width(), group.size())) {
    const Value<T> magnitude = abs(row.load_or(first + group.item(), 0));
    own = max(own, magnitude);
  }
  const Value<T> largest = group.reduce(own, [](auto x, auto y) { return max(x, y); });
  constexpr int fraction = Limits::digits - 1;
  const Value<Bits> exponent = bit_cast<Bits>(min(largest, 1 / Limits::min())) >> fraction;
  if_(group.item() == 0, [&] {
    weights[group.index()] = bit_cast<T>((2 * (Limits::max_exponent - 1) - exponent) << fraction);
  });
}

/// An item for each column, and for the row of that number. It finds the column's largest weighted
/// entry, and scales up the rows that are so small that multipliers could leave the range of T.
template <class T>
void begin_lu(Out<T> column_sizes, Out<int> rows, Out<T> scales, Out<T> weights,
              In<T> first_weights, InOut<T, 2> a) {
  using Limits = std::numeric_limits<T>;
  Var<T> least_weight = 1;
  for (const Index row : range(a.height()).unroll(16)) {
    const Value<T> weight = first_weights[row];
    least_weight = min(least_weight, weight);
  }
  const Value<T> most_weight = max(least_weight * std::ldexp(T{1}, Limits::max_exponent / 2), 1);
  const auto scale_for = [&](const Value<T>& weight) {
    return select(weight > most_weight, weight, 1);
  };
  Var<T> largest = Limits::min() / Limits::epsilon();
  for (const Index row : range(a.height()).unroll(16)) {
    const Value<T> weight = first_weights[row];
    const Value<T> entry = a(item(), row);
    largest = max(largest, abs(entry) * weight);
    a(item(), row) = entry * scale_for(weight);
  }
  const Value<T> weight = first_weights[item()];
  column_sizes[item()] = largest;
  rows[item()] = cast<int>(item());
  scales[item()] = scale_for(weight);
  weights[item()] = select(weight > most_weight, 1, weight);
}

template <class T>
void copy_transposed(Out<T, 2> to, In<T, 2> from) {
  const Index x = item(0);
  const Index y = item(1);
  to(x, y) = from(y, x);
}

template <class T>
void swap_elements(const Element<T>& a, const Element<T>& b) {
  const Value<T> first = a;
  const Value<T> second = b;
  Element<T>{a} = second;
  Element<T>{b} = first;
}

/// Crout's method, by one group, on a panel that lies transposed so that items share out its rows.
/// All indices count from the panel's top left corner. A column's size becomes its pivot's share of
/// it.
template <class T>
void factor_panel(InOut<T, 2> panel, Out<int> pivots, InOut<int> rows, InOut<T> weights,
                  InOut<T> column_sizes) {
  const Group group(crosslane::streaming_group_size<T>(1024));
  const Value<int> height = cast<int>(panel.width());
  const Value<int> width = cast<int>(min(panel.height(), lu_panel));
  const Shared<T> upper(lu_panel * lu_panel);
  const auto share_out = [&](const Value<int>& begin, const Value<int>& end, const auto& body) {
    for (const Value<int> first : range(begin, end, group.size())) {
      const Value<int> own = first + group.item();
      if_(own < end, [&] { body(own); });
    }
  };
  const auto remainder = [&](const Value<int>& row, const Value<int>& column,
                             const Value<int>& terms) {
    Var<T> sum = panel(row, column);
    for (const Value<int> k : range(terms).unroll(8)) {
      const Value<T> lower = panel(row, k);
      sum -= lower * upper[column * lu_panel + k];
    }
    return Value<T>(sum);
  };

  for (const Value<int> j : range(width)) {
    Var<T> best = -1;
    Var<int> best_row = j;
    share_out(j, height, [&](const Value<int>& row) {
      const Value<T> weight = weights[row];
      const Value<T> entry = remainder(row, j, j);
      panel(row, j) = entry;
      // Even where the product underflows, an entry must beat a zero.
      const Value<T> size = abs(entry) * weight;
      const Value<T> claim = select(abs(entry) > 0, max(size, std::numeric_limits<T>::min()), size);
      if_(claim > Value<T>(best), [&] {
        best = claim;
        best_row = row;
      });
    });
    // Of equal candidates the first wins, however the rows were shared out.
    const Value<T> largest = group.reduce(best, [](auto a, auto b) { return max(a, b); });
    const Value<bool> wins = best == largest;
    const Value<int> pivot_row =
        group.reduce(select(wins, best_row, height), [](auto a, auto b) { return min(a, b); });
    share_out(0, width, [&](const Value<int>& column) {
      const auto line = panel.row(column);
      const auto own = line[j];
      swap_elements(own, line[pivot_row]);
    });
    if_(group.item() == 0, [&] {
      const auto own = rows[j];
      swap_elements(own, rows[pivot_row]);
      const auto own_weight = weights[j];
      swap_elements(own_weight, weights[pivot_row]);
      pivots[j] = pivot_row;
      const Value<T> share = largest / column_sizes[j];
      column_sizes[j] = select(largest > 0, max(share, std::numeric_limits<T>::min()), share);
    });
    group.barrier();

    const Value<T> pivot = panel(j, j);
    share_out(j + 1, width, [&](const Value<int>& column) {
      const Value<T> entry = remainder(j, column, j);
      panel(j, column) = entry;
      upper[column * lu_panel + j] = entry;
    });
    share_out(j + 1, select(pivot != 0, height, 0),
              [&](const Value<int>& row) { panel(row, j) /= pivot; });
    group.barrier();
  }
}

/// An item for each column: repeats a panel's exchanges of rows.
template <class T>
void exchange_rows(InOut<T, 2> a, In<int> pivots) {
  for (const Index row : range(pivots.size())) {
    const Index other = pivots[row];
    if_(other != row, [&] {
      const auto own = a(item(), row);
      swap_elements(own, a(item(), other));
    });
  }
}

/// An item for each column of `b`, which has a panel's height: b = inverse(lower) * b, for a unit
/// lower triangle.
template <class T>
void substitute_columns(InOut<T, 2> b, In<T, 2> lower) {
  const Group group(crosslane::streaming_group_size<T>(64));
  if_(item() < b.width(), [&] {
    std::vector<Value<T>> column;
    column.reserve(lu_panel);
    for (int i = 0; i < lu_panel; ++i) column.emplace_back(b(item(), i));
    for (int i = 1; i < lu_panel; ++i) {
      for (int k = 0; k < i; ++k) column[i] = column[i] - lower(k, i) * column[k];
      b(item(), i) = column[i];
    }
  });
}

template <class T>
void gather_rows(Out<T> x, In<T> b, In<int> rows, In<T> scales) {
  const Value<int> row = rows[item()];
  const Value<T> component = b[row];
  x[item()] = component * scales[row];
}

}  // namespace crosslane::linear
