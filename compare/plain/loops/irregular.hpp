#pragma once

#include "compare/plain/loops/loop.hpp"

namespace crosslane::plain::loops {

PLAIN_BODY void sparse_rows(int row, float* __restrict__ y, const int* __restrict__ starts,
                            const int* __restrict__ columns, const float* __restrict__ values,
                            const float* __restrict__ x) {
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

PLAIN_BODY void mesh_gather(int cell, float* __restrict__ means, const int* __restrict__ corners,
                            const float* __restrict__ nodes) {
  float sum = 0;
  for (int c = 0; c < 4; ++c) sum += nodes[corners[4 * cell + c]];
  means[cell] = 0.25F * sum;
}

PLAIN_BODY void binary_search(int i, int* __restrict__ places, const float* __restrict__ keys,
                              const float* __restrict__ table, int length) {
  const float key = keys[i];
  int low = 0, high = length;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (table[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  places[i] = low;
}

PLAIN_BODY void deposit(int i, float* __restrict__ cells, const float* __restrict__ positions,
                        const float* __restrict__ charges, int cell_count) {
  add_atomically(&cells[static_cast<int>(positions[i] * cell_count)], charges[i]);
}

PLAIN_BODY void byte_counts(int i, int* __restrict__ counts,
                            const std::uint8_t* __restrict__ bytes) {
  add_atomically(&counts[bytes[i]], 1);
}

}  // namespace crosslane::plain::loops
