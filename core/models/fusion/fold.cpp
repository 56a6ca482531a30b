// Reduces a plan's outcomes in passes, each of which leaves one result for each tile of positions.

#include "core/models/fusion/kernels.hpp"

#include <crosslane/algorithms/detail/tree_fold.hpp>
#include <crosslane/tunables.hpp>

#include <algorithm>

namespace crosslane::models {
namespace {

/// How one pass shares its positions. It depends on their shape alone, and so does the order of
/// the sums under exact math.
struct FoldPass {
  /// A group of so many threads takes a tile of a row. With 0, each item takes a tile by itself.
  int threads = 0;
  int dimension = 0;
  std::int64_t tile = 0;
};

constexpr int loop_turns = 8;
constexpr std::int64_t longest_own_tile = 4096;

FoldPass pass_for(const Shape& positions, int dimension) {
  constexpr std::int64_t short_row = 64;
  constexpr std::int64_t long_row = 8192;
  constexpr std::int64_t enough_items = std::int64_t{1} << 19;
  const std::int64_t length = positions[dimension];
  if (dimension == 0 && positions[1] == 1 && positions[2] == 1) return {256, 0, detail::fold_tile};
  if (dimension == 0 && length > short_row) {
    return {length < long_row ? 64 : 256, 0, detail::fold_tile};
  }
  std::int64_t tile = longest_own_tile;
  while (tile > short_row && size_of(positions) / tile < enough_items) tile /= loop_turns;
  return {0, dimension, tile};
}

/// The dimensions in the order of a launch in which each item takes a tile.
std::array<int, 3> launch_order(int folded) {
  // The tiles come second, so that a launch of a matrix has two dimensions.
  return {folded == 0 ? 1 : 0, folded, folded == 2 ? 1 : 2};
}

class FoldTracer {
 public:
  FoldTracer(const Plan& plan, const detail::CombineScalars& combine, std::span<const StepId> sizes)
      : plan_(plan), traced_(plan), combine_(combine), sizes_(sizes) {
    for (const Outcome& outcome : plan.outcomes) {
      identity_.push_back(traced_bits(outcome.place.type, outcome.identity));
    }
  }

  void trace_groups(int threads) const {
    constexpr std::size_t short_plan = 32;
    int smallest = 8;
    int largest = 1;
    for (const Step& step : plan_.steps) {
      if (step.kind != Step::Kind::load) continue;
      smallest = std::min<int>(smallest, plan_.buffers[step.operands[0]].element_bytes);
    }
    for (const Outcome& outcome : plan_.outcomes) {
      largest = std::max(largest, builder::size_of(plan_.steps[outcome.value].type));
    }
    const Group group(largest > 4 ? streaming_group_size<double>(threads)
                                  : streaming_group_size<float>(threads));
    const int wide = std::max(traits().access_bytes / std::max(smallest, 4), 1);
    const int run = detail::order_tunable("run", wide, 1);
    const int terms = plan_.steps.size() > short_plan ? 4 : (run > 1 ? 16 : 8);
    const int loads = detail::order_tunable("loads", std::max(terms / run, 1), 4);
    const Index y = group.index(1);
    const Index z = group.index(2);
    const auto term = [&](const Index& x) {
      return traced_.outcomes_at({x.handle(), y.handle(), z.handle()});
    };
    const auto combine = [&](const Record& a, const Record& b) { return combined(a, b); };
    const detail::TreeFold fold(group, run, loads, identity_, term, combine);
    const Record total = of_group(group, fold(group.index() * detail::fold_tile, size(length)));
    if_(group.item() == 0, [&] { store({group.index(), y, z}, total); });
  }

  void trace_items(int dimension) const {
    std::array<Index, 3> result;
    for (int d = 0; d < 3; ++d) result[launch_order(dimension)[d]] = item(d);
    // A tile is whole loops, and saying so lets their loads merge.
    const Index first = result[dimension] * (size(tile) & -loop_turns);
    const TracedPlan::Position position{result[0].handle(), result[1].handle(), result[2].handle()};
    store(result, nest(position, dimension, first, min(first + size(tile), size(length)),
                       longest_own_tile / loop_turns));
  }

