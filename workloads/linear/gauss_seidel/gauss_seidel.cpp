// A sweep is next = x + inverse(D + L) (b - A x), where D is the diagonal and L the entries that
// meet new components. These are the sequential method's iterates, and the stop test gets the true
// residual on the way.

#include <crosslane/crosslane.hpp>

#include <crosslane/algorithms/triangular.hpp>

#include "workloads/catalogue.hpp"
#include "workloads/linear/gauss_seidel/schedule.hpp"
#include "workloads/linear/systems/iteration.hpp"

namespace crosslane::workloads {
namespace gauss_seidel {

using namespace linear_systems;

/// The rows of a level that a group takes. Levels no wider than this share a launch.
inline constexpr int rows_of_a_group = 256;

/// Substitution over a run of levels. More than one take a single group.
template <class T>
void substitute_levels(InOut<T> corrections, In<std::uint32_t> level_starts, Index first_level,
                       Index end_level, In<std::uint32_t> rows, In<std::uint32_t> entry_starts,
                       In<std::uint32_t> columns, In<T> values, In<T> diagonal) {
  const Group group(streaming_group_size<T>(rows_of_a_group), Covers{rows_of_a_group});
  for (const Index level : range(first_level, end_level)) {
    const Index begin = group.index() * rows_of_a_group + level_starts[level];
    const Index end = min(begin + rows_of_a_group, Index(level_starts[level + 1]));
    for (const Index first : range(begin, end, group.size())) {
      const Index k = first + group.item();
      if_(k < end, [&] {
        const Value<std::uint32_t> row = rows[k];
        const Value<std::uint32_t> first_entry = entry_starts[k];
        Var<T> rest = corrections[row];
        for (const auto entry : range(first_entry, entry_starts[k + 1])) {
          const Value<T> known = corrections[columns[entry]];
          rest -= values[entry] * known;
        }
        const Value<T> divisor = diagonal[row];
        corrections[row] = rest / divisor;
      });
    }
    group.barrier();
  }
}

template <class T>
void apply_corrections(Out<T> next, In<T> x, In<T> corrections, In<State<T>> state) {
  if_(state[0].status == status::running, [&] {
    const Value<T> component = x[item()];
    next[item()] = component + corrections[item()];
  });
}

/// For one device, which has all rows.
template <class T>
class Sweeps final : public Iteration<T> {
 public:
  /// With an empty schedule, the matrix is dense and its rows go in order. Substitution goes on
  /// after the last step, so only cheap passes are queued ahead.
  Sweeps(const Spread& spread, const Task<T>& task, const Schedule<T>& schedule)
      : Iteration<T>(spread, task, "gauss_seidel", residual_itself,
                     std::clamp<std::int64_t>(4096 / task.system.order, 1, 16)),
        corrections_(spread.team().lead().buffer<T>(task.system.order)),
        rows_(spread.shared_input<std::uint32_t>(schedule.rows)),
        level_starts_(spread.shared_input<std::uint32_t>(schedule.level_starts)),
        entry_starts_(spread.shared_input<std::uint32_t>(schedule.entry_starts)),
        columns_(spread.shared_input<std::uint32_t>(schedule.columns)),
        values_(spread.shared_input<T>(schedule.values)) {
    for (std::int64_t level = 0; level + 1 < std::ssize(schedule.level_starts); ++level) {
      const std::int64_t width = schedule.level_starts[level + 1] - schedule.level_starts[level];
      if (width <= rows_of_a_group && level > 0 && stages_.back().width <= rows_of_a_group) {
        ++stages_.back().levels;
      } else {
        stages_.push_back({level, 1, width});
      }
    }
  }

 private:
  /// The levels of one launch, and the rows of the first.
  struct Stage {
    std::int64_t first_level, levels, width;
  };

  static Value<T> residual_itself(const Value<T>& residual, const Value<T>& /*x*/,
                                  const Value<T>& /*diagonal*/) {
    return residual;
  }

  void sweep(const Part& part, const SpreadArray<T>& x, const View<T>& next) override {
    const Queue& queue = part.device().queue();
    Iteration<T>::sweep(part, x, corrections_);
    if (stages_.empty()) {
      solve_triangular(queue, part.own(this->dense_matrix()), corrections_, Triangle::lower);
    }
    for (const Stage& stage : stages_) {
      queue.launch(substitute_, stage.width, corrections_, part.own(level_starts_),
                   stage.first_level, stage.first_level + stage.levels, part.own(rows_),
                   part.own(entry_starts_), part.own(columns_), part.own(values_),
                   part.own(this->diagonal()));
    }
    queue.launch(apply_, next.size(), next, part.own(x), corrections_, this->state());
  }

  Buffer<T> corrections_;
  SpreadArray<std::uint32_t> rows_, level_starts_, entry_starts_, columns_;
  SpreadArray<T> values_;
  std::vector<Stage> stages_;
  Kernel<decltype(substitute_levels<T>)> substitute_{"gauss_seidel_levels", substitute_levels<T>};
  Kernel<decltype(apply_corrections<T>)> apply_{"gauss_seidel_apply", apply_corrections<T>};
};

template <class T>
void set_up_for(Setup& setup, const System<T>& system) {
  const Array places = setup.blank<std::uint32_t>("places", system.order);
  const Task<T> task = set_up_task(setup, system, places);
  std::iota(places.begin(), places.end(), 0);
  if (setup.text("ordering") == "colour")
    std::ranges::copy(places_by_colour(system), places.begin());
  const bool in_order = std::ranges::is_sorted(places);
  setup.plain_data(Data<T>{task.data(), in_order});
  Schedule<T> schedule;
  if (!system.is_dense() || !in_order) schedule = schedule_levels(system, places);
  setup.spread(system.order, [task, schedule = std::move(schedule)](const Spread& spread) {
    return std::make_shared<Sweeps<T>>(spread, task, schedule);
  });
}

void set_up(Setup& setup) {
  std::visit([&](const auto& system) { set_up_for(setup, system); }, load_system(setup));
}

}  // namespace gauss_seidel

Workload gauss_seidel_workload() {
  Workload workload = linear_systems::with_iteration(
      {.name = "gauss-seidel",
       .setup = gauss_seidel::set_up,
       .summary = "Solves A x = b, dense or sparse, by Gauss-Seidel iteration",
       .by_default = false});
  workload.options.push_back(
      {"ordering",
       "O",
       "sequential",
       "The rows' turns: in order, or by colour, which is more parallel but gives other iterates",
       {"sequential", "colour"}});
  return workload;
}

}  // namespace crosslane::workloads
