#pragma once

#include "compare/peers/opencl/definitions.hpp"

namespace crosslane::peers::opencl {

/// SAMPLE, CHANNELS, MASK_WIDTH, MASK_HEIGHT, one of the BORDER_ names, and the tile: COLUMNS
/// items wide and BANDS items high, with ROWS outputs for each item.
inline constexpr const char* filter_source = R"(
#define STAGED_COLUMNS (COLUMNS + (MASK_WIDTH - 1) * CHANNELS)
#define STAGED_ROWS (BANDS * ROWS + MASK_HEIGHT - 1)

int inside(int at, int size) {
  if (at >= 0 && at < size) return at;
#if defined(BORDER_ZERO)
  return -1;
#elif defined(BORDER_CLAMP)
  return clamp(at, 0, size - 1);
#elif defined(BORDER_WRAP)
  return (at % size + size) % size;
#else
  const int period = max(1, 2 * size - 2);
  const int phase = abs(at) % period;
  return min(phase, period - phase);
#endif
}

kernel void filter(global SAMPLE* restrict to, global const SAMPLE* restrict from,
                   constant float* weights, int width, int height, float white) {
  local float tile[STAGED_ROWS][STAGED_COLUMNS];
  const int samples = width * CHANNELS;
  const int left = get_group_id(0) * COLUMNS, top = get_group_id(1) * BANDS * ROWS;
  const int across = get_local_id(0), band = get_local_id(1);
  for (int column = across; column < STAGED_COLUMNS; column += COLUMNS) {
    const int x = inside((left + column) / CHANNELS - MASK_WIDTH / 2, width);
    const int sample = x * CHANNELS + (left + column) % CHANNELS;
#pragma unroll 8
    for (int row = band; row < STAGED_ROWS; row += BANDS) {
      const int y = inside(top + row - MASK_HEIGHT / 2, height);
      tile[row][column] = x < 0 || y < 0 ? 0 : from[y * samples + sample];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  float sums[ROWS];
  for (int r = 0; r < ROWS; ++r) sums[r] = 0.5f;
#if MASK_WIDTH * MASK_HEIGHT <= 121
#pragma unroll
#endif
  for (int i = 0; i < MASK_WIDTH; ++i) {
#pragma unroll
    for (int j = 0; j < MASK_HEIGHT; ++j) {
#pragma unroll
      for (int r = 0; r < ROWS; ++r) {
        sums[r] += weights[j * MASK_WIDTH + i] * tile[band * ROWS + r + j][across + i * CHANNELS];
      }
    }
  }
  const bool is_alpha = CHANNELS % 2 == 0 && (left + across) % CHANNELS == CHANNELS - 1;
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    const int y = top + band * ROWS + r;
    if (left + across < samples && y < height) {
      const int at = y * samples + left + across;
      to[at] = is_alpha ? from[at] : (SAMPLE)clamp(sums[r], 0.0f, white);
    }
  }
}
)";

template <class Sample>
void bind_sources(OpenclPeer& peer, const Filter<Sample>& filter, const Assignment& assignment) {
  constexpr std::size_t columns = 128, bands = 2, rows = 8;
  constexpr std::array borders{"BORDER_CLAMP", "BORDER_MIRROR", "BORDER_WRAP", "BORDER_ZERO"};
  const std::int64_t tile_bytes = sizeof(float) * (bands * rows + filter.mask_height - 1) *
                                  (columns + (filter.mask_width - 1) * filter.channels);
  require(tile_bytes <= assignment.device.traits.max_shared_bytes,
          "the mask is too large for the peer's tiles");
  const std::size_t bytes = narrow_count(filter.image.size()) * sizeof(Sample);
  peer.compile(define("SAMPLE", sizeof(Sample) == 1 ? "uchar" : "ushort") +
               define("CHANNELS", filter.channels) + define("MASK_WIDTH", filter.mask_width) +
               define("MASK_HEIGHT", filter.mask_height) +
               define(borders.at(static_cast<std::size_t>(filter.border)), 1) +
               define("COLUMNS", columns) + define("BANDS", bands) + define("ROWS", rows) +
               filter_source);
  const Grid grid{
      {static_cast<std::size_t>(filter.width * filter.channels), (filter.height + rows - 1) / rows},
      {columns, bands}};
  void* weights = peer.input(filter.weights);
  std::vector<std::function<void()>> launches;
  for_each_pass(filter.passes, peer.input(filter.image),
                filter.passes > 1 ? peer.scratch(bytes) : nullptr, peer.output(filter.filtered),
                [&](void* from, void* to) {
                  launches.push_back(peer.launcher(
                      "filter", grid, to, from, weights, static_cast<int>(filter.width),
                      static_cast<int>(filter.height), static_cast<float>(filter.max_value)));
                });
  peer.step = in_sequence(launches);
  peer.admit(float_weights);
}

}  // namespace crosslane::peers::opencl
