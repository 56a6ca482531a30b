// Reduces in passes, each of which shortens one axis. The shape alone decides which terms meet, so
// exact math gives the same bits everywhere; the device only decides which item takes them.

#include "core/algorithms/record_variable.hpp"
#include "core/algorithms/scratch.hpp"
#include "core/algorithms/signature.hpp"

#include <crosslane/algorithms/detail/grid_reduction.hpp>
#include <crosslane/algorithms/detail/tree_fold.hpp>
#include <crosslane/math.hpp>

#include <fmt/core.h>

namespace crosslane::detail {
namespace {

using GridShape = std::array<std::int64_t, 3>;
using GridPoint = AnyGridReduction::Point;
using GridTerm = std::function<Record(const GridPoint&)>;

/// Who makes one result of a pass.
enum class Share : std::uint8_t {
  /// A group, of a tile of a long row.
  tile,
  /// An item, of every nth position along the axis, so that neighbouring items read neighbours.
  comb,
  /// An item, of a whole short row. Its neighbours take the next rows.
  row,
};

/// How a launch covers the results.
enum class Cover : std::uint8_t {
  grid,
  /// They are one line.
  line,
  /// As one line, since a grid would be too narrow or too low to fill its groups.
  flattened,
};

/// What a pass's kernel is compiled for.
struct GridForm {
  Share share{};
  std::uint8_t axis = 0;
  Cover cover{};
};

struct GridPass {
  GridForm form;
  /// The results, by the dimensions of the launch.
  GridShape results;
  /// The same by the axes of the positions.
  GridShape fewer;
};

std::int64_t count_of(const GridShape& shape) { return shape[0] * shape[1] * shape[2]; }

constexpr std::int64_t long_row = fold_tile / 2;
constexpr std::int64_t widest_vector = 16;

Cover cover_for(const GridShape& results, const Traits& device) {
  if (results[0] == count_of(results)) return Cover::line;
  const bool fills =
      device.vector_bytes > 0 ? results[0] >= widest_vector : results[0] >= 64 && results[1] >= 4;
  return fills ? Cover::grid : Cover::flattened;
}

GridPass plan_pass(const GridShape& shape, std::size_t axis, const Traits& device) {
  constexpr std::int64_t most_for_one_item = 64;
  constexpr std::int64_t teeth = 32;
  const std::int64_t length = shape[axis];
  GridPass pass{{Share::comb, static_cast<std::uint8_t>(axis)}, shape, shape};
  std::int64_t& left = pass.fewer[axis];
  if (length <= most_for_one_item) {
    left = 1;
    if (axis == 0) pass.form.share = Share::row;
  } else if (axis == 0 && length >= long_row) {
    left = (length - 1) / fold_tile + 1;
    pass.form.share = Share::tile;
  } else {
    const std::int64_t multiple = axis == 0 ? widest_vector : 1;
    left = ((length - 1) / (teeth * multiple) + 1) * multiple;
  }
  pass.results = pass.form.share == Share::row ? GridShape{shape[1], shape[2], 1} : pass.fewer;
  if (pass.form.share != Share::tile) pass.form.cover = cover_for(pass.results, device);
  return pass;
}

class GridTracer {
 public:
  /// Declares the parameters that both kernels begin with.
  GridTracer(const AnyGridReduction::Recipe& recipe, ParameterList& parameters)
      : recipe_(recipe),
        form_(*parameters.next<Fixed<GridForm>>()),
        out_(parameters.next_array(Access::write, recipe.monoid.type)),
        steps_{parameters.next<Index>(), parameters.next<Index>()},
        results_{parameters.next<Index>(), parameters.next<Index>(), parameters.next<Index>()},
        length_(parameters.next<Index>()) {}

  void trace(const GridTerm& term, int run_length) const {
    form_.share == Share::tile ? trace_tile(term, run_length) : trace_item(term);
  }

 private:
  /// So many terms meet in a balanced tree, and their loads are under way together.
  static constexpr int batch = 8;