  /// The order of `sizes`.
  enum Size : std::uint8_t { length, tile, result_width, result_height };

 private:
  [[nodiscard]] Index size(Size which) const { return Index(traced_.index_step(sizes_[which])); }

  [[nodiscard]] Record combined(const Record& a, const Record& b) const {
    if (combine_) return combine_(a, b);
    Record result;
    for (const Outcome& outcome : plan_.outcomes) {
      const std::size_t k = result.size();
      result.push_back(builder::apply(outcome.op, {a[k], b[k]}));
    }
    return result;
  }

  /// Loops of a few turns inside each other round far less than one long loop.
  [[nodiscard]] Record nest(TracedPlan::Position position, int dimension, const Index& first,
                            const Index& end, std::int64_t step) const {
    const RecordVariable total(identity_);
    const auto add = [&](const Index& at) {
      position[dimension] = at.handle();
      const Record part =
          step == 1 ? traced_.outcomes_at(position)
                    : nest(position, dimension, at, min(at + step, end), step / loop_turns);
      total.write(combined(total.read(), part));
    };
    const auto loop = [&] {
      for (const Index at : range(first, end, step).unroll(1)) add(at);
    };
    constexpr std::size_t longest_unrolled = 128;
    if (step > 1 || plan_.steps.size() > longest_unrolled) {
      loop();
    } else {
      // Without guards, all the loads are under way together.
      if_(first + loop_turns <= end, [&] {
        for (int k = 0; k < loop_turns; ++k) add(first + k);
      }).else_(loop);
    }
    return total.read();
  }

  /// Item 0 gets all items' shares combined. `Group::reduce` would need their type.
  [[nodiscard]] Record of_group(const Group& group, Record share) const {
    const int width = traits().subgroup_width;
    const bool by_subgroups =
        math_mode() != Math::exact && traits().native_subgroups && group.size() % width == 0;
    const int spacing = by_subgroups ? width : 1;
    for (int distance = spacing / 2; distance > 0; distance /= 2) {
      const Value<int> lane = group.subgroup().lane() ^ distance;
      Record other;
      for (const auto field : share) other.push_back(builder::shuffle(field, lane.handle()));
      share = combined(share, other);
    }
    int count = group.size() / spacing;
    if (count == 1) return share;

    std::vector<builder::Memory> arrays;
    arrays.reserve(plan_.outcomes.size());
    for (const Outcome& outcome : plan_.outcomes)
      arrays.push_back(builder::shared_array(count, builder::size_of(outcome.place.type)));
    const auto put = [&](const Index& index, const Record& value) {
      for (std::size_t k = 0; k < arrays.size(); ++k)
        builder::store({arrays[k], index.handle()}, value[k]);
    };
    const auto get = [&](const Index& index) {
      Record value;
      for (std::size_t k = 0; k < arrays.size(); ++k) {
        value.push_back(builder::load({arrays[k], index.handle()}, plan_.outcomes[k].place.type));
      }
      return value;
    };
    if_(group.item() % spacing == 0, [&] { put(group.item() / spacing, share); });
    group.barrier();
    for (; count > loop_turns; count = (count + 1) / 2) {
      if_(group.item() < count / 2, [&] {
        const Record own = get(group.item());
        put(group.item(), combined(own, get(group.item() + (count + 1) / 2)));
      });
      group.barrier();
    }
    std::vector<Record> rest;
    rest.reserve(2 * count);
    for (int k = 0; k < count; ++k) rest.push_back(get(k));
    for (std::size_t k = 0; k + 1 < rest.size(); k += 2)
      rest.push_back(combined(rest[k], rest[k + 1]));
    return rest.back();
  }

  void store(const std::array<Index, 3>& position, const Record& value) const {
    const Index row = position[2] * size(result_height) + position[1];
    const Index index = row * size(result_width) + position[0];
    for (std::size_t k = 0; k < value.size(); ++k) {
      builder::store(traced_.place_at(plan_.outcomes[k].place, index.handle()), value[k]);
    }
  }

