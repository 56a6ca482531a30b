// The parts of a scan that do not depend on its element type.

#include <crosslane/algorithms/detail/scan_passes.hpp>
#include <crosslane/atomic.hpp>
#include <crosslane/tunables.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::detail {
namespace {

/// Bytes for the totals of a step's runs: half the least shared memory that a device has.
constexpr int room_for_totals = 16 * 1024;

ScanShape default_scan_shape(const Traits& traits, bool exact, int element_bytes) {
  const int per_access = std::clamp(16 / element_bytes, 1, 4);
  ScanShape shape;
  if (exact) {
    shape = {.group_size = 64, .run = per_access, .loads = element_bytes <= 32 ? 4 : 1};
  } else if (!traits.real_shared_memory) {
    // Lanes would spend more on exchanging sums than they save, so a thread works alone.
    shape = {.run = 2 * per_access, .loads = 4, .steps = 16};
  } else {
    constexpr int largest_posted = 64;
    shape = {.group_size = std::min(256, traits.max_group_size),
             .run = per_access,
             .loads = std::clamp((element_bytes <= 8 ? 128 : 64) / element_bytes, 1, 8),
             .look_back = traits.groups_may_wait && traits.has_64_bit_atomics &&
                          element_bytes <= largest_posted};
  }
  while (shape.group_size > 1 && shape.group_size * shape.loads * element_bytes > room_for_totals) {
    shape.group_size /= 2;
  }
  return shape;
}

}  // namespace

ScanShape ScanShape::choose(int element_bytes) {
  const bool exact = math_mode() == Math::exact;
  ScanShape shape = default_scan_shape(traits(), exact, element_bytes);
  if (exact) return shape;
  shape.group_size = positive_tunable("group_size", shape.group_size);
  shape.run = positive_tunable("run", shape.run);
  const int fitting = std::max(room_for_totals / (shape.group_size * element_bytes), 1);
  shape.loads =
      positive_tunable("loads", std::min(shape.loads, fitting), {1, 2, 3, 4, 6, 8, 12, 16});
  const int look_back = tunable("look_back", shape.look_back,
                                shape.look_back == 1 ? std::vector{0, 1} : std::vector<int>());
  constraint(look_back == 0 || look_back == 1, "the tunable look_back must be 0 or 1");
  shape.look_back &= look_back;
  // Each pass must leave fewer totals than it had terms.
  if (shape.tile() == 1) shape.loads = 2;
  return shape;
}

void ScanShape::declare_tunables() const {
  if (math_mode() == Math::exact) return;
  tunable("group_size", group_size);
  tunable("run", run);
  tunable("loads", loads);
  tunable("look_back", look_back);
}

// The cells hold the number of tiles taken, then level 0, then the others at equal distances.

std::int64_t TileBoard::cells(std::int64_t tiles, int words) {
  if (tiles > most_tiles) throw UsageError("a scan has too many tiles; raise the tunable loads");
  return 1 + (tiles + (levels - 1) * (tiles >> fan_bits)) * words;
}

TileBoard::TileBoard(const Group& group, const InOut<std::uint64_t>& cells, int words)
    : group_(group), cells_(cells), words_(words) {}

Index TileBoard::first_cell(const Value<int>& level, const Value<int>& node) const {
  const Index tiles = group_.count();
  const Index level_start = select(level == 0, 0, tiles + Index(level - 1) * (tiles >> fan_bits));
  return 1 + (level_start + node) * words_;
}

Value<int> TileBoard::take_tile() const {
  const Shared<int> taken(1);
  if_(group_.item(0) == 0, [&] {
    taken[0] = 0;
    if_(group_.count() > 1, [&] { taken[0] = cast<int>(Atomic(cells_[0]).add(1)); });
  });
  group_.barrier();
  return taken[0] & (most_tiles - 1);
}

void TileBoard::post(const Value<int>& level, const Value<int>& node, const Words& total) const {
  constexpr std::uint64_t mark = std::uint64_t{1} << 32;
  const Index first = first_cell(level, node);
  for (int k = 0; k < words_; ++k) {
    Atomic(cells_[first + k]).store(cast<std::uint64_t>(total[k]) | mark);
  }
}

Words TileBoard::wait_for(const Value<int>& level, const Value<int>& node) const {
  const Index first = first_cell(level, node);
  std::vector<Var<std::uint32_t>> total(words_);
  loop([&] {
    Value<bool> whole = true;
    for (int k = 0; k < words_; ++k) {
      const Value<std::uint64_t> cell = Atomic(cells_[first + k]).load();
      total[k] = cast<std::uint32_t>(cell);
      whole = whole & ((cell >> 32) != 0);
    }
    if_(whole, [] { break_(); });
  });
  return {total.begin(), total.end()};
}

void clear_cells(const Queue& queue, const View<std::uint64_t>& cells) {
  static const auto& clear =
      lasting_kernel("clear_cells", [](const Out<std::uint64_t>& out) { out[item()] = 0; });
  queue.launch(clear, cells.size(), cells);
}

void require_same_size(const std::string& name, const char* what, std::int64_t a, std::int64_t b) {
  if (a != b) throw UsageError(fmt::format("{}: {} have {} and {} elements", name, what, a, b));
}

}  // namespace crosslane::detail
