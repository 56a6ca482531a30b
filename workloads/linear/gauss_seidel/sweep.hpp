#pragma once

// A sweep is next = x + inverse(D + L) (b - A x), where D is the diagonal and L the entries that
// meet new components. These are the sequential method's iterates, and the stop test gets the true
// residual on the way.

#include <crosslane/algorithms/triangular.hpp>

#include "workloads/linear/gauss_seidel/schedule.hpp"
#include "workloads/linear/systems/iteration.hpp"

namespace crosslane::workloads::gauss_seidel {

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
void apply_corrections(Out<T> next, In<T> x, In<T> corrections,
                       In<linear_systems::State<T>> state) {
  if_(state[0].status == linear_systems::status::running, [&] {
    const Value<T> component = x[item()];
    next[item()] = component + corrections[item()];
  });
}

template <class T>
class SweepRun final : public linear_systems::Iteration<T> {
 public:
  /// With an empty schedule, the matrix is dense and its rows go in order.
  SweepRun(const Device& target, linear_systems::Task<T>& task, const Schedule<T>& schedule)
      : linear_systems::Iteration<T>(target, task, "gauss_seidel", residual_itself),
        corrections_(target.buffer<T>(task.system.order)),
        rows_(this->input(schedule.rows)),
        level_starts_(this->input(schedule.level_starts)),
        entry_starts_(this->input(schedule.entry_starts)),
        columns_(this->input(schedule.columns)),
        values_(this->input(schedule.values)) {
    for (std::int64_t level = 0; level + 1 < level_starts_.size(); ++level) {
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

  /// Substitution goes on after the last step, so only cheap passes are queued ahead.
  [[nodiscard]] std::int64_t batch() const override {
    return std::clamp<std::int64_t>(4096 / corrections_.size(), 1, 16);
  }

  void sweep(const View<T>& x, const View<T>& next) override {
    const Queue& queue = this->device().queue();
    this->find_residuals(x, corrections_);
    if (stages_.empty()) {
      solve_triangular(queue, this->dense_matrix(), corrections_, Triangle::lower);
    }
    for (const Stage& stage : stages_) {
      queue.launch(substitute_, stage.width, corrections_, level_starts_, stage.first_level,
                   stage.first_level + stage.levels, rows_, entry_starts_, columns_, values_,
                   this->diagonal());
    }
    queue.launch(apply_, x.size(), next, x, corrections_, this->state());
  }

  Buffer<T> corrections_;
  Buffer<std::uint32_t> rows_, level_starts_, entry_starts_, columns_;
  Buffer<T> values_;
  std::vector<Stage> stages_;
  Kernel<decltype(substitute_levels<T>)> substitute_{"gauss_seidel_levels", substitute_levels<T>};
  Kernel<decltype(apply_corrections<T>)> apply_{"gauss_seidel_apply", apply_corrections<T>};
};

}  // namespace crosslane::workloads::gauss_seidel
