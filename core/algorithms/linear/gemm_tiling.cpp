#include "core/algorithms/linear/gemm_tiling.hpp"

#include <crosslane/tunables.hpp>

namespace crosslane::linear {

bool is_small_product(Extent c) { return std::min(c.x, c.y) <= 64 || c.x * c.y < 3'000'000; }

GemmTiling usual_gemm_tiling(const Traits& device, int bytes, bool is_small) {
  const int run = std::max(device.access_bytes / bytes, 1);
  if (device.vector_bytes == 0) {
    // With twice the rows, sums and loads on their way take all of an item's registers.
    const int columns = is_small ? 4 : 32 / bytes;
    return {.rows = device.packs_registers ? 2 * columns : columns,
            .columns = columns,
            .across = 16,
            .down = device.packs_registers ? 8 : std::min(16, device.max_group_size / 16),
            .depth = 16,
            .stages = 2,
            .run = run,
            .padding = run};
  }
  const int cache_line = 64 / bytes;
  GemmTiling tiling{.rows = 6,
                    .columns = device.vector_registers >= 32 ? 4 : 2,
                    .across = 32,
                    .down = 32,
                    .depth = 128,
                    .run = run,
                    .lanes = device.vector_bytes / bytes,
                    .padding = cache_line};
  // An item that fills the vector alone needs a row of sums as wide as that.
  if (device.item_fills_vector) {
    tiling.rows = 4;
    tiling.columns = cache_line;
    tiling.across = 4;
    tiling.down = 16;
    tiling.depth = 64;
    tiling.lanes = 1;
  }
  return tiling;
}

GemmTiling gemm_tiling(int bytes, bool is_small) {
  GemmTiling tiling = usual_gemm_tiling(traits(), bytes, is_small);
  tiling.rows = positive_tunable("rows", tiling.rows, {2, 4, 6, 8, 12, 16}, 32);
  tiling.columns = positive_tunable("columns", tiling.columns, {2, 3, 4, 8, 16}, 32);
  tiling.across = positive_tunable("across", tiling.across);
  tiling.down = positive_tunable("down", tiling.down);
  tiling.stages = positive_tunable("stages", tiling.stages, 2);
  constraint(tiling.rows * tiling.columns <= 256, "an item keeps at most 256 sums");
  constraint(tiling.across * tiling.down <= traits().max_group_size,
             "across times down is at most the device's largest group");
  const auto shared_bytes = [&] {
    const std::int64_t edges = tiling.width() + tiling.height() + 2 * tiling.padding;
    const std::int64_t depth = tiling.depth + (tiling.lanes > 0 ? tiling.padding : 0);
    return edges * depth * tiling.stages * bytes;
  };
  while (tiling.depth > 1 && shared_bytes() > traits().preferred_shared_bytes()) tiling.depth /= 2;
  tiling.depth = positive_tunable("depth", tiling.depth);
  constraint(shared_bytes() <= traits().max_shared_bytes, "the slabs fit in shared memory");
  return tiling;
}

}  // namespace crosslane::linear