  void trace_tile(const GridTerm& term, int run_length) const {
    const Group group(streaming_group_size(recipe_.monoid.type.bytes, 256));
    const int run = order_tunable("run", run_length, 1);
    const int loads = order_tunable("loads", traits().vector_bytes > 0 ? 8 : 4, 8);
    const GridPoint place{group.index(0), group.index(1), group.index(2)};
    const TreeFold fold(
        group, run, loads, recipe_.monoid.identity(),
        [&](const Index& x) { return term({x, place[1], place[2]}); }, recipe_.monoid.combine);
    const Record total = recipe_.of_group(group, fold(place[0] * fold_tile, length_));
    if_(group.item() == 0, [&] { store(place, total); });
  }

  [[nodiscard]] GridPoint item_place() const {
    if (form_.cover == Cover::grid) return {item(0), item(1), item(2)};
    if (form_.cover == Cover::line) return {item(), Index(0), Index(0)};
    const Index line = item() / results_[0];
    const Index plane = line / results_[1];
    return {item() - line * results_[0], line - plane * results_[1], plane};
  }

  void trace_item(const GridTerm& term) const {
    const GridPoint place = item_place();
    const bool is_row = form_.share == Share::row;
    const GridPoint start = is_row ? GridPoint{Index(0), place[0], place[1]} : place;
    const Index spacing = is_row ? Index(1) : results_[form_.axis];
    const Record identity = recipe_.monoid.identity();
    const RecordVariable total(identity);
    for (const Index first : range(0, length_, spacing * batch)) {
      const auto position = [&](int k) {
        const Index offset = first + spacing * k;
        return start[form_.axis] + offset;
      };
      const auto whole = [&](int k) {
        const auto along = [&](int axis) { return axis == form_.axis ? position(k) : start[axis]; };
        return term({along(0), along(1), along(2)});
      };
      const auto guarded = [&](int k) {
        const RecordVariable one(identity);
        if_(position(k) < length_, [&] { one.write(whole(k)); });
        return one.read();
      };
      const auto add = [&](const std::function<Record(int)>& leaf) {
        const Record part = combine_in_tree(batch, leaf, recipe_.monoid.combine);
        total.write(recipe_.monoid.combine(total.read(), part));
      };
      if_(first + spacing * batch <= length_, [&] { add(whole); }).else_([&] { add(guarded); });
    }
    store(place, total.read());
  }

  void store(const GridPoint& place, const Record& total) const {
    const Index in_plane = place[0] + place[1] * steps_[0];
    out_.store(in_plane + place[2] * steps_[1], total);
  }

  const AnyGridReduction::Recipe& recipe_;
  GridForm form_;
  RecordArray out_;
  /// From one result to the next in `out_`, along the launch's second and third dimensions.
  std::array<Index, 2> steps_;
  GridPoint results_;
  Index length_;
};

void trace_first_pass(const AnyGridReduction::Recipe& recipe, std::string_view fixed) {
  ParameterList parameters(fixed);
  const GridTracer tracer(recipe, parameters);
  tracer.trace(recipe.map(parameters.rest()), recipe.run_length());
}

void trace_later_pass(const AnyGridReduction::Recipe& recipe, std::string_view fixed) {
  ParameterList parameters(fixed);
  const GridTracer tracer(recipe, parameters);
  const RecordType& type = recipe.monoid.type;
  const builder::Memory partials = builder::buffer_parameter(Access::read, 3, type.bytes);
  const auto load = [&](const GridPoint& at) {
    const builder::Memory plane = builder::slice(partials, at[2].handle());
    return RecordArray(builder::slice(plane, at[1].handle()), type).load(at[0]);
  };
  tracer.trace(load, recipe.partials_run_length());
}

class GridReduction final : public AnyGridReduction {
 public:
  GridReduction(Device device, const std::string& name, const Recipe& recipe, Location where)
      : device_(std::move(device)),
        dimensions_(recipe.dimensions),
        first_pass_(name, std::bind_front(trace_first_pass, recipe), {}, where),
        later_pass_(name + "_partials", std::bind_front(trace_later_pass, recipe), {}, where),
        scratch_{Scratch(recipe.monoid.type.bytes), Scratch(recipe.monoid.type.bytes)} {}

