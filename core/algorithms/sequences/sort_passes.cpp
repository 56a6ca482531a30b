#include "core/algorithms/sequences/sort_passes.hpp"

#include "core/algorithms/sequences/runs.hpp"
#include "core/algorithms/sequences/tile_order.hpp"

#include <crosslane/atomic.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

#include <algorithm>

namespace crosslane::detail {
namespace {

/// A word that stands for an element has its digit above its place in the tile.
constexpr int place_bits = 16;
constexpr int largest_tile = 1 << place_bits;

void for_each_digit(const Group& group, const std::function<void(const Value<int>&)>& body) {
  for_each_share(group, digit_values, body);
}

Runs runs_of_tile(const Group& group, const SortShape& shape) {
  const int run = shape.keys % 4 == 0 ? 4 : 1;
  return {group, run, shape.keys / run};
}

/// What `load` gives for this item's positions of a tile, and `fallback` beyond the count.
std::vector<Words> load_tile(const Runs& runs, const Index& first, const Index& count,
                             const std::function<Words(const Index&)>& load,
                             const Words& fallback) {
  std::vector<std::vector<Var<std::uint32_t>>> loaded;
  loaded.reserve(runs.per_item());
  for (int k = 0; k < runs.per_item(); ++k) loaded.emplace_back(fallback.begin(), fallback.end());
  runs.for_each_position(first, count, [&](int k, const Index& i) {
    const Words words = load(i);
    std::copy(words.begin(), words.end(), loaded[k].begin());
  });
  std::vector<Words> elements;
  elements.reserve(loaded.size());
  for (const auto& words : loaded) elements.emplace_back(words.begin(), words.end());
  return elements;
}

void for_each_in_order(const SortShape& shape, const Index& first, const Index& count,
                       const std::function<void(const Index&)>& body) {
  for (const Index i : range(first, min(first + shape.tile(), count)).unroll(4)) body(i);
}

/// Moves the columns of one tile, for a group of several items. Writes go out in the order of the
/// digits, so that neighbouring items write neighbouring elements.
class TileMover {
 public:
  TileMover(const Group& group, const SortShape& shape, const SortKeys& keys,
            const Shared<std::int64_t>& starts)
      : group_(group),
        keys_(keys),
        starts_(starts),
        runs_(runs_of_tile(group, shape)),
        first_(group.index() * shape.tile()),
        order_(group, shape.keys) {}

  /// The keys of this item; the tile is filled up with ones that go last.
  [[nodiscard]] std::vector<Words> load_keys() const {
    return load_tile(runs_, first_, keys_.count, keys_.load, keys_.last);
  }

  /// Keys of one word, with nothing beside them, are ordered themselves.
  void move_keys(const std::vector<Words>& own, const SortColumn& column) const {
    for (int k = 0; k < runs_.per_item(); ++k) order_.words()[runs_.place(k)] = own[k].front();
    order_.sort([&](const Word& key) { return keys_.digit({key}); });
    for_each_result([&](int /*k*/, const Value<int>& place) {
      const Words key{order_.words()[place]};
      column.store(starts_[keys_.digit(key)] + place, key);
    });
  }

  /// Otherwise the keys' places are ordered, and each column follows them word by word.
  void move_columns(const std::vector<Words>& own, const std::vector<SortColumn>& columns) const {
    const Shared<std::uint32_t>& stage = order_.words();
    for (int k = 0; k < runs_.per_item(); ++k) {
      stage[runs_.place(k)] =
          (keys_.digit(own[k]) << place_bits) + cast<std::uint32_t>(runs_.place(k));
    }
    order_.sort([](const Word& word) { return word >> place_bits; });
    Words ordered;
    for (int k = 0; k < runs_.per_item(); ++k) ordered.emplace_back(stage[results().place(k)]);
    for (const SortColumn& column : columns) {
      const auto unordered =
          load_tile(runs_, first_, keys_.count, column.load, Words(column.words));
      std::vector<Words> moved(runs_.per_item());
      for (int word = 0; word < column.words; ++word) {
        group_.barrier();
        for (int k = 0; k < runs_.per_item(); ++k) stage[runs_.place(k)] = unordered[k][word];
        group_.barrier();
        for (int k = 0; k < runs_.per_item(); ++k) {
          moved[k].emplace_back(stage[ordered[k] & (largest_tile - 1)]);
        }
      }
      for_each_result([&](int k, const Value<int>& place) {
        column.store(starts_[ordered[k] >> place_bits] + place, moved[k]);
      });
    }
  }

 private:
  [[nodiscard]] Runs results() const { return {group_, 1, runs_.per_item()}; }

  void for_each_result(const std::function<void(int, const Value<int>&)>& body) const {
    results().for_each_position(first_, keys_.count,
                                [&](int k, const Index&) { body(k, results().place(k)); });
  }

