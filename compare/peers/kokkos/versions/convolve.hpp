#pragma once

// A team stages a tile of samples in scratch memory, as floats and with their border. Its threads
// work on patches: a short column on a GPU, and a few vectors of a row on a CPU.

#include "compare/peers/kokkos/views.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): Views are handles, which lambdas copy anyway.
namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH {

struct FilterShape {
  int width, height, channels;
  int mask_width, mask_height;
  Border border;
  float white;
};

inline constexpr int patch_columns = on_gpu ? 1 : 64, patch_rows = on_gpu ? 8 : 1;
inline constexpr int tile_columns = on_gpu ? 128 : 512, tile_rows = on_gpu ? 32 : 24;
inline constexpr int tile_level = on_gpu ? 0 : 1;
using Patch = float[patch_rows][patch_columns];

/// Wide enough for four channels, so that it is a constant where the mask's size is.
KOKKOS_INLINE_FUNCTION int tile_pitch(int mask_width) {
  return parts_of(tile_columns + 4 * (mask_width - 1), patch_columns) * patch_columns;
}

/// The position that stands in for `at`, or -1 for a zero.
KOKKOS_INLINE_FUNCTION int stand_in(int at, int size, Border border) {
  if (at >= 0 && at < size) return at;
  if (border == Border::wrap) return (at % size + size) % size;
  if (border != Border::mirror) return border == Border::zero ? -1 : (at < 0 ? 0 : size - 1);
  const int phase = size == 1 ? 0 : (at < 0 ? -at : at) % (2 * size - 2);
  return phase < size ? phase : 2 * size - 2 - phase;
}

/// Loads the patch whose first sample is number `left` of row `top`.
template <class Sample>
KOKKOS_INLINE_FUNCTION void load_patch(Patch& patch, const Sample* from, const FilterShape& shape,
                                       int left, int top) {
  const int samples = shape.width * shape.channels;
  if (left >= 0 && left + patch_columns <= samples && top >= 0 &&
      top + patch_rows <= shape.height) {
    for (int r = 0; r < patch_rows; ++r) {
      const Sample* row = from + (top + r) * samples + left;
      for (int c = 0; c < patch_columns; ++c) patch[r][c] = row[c];
    }
    return;
  }
  int ys[patch_rows];
  for (int r = 0; r < patch_rows; ++r) ys[r] = stand_in(top + r, shape.height, shape.border);
  for (int c = 0; c < patch_columns; ++c) {
    int sample = left + c;
    if (sample < 0 || sample >= samples) {
      const int channel = (sample % shape.channels + shape.channels) % shape.channels;
      const int x = stand_in((sample - channel) / shape.channels, shape.width, shape.border);
      sample = x < 0 ? -1 : x * shape.channels + channel;
    }
    for (int r = 0; r < patch_rows; ++r) {
      patch[r][c] = sample < 0 || ys[r] < 0 ? 0 : from[ys[r] * samples + sample];
    }
  }
}

template <class Sample>
KOKKOS_INLINE_FUNCTION void store_patch(Sample* to, const Sample* from, const FilterShape& shape,
                                        int left, int top, const Patch& sums) {
  const int samples = shape.width * shape.channels, last = shape.channels - 1;
  const int columns = on_gpu || samples - left > patch_columns ? patch_columns : samples - left;
  const float white = shape.white;
  const int rows = shape.height - top, first = top * samples + left;
  for (int r = 0; r < patch_rows; ++r) {
    Sample* row = to + first + std::int64_t{r} * samples;
#pragma omp simd
    for (int c = 0; c < columns; ++c) {
      const float level = sums[r][c] < white ? sums[r][c] : white;
      if (r == 0 || r < rows) row[c] = static_cast<int>(level > 0 ? level : 0);
    }
  }
  for (int c = ~left & last; last % 2 == 1 && c < columns; c += last + 1) {
    for (int r = 0; r < patch_rows && r < rows; ++r) {
      to[first + r * samples + c] = from[first + r * samples + c];
    }
  }
}

/// `Size` is that of a square mask, or 0 for any mask.
template <int Size, class Sample, class Weights>
void filter_tiles(const Space& space, Array<Sample> to, Array<const Sample> from, Weights weights,
                  FilterShape shape) {
  const int samples = shape.width * shape.channels, across = parts_of(samples, tile_columns);
  Teams teams(space, across * parts_of(shape.height, tile_rows), team_size);
  const int tile_size = tile_pitch(shape.mask_width) * (tile_rows + shape.mask_height - 1);
  teams.set_scratch_size(tile_level, Kokkos::PerTeam(Scratch<float*>::shmem_size(tile_size)));
  const auto filter = KOKKOS_LAMBDA(const Team& team) {
    const int mask_width = Size > 0 ? Size : shape.mask_width;
    const int mask_height = Size > 0 ? Size : shape.mask_height;
    const int pitch = tile_pitch(mask_width), rows = tile_rows + mask_height - 1;
    const Scratch<float*> tile(team.team_scratch(int{tile_level}), tile_size);
    const int left = team.league_rank() % across * tile_columns;
    const int top = team.league_rank() / across * tile_rows;
    const auto for_patches = [&](int columns, int height, auto visit) {
      const int each = parts_of(columns, patch_columns), all = each * parts_of(height, patch_rows);
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, all),
                           [&](int k) { visit(k % each * patch_columns, k / each * patch_rows); });
    };
    for_patches(pitch, rows, [&](int x, int y) {
      const int reach = (mask_width - 1) * shape.channels;
      if (x >= tile_columns + reach || left + x >= samples + reach) return;
      Patch patch;
      load_patch(patch, from.data(), shape, left + x - mask_width / 2 * shape.channels,
                 top + y - mask_height / 2);
      for (int r = 0; r < patch_rows && y + r < rows; ++r) {
        for (int c = 0; c < patch_columns; ++c) (&tile((y + r) * pitch + x))[c] = patch[r][c];
      }
    });
    team.team_barrier();
    for_patches(tile_columns, tile_rows, [&](int x, int y) {
      if (left + x >= samples || top + y >= shape.height) return;
      Patch sums;
      for (int k = 0; k < patch_rows * patch_columns; ++k) {
        sums[k / patch_columns][k % patch_columns] = 0.5F;
      }
      CROSSLANE_GPU_PRAGMA(unroll)
      for (int i = 0; i < mask_width; ++i) {
        const float* corner = &tile(y * pitch + x + i * shape.channels);
        CROSSLANE_GPU_PRAGMA(unroll)
        for (int j = 0; j < mask_height; ++j) {
          const float weight = weights[j * mask_width + i];
          for (int r = 0; r < patch_rows; ++r) {
            const float* line = corner + (j + r) * pitch;
            for (int c = 0; c < patch_columns; ++c) sums[r][c] += weight * line[c];
          }
        }
      }
      store_patch(to.data(), from.data(), shape, left + x, top + y, sums);
    });
  };
  // Without the hint, a functor with many weights is copied to the GPU by a launch of its own.
  using Kokkos::Experimental::WorkItemProperty;
  Kokkos::parallel_for(
      "convolve", Kokkos::Experimental::require(teams, WorkItemProperty::HintLightWeight), filter);
}

/// On a GPU, the loops over a small square mask are unrolled, and its weights are in the functor.
template <int Size, class Sample>
void filter(const Space& space, Array<Sample> to, Array<const Sample> from,
            Array<const float> weights, const float* host_weights, const FilterShape& shape) {
  if constexpr (!on_gpu || Size < 3) {
    filter_tiles<0>(space, to, from, weights, shape);
  } else if (shape.mask_width == Size && shape.mask_height == Size) {
    Kokkos::Array<float, Size * Size> held;
    std::copy_n(host_weights, Size * Size, held.data());
    filter_tiles<Size>(space, to, from, held, shape);
  } else {
    filter<Size - 2>(space, to, from, weights, host_weights, shape);
  }
}

/// Whether a tile fits the scratch memory that every device offers.
inline bool tile_fits(const FilterShape& shape) {
  const std::int64_t bytes =
      sizeof(float) * tile_pitch(shape.mask_width) * (tile_rows + shape.mask_height - 1);
  return bytes <= (on_gpu ? 44 << 10 : 16 << 20);
}

}  // namespace crosslane::peers::kokkos::CROSSLANE_PEER_MATH
// NOLINTEND(performance-unnecessary-value-param)