  const Plan& plan_;
  TracedPlan traced_;
  const detail::CombineScalars& combine_;
  std::span<const StepId> sizes_;
  Record identity_;
};

void launch_fold_pass(const Device& device, const Fold& fold, const std::string& name, Job job,
                      const FoldPass& pass, std::int64_t length, const Shape& fewer,
                      std::span<const detail::RawView> results) {
  for (Outcome& outcome : job.plan.outcomes) outcome.place.operands[0] += job.plan.buffers.size();
  for (const detail::RawView& result : results) {
    job.add_buffer(squeeze(as_row(result), true), detail::Access::write);
  }
  const std::array sizes{job.add_length(length), job.add_length(pass.tile),
                         job.add_length(fewer[0]), job.add_length(fewer[1])};
  const std::string form = std::to_string(pass.threads) + ' ' + std::to_string(pass.dimension);
  const builder::Kernel kernel = fold.shelf->find(job.plan.key() + name + form, [&] {
    const auto body = [plan = job.plan, combine = fold.combine, sizes,
                       pass](std::string_view /*fixed*/) {
      const FoldTracer tracer(plan, combine, sizes);
      pass.threads > 0 ? tracer.trace_groups(pass.threads) : tracer.trace_items(pass.dimension);
    };
    return builder::Kernel(name, body);
  });
  const auto [x, y, z] = launch_order(pass.dimension);
  builder::launch(device.queue(), kernel,
                  pass.threads > 0 ? LaunchSize(Groups{fewer[0], fewer[1], fewer[2]}, fold.where)
                                   : LaunchSize(fewer[x], fewer[y], fewer[z], fold.where),
                  job.arguments);
}

/// The job whose outcomes are the results that an earlier pass left in `partials`.
Job job_over(std::span<const detail::RawView> partials, std::vector<Outcome> outcomes) {
  Job job;
  std::array<StepId, 3> position{};
  for (std::size_t d = 0; d < 3; ++d) {
    position[d] = job.plan.add({.kind = Step::Kind::position, .number = d});
  }
  for (const detail::RawView& partial : partials) {
    job.add_buffer(squeeze(partial, true), detail::Access::read);
  }
  for (Outcome& outcome : outcomes) {
    const StepId buffer = outcome.place.operands[0];
    outcome.value = job.plan.add(job.load_from(buffer, squeeze(partials[buffer], true), position,
                                               outcome.place.type, outcome.place.number));
  }
  job.plan.outcomes = std::move(outcomes);
  return job;
}

}  // namespace

void run_fold(const std::shared_ptr<detail::Workspace>& workspace, const Fold& fold, Job job,
              Shape positions, std::optional<int> dimension,
              std::span<const detail::RawView> results) {
  if (results.front().size() == 0) return;
  // No row at all still gives the identity.
  if (!dimension && size_of(positions) == 0) positions = {0, 1, 1};
  const std::vector<Outcome> outcomes = job.plan.outcomes;
  for (std::string name = fold.name;; name = fold.name + "_partials") {
    const FoldPass pass = pass_for(positions, dimension.value_or(0));
    const std::int64_t length = positions[pass.dimension];
    Shape fewer = positions;
    fewer[pass.dimension] = std::max<std::int64_t>((length + pass.tile - 1) / pass.tile, 1);
    const Device& device = workspace->device();
    if (size_of(fewer) == results.front().size()) {
      return launch_fold_pass(device, fold, name, std::move(job), pass, length, fewer, results);
    }
    positions = dimension ? fewer : Shape{size_of(fewer), 1, 1};
    std::vector<detail::RawView> partials;
    partials.reserve(results.size());
    for (const detail::RawView& result : results) {
      partials.push_back(workspace->allocate(positions, result.element_bytes));
    }
    launch_fold_pass(device, fold, name, std::move(job), pass, length, fewer, partials);
    job = job_over(partials, outcomes);
  }
}

}  // namespace crosslane::models