  Group group_;
  const SortKeys& keys_;
  Shared<std::int64_t> starts_;
  Runs runs_;
  Index first_;
  TileOrder order_;
};

}  // namespace

SortShape SortShape::choose(int words) {
  const Traits& traits = crosslane::traits();
  const int items = words == 1 ? 128 : 256;
  const int asked = traits.real_shared_memory
                        ? positive_tunable("group_size", items)
                        : positive_tunable("group_size", 1, std::vector<int>());
  if (asked == 1 || traits.max_group_size < TileOrder::group_multiple) {
    return {1, positive_tunable("keys", 16384, largest_tile)};
  }
  // Four times an odd number, so that items which read their keys in fours meet in no bank.
  const int keys = words == 1 ? 36 : words <= 4 ? 20 : words <= 8 ? 12 : 4;
  SortShape shape{.keys = positive_tunable("keys", keys, {4, 12, 20, 28, 36, 44}, 64)};
  constexpr int multiple = TileOrder::group_multiple;
  const std::int64_t room = traits.preferred_shared_bytes() - digit_values * std::int64_t{8};
  shape.group_size = std::max(std::min(asked, traits.max_group_size) / multiple, 1) * multiple;
  while (shape.group_size > multiple &&
         TileOrder::shared_bytes(shape.group_size, shape.keys) > room) {
    shape.group_size -= multiple;
  }
  return shape;
}

void count_digits(const SortShape& shape, const SortKeys& keys,
                  const TileTables<Access::write>& tables) {
  const Group group(shape.group_size);
  const Shared<int> in_tile(digit_values);
  const Shared<int> in_stretch(digit_values);
  const SharedSums smaller(group, digit_values);
  for_each_digit(group, [&](const Value<int>& digit) {
    in_tile[digit] = 0;
    in_stretch[digit] = 0;
  });
  const Index first_tile = group.index() * tables.stretch;
  const Index tiles = (keys.count + (shape.tile() - 1)) / shape.tile();
  for (const Index tile : range(first_tile, min(first_tile + tables.stretch, tiles))) {
    const Index first = tile * shape.tile();
    if (group.size() == 1) {
      for_each_in_order(shape, first, keys.count,
                        [&](const Index& i) { in_tile[keys.digit(keys.load(i))] += 1; });
    } else {
      // The keys that fill up the last tile count under the last digit, which nothing follows.
      const auto own =
          load_tile(runs_of_tile(group, shape), first, keys.count, keys.load, keys.last);
      group.barrier();
      for (const Words& key : own)
        Atomic(in_tile[keys.digit(key)], Order::relaxed, Scope::group).add(1);
      group.barrier();
      for_each_digit(group, [&](const Value<int>& digit) { smaller.put(digit, in_tile[digit]); });
      smaller.run();
    }
    for_each_digit(group, [&](const Value<int>& digit) {
      const Value<int> earlier = in_stretch[digit];
      tables.tiles[tile * digit_values + digit] =
          group.size() == 1 ? earlier : earlier - smaller.before(digit);
      in_stretch[digit] = earlier + in_tile[digit];
      in_tile[digit] = 0;
    });
  }
  for_each_digit(group, [&](const Value<int>& digit) {
    tables.stretches[group.index() * digit_values + digit] = in_stretch[digit];
  });
}

void move_by_digit(const SortShape& shape, const SortKeys& keys,
                   const TileTables<Access::read>& tables, const std::vector<SortColumn>& columns) {
  tunable("group_size", shape.group_size);
  tunable("keys", shape.keys);
  const Group group(shape.group_size, Covers{shape.tile()});
  const Shared<std::int64_t> starts(digit_values);
  const auto fill_starts = [&] {
    const Index stretch = group.index() / tables.stretch;
    for_each_digit(group, [&](const Value<int>& digit) {
      const Index of_stretch = tables.stretches[stretch * digit_values + digit];
      starts[digit] = of_stretch + tables.tiles[group.index() * digit_values + digit];
    });
  };
  if (group.size() == 1) {
    fill_starts();
    return for_each_in_order(shape, group.index() * shape.tile(), keys.count, [&](const Index& i) {
      const Word digit = keys.digit(keys.load(i));
      const Index place = starts[digit];
      starts[digit] = place + 1;
      for (const SortColumn& column : columns) column.store(place, column.load(i));
    });
  }
  const TileMover mover(group, shape, keys, starts);
  const std::vector<Words> own = mover.load_keys();
  fill_starts();
  if (columns.size() == 1 && columns.front().words == 1)
    return mover.move_keys(own, columns.front());
  mover.move_columns(own, columns);
}

}  // namespace crosslane::detail
