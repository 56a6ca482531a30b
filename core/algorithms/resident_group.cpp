#include <crosslane/algorithms/resident_group.hpp>
#include <crosslane/math.hpp>
#include <crosslane/tunables.hpp>

namespace crosslane {
namespace {

/// The positions of the launch's extent that stand for one compute unit.
constexpr int shares_of_a_unit = 24;

Group resident_group(Location where) {
  const builder::CalledFrom call(where);
  const Traits& device = traits();
  const int size = positive_tunable("group_size", device.vector_bytes > 0
                                                      ? streaming_group_size<float>(1)
                                                      : std::min(1024, device.max_group_size));
  const int groups = positive_tunable("groups", device.vector_bytes > 0 ? 4 : 2,
                                      {1, 2, 3, 4, 6, 8, 12}, shares_of_a_unit);
  return {size, Covers{shares_of_a_unit / groups}, where};
}

}  // namespace

ResidentGroup::ResidentGroup(Location where) : Group(resident_group(where)) {}

std::int64_t ResidentGroup::extent(const Traits& device, std::int64_t count) {
  return shares_of_a_unit *
         std::max(std::min<std::int64_t>(device.compute_units, count >> 14), (count >> 31) + 1);
}

void ResidentGroup::for_each_batch(const Index& count, int run,
                                   const std::function<void(const Batch&)>& visit,
                                   Location where) const {
  const builder::CalledFrom call(where);
  const Group& group = *this;
  const bool threads = traits().vector_bytes == 0;
  run = positive_tunable("run", threads ? run : 1, 64, where);
  const int loads = positive_tunable("loads", threads ? 2 : 4, 64, where);
  const int step = group.size() * run * loads;
  const Index steps = count / step;
  const Index each = steps / group.count();
  const Index extra = steps % group.count();
  const Index first = group.index() * each + min(group.index(), extra);
  for (const Index turn : range(first, first + each + cast<std::int64_t>(group.index() < extra))) {
    const Index own_first = turn * step + cast<std::int64_t>(group.item()) * run;
    Batch positions;
    positions.reserve(run * loads);
    for (int k = 0; k < run * loads; ++k) {
      positions.push_back(own_first + (k / run * group.size() * run + k % run));
    }
    visit(positions);
  }
  // The last groups have had the fewest steps.
  const Index rest = steps * step + (group.count() - 1 - group.index()) * group.size();
  for (const Index at : range(rest, count, group.count() * group.size())) {
    const Index own = at + group.item();
    if_(own < count, [&] { visit({own}); });
  }
}

}  // namespace crosslane