  void enqueue(const Queue& queue, Extent extent, std::optional<Axis> axis, const RawView& result,
               const RawArguments& arguments) override {
    GridShape shape{extent.x, extent.y, extent.z};
    require_suitable(shape, axis, result);
    if (result.size() == 0) return;
    if (!axis && count_of(shape) == 0) shape = {0, 1, 1};
    RawView partials;
    for (std::size_t level = 0;; ++level) {
      const std::size_t along = axis ? static_cast<std::size_t>(*axis) : best_axis(shape);
      const GridPass pass = plan_pass(shape, along, device_.traits());
      const bool is_last = count_of(pass.fewer) == result.size();
      const RawView out =
          is_last ? with_gaps(result) : scratch_[level % 2].first(device_, count_of(pass.fewer));
      const auto [width, height, depth] = pass.results;
      const auto steps = is_last ? steps_in(result, pass.form) : std::array{width, width * height};
      ArgumentList list;
      list.add<Fixed<GridForm>>(pass.form).add(out);
      for (const std::int64_t size : {steps[0], steps[1], width, height, depth, shape[along]})
        list.add<Index>(size);
      (level == 0 ? list.add(arguments) : list.add(partials))
          .launch(queue, level == 0 ? first_pass_ : later_pass_, launch_size(pass));
      if (is_last) return;
      shape = axis ? pass.fewer : GridShape{out.size(), 1, 1};
      partials = out.reshaped({shape[0], shape[1], shape[2]}, 0, 0);
    }
  }

 private:
  void require_suitable(const GridShape& shape, std::optional<Axis> axis,
                        const RawView& result) const {
    const auto refuse = [&](std::string_view reason) {
      throw UsageError(fmt::format("{}: {}", first_pass_.name(), reason));
    };
    if (std::ranges::min(shape) < 0) refuse("the extent is negative");
    if (1.0 * shape[0] * shape[1] * shape[2] > 0x1p62) refuse("there are more than 2^62 positions");
    if (dimensions_ == 2 && (shape[2] != 1 || axis == Axis::z))
      refuse("a reduction of two dimensions has no axis z");
    if (!axis) {
      if (result.size() != 1) refuse("the result must be a view of one element");
      return;
    }
    const GridShape wanted{shape[axis == Axis::x ? 1 : 0], shape[axis == Axis::z ? 1 : 2], 1};
    if (result.extents == wanted) return;
    const auto text = [&](const GridShape& size) {
      return dimensions_ == 2 ? fmt::format("{}", size[0]) : fmt::format("{}x{}", size[0], size[1]);
    };
    refuse(fmt::format("the result along {} must have {} elements, not {}",
                       "xyz"[static_cast<int>(*axis)], text(wanted), text(result.extents)));
  }

  /// Where all positions meet, the axis that leaves the least to do.
  static std::size_t best_axis(const GridShape& shape) {
    if (shape[0] >= long_row || shape[0] == 0) return 0;
    return std::ranges::max_element(shape) - shape.begin();
  }

  /// All elements from a view's first to its last.
  static RawView with_gaps(RawView view) {
    view.extents = {view.extents[0] + (view.extents[1] - 1) * view.pitches[0], 1, 1};
    return view;
  }

  /// The result's axes are those of the launch, less the one that is reduced.
  static std::array<std::int64_t, 2> steps_in(const RawView& result, const GridForm& form) {
    const std::int64_t pitch = result.pitches[0];
    if (form.share == Share::row || form.axis == 2) return {pitch, 0};
    return {1, pitch};
  }

  static LaunchSize launch_size(const GridPass& pass) {
    const auto [width, height, depth] = pass.results;
    if (pass.form.share == Share::tile) return Groups{width, height, depth};
    if (pass.form.cover != Cover::grid) return count_of(pass.results);
    return {width, height, depth};
  }

  Device device_;
  int dimensions_;
  builder::Kernel first_pass_, later_pass_;
  std::array<Scratch, 2> scratch_;
};

}  // namespace

std::unique_ptr<AnyGridReduction> AnyGridReduction::make(const Device& device,
                                                         const std::string& name,
                                                         const Recipe& recipe, Location where) {
  return std::make_unique<GridReduction>(device, name, recipe, where);
}

}  // namespace crosslane::detail
