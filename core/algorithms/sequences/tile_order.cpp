#include "core/algorithms/sequences/tile_order.hpp"

#include <crosslane/atomic.hpp>

namespace crosslane::detail {
namespace {

constexpr int split_bits = 4;
constexpr int split_ways = 1 << split_bits;

}  // namespace

std::int64_t TileOrder::shared_bytes(int group_size, int words_per_item) {
  constexpr std::int64_t for_the_scan = 2;
  return 4 * ((words_per_item + for_the_scan) * group_size + skewed(split_ways * group_size));
}

TileOrder::TileOrder(const Group& group, int words_per_item)
    : group_(group),
      per_item_(words_per_item),
      words_(group.size() * words_per_item),
      counters_(skewed(split_ways * group.size())),
      scan_(group, group.size()) {}

void TileOrder::sort(const Digit& digit) const {
  group_.barrier();
  split([&](const Word& word) { return digit(word) & (split_ways - 1); });
  split([&](const Word& word) { return digit(word) >> split_bits; });
}

// The counters lie digit after digit, and within a digit item after item: in the order of the
// result.
void TileOrder::split(const Digit& half_digit) const {
  const int row = skewed(group_.size());
  const Value<int> column = skewed(group_.item());
  // No other item touches the counter, but an atomic is one access rather than two.
  const auto count_one = [&](const Value<int>& counter) {
    return Atomic(counters_[counter], Order::relaxed, Scope::group).add(1);
  };
  Words own;
  std::vector<Value<int>> counter_of;
  for (int k = 0; k < per_item_; ++k) {
    own.emplace_back(words_[group_.item() * per_item_ + k]);
    counter_of.push_back(cast<int>(half_digit(own.back())) * row + column);
  }
  for (int way = 0; way < split_ways; ++way) counters_[column + way * row] = 0;
  for (const Value<int>& counter : counter_of) count_one(counter);
  scan_counters();
  // Each counter now holds a place, and counting again hands the places out.
  std::vector<Value<int>> places;
  places.reserve(counter_of.size());
  for (const Value<int>& counter : counter_of) places.push_back(count_one(counter));
  for (int k = 0; k < per_item_; ++k) words_[places[k]] = own[k];
  group_.barrier();
}

void TileOrder::scan_counters() const {
  group_.barrier();
  const Value<int> first = skewed(Value<int>(group_.item() * split_ways));
  std::vector<Value<int>> sums{0};
  for (int k = 0; k < split_ways; ++k) sums.push_back(sums.back() + counters_[first + k]);
  scan_.put(group_.item(), sums.back());
  scan_.run();
  const Value<int> earlier = scan_.before(group_.item());
  for (int k = 0; k < split_ways; ++k) counters_[first + k] = earlier + sums[k];
  group_.barrier();
}

}  // namespace crosslane::detail
