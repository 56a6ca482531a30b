#pragma once

#include <crosslane/spread.hpp>

#include <map>

#include "workloads/linear/systems/kernels.hpp"
#include "workloads/linear/systems/task.hpp"

namespace crosslane::workloads::linear_systems {

/// Each device has its rows of A, and all of the iterate. The lead runs the stop test on whole
/// vectors, and the first rank's verdict holds for all.
template <class T>
class Iteration : public Work {
 public:
  /// The kernels' names begin with `name`, and `derive` is that of `residual_kernel`. While the
  /// lead works alone, a `batch` of passes is queued between two looks at the state.
  template <class Derive>
  Iteration(const Spread& spread, const Task<T>& task, const std::string& name, Derive derive,
            std::int64_t batch = 16)
      : spread_(spread),
        task_(task),
        batch_(batch),
        referee_(spread.team().lead(), name, task.system.b, task.system.diagonal),
        dense_kernel_(name, residual_kernel<T, In<T, 2>>(derive)),
        sparse_kernel_(name + "_sparse", residual_kernel<T, Indices, Indices, In<T>>(derive)),
        iterates_{spread.gathered<T>(), spread.gathered<T>()},
        residuals_(spread.gathered<T>()),
        b_(spread.divided_input<T>(task.system.own_part(task.system.b))),
        diagonal_(spread.divided_input<T>(task.system.own_part(task.system.diagonal))),
        running_(spread.shared_input(std::span(&Referee<T>::first_state, 1))),
        starts_(spread.team().devices().size()) {
    const System<T>& system = task.system;
    if (system.is_dense()) {
      matrix_ = spread.divided_input<T, 2>(system.values, system.order);
    } else {
      values_ = spread.ragged_input<T>(system.values, system.row_starts);
      columns_ = spread.ragged_input<std::uint32_t>(system.columns, system.row_starts);
    }
  }

  void upload() override {
    spread_.upload();
    spread_.write(iterates_[0], task_.system.own_part(task_.x));
    spread_.visit({}, [&](const Part& part) {
      if (!task_.system.is_dense()) static_cast<void>(row_starts_of(part));
    });
  }

  void poison() override { spread_.write(iterates_[1], task_.system.own_part(task_.next)); }
  void restore() override { referee_.restore(); }
  void download() override { spread_.whole(iterates_[last_]).read(task_.next); }

  void step() override {
    spread_.balance();
    pass(0, 0, std::numeric_limits<std::int64_t>::max());
    last_ = 1;
  }

  void solve(Progress& progress) override {
    spread_.write(iterates_[0], std::vector<T>(spread_.rows().size()));
    if (task_.history) task_.history->rows.clear();
    restore();
    const Team& team = spread_.team();
    // Only the lead sees the verdict by itself, so with others at work each pass needs a look.
    std::optional<Recording> batch;
    if (team.devices().size() == 1 && team.ranks().count() == 1 && !task_.history && batch_ > 1) {
      batch.emplace(team.lead().queue(), [&] {
        for (std::int64_t k = 0; k < batch_ / 2 * 2; ++k)
          pass(k % 2, task_.tolerance, task_.most_steps);
      });
    }
    for (std::int64_t passes = 0, unseen = 0;; ++passes) {
      if (batch) {
        // Few enough to keep the progress true.
        const auto most = std::clamp<std::int64_t>((1 << 24) / task_.system.values.size(), 1, 64);
        batch->replay_until(referee_.has_stopped(), most);
      } else {
        spread_.balance();
        pass(passes % 2, task_.tolerance, task_.most_steps);
        if (++unseen < (spread_.alone() && !task_.history ? batch_ : 1)) continue;
      }
      unseen = 0;
      state_ = team.ranks().gather(referee_.state().read()).front();
      last_ = state_.steps % 2;
      if (task_.history && state_.steps > 0) record(*task_.history);
      progress.report(state_.steps, task_.most_steps);
      if (state_.status != status::running) return;
    }
  }

  void report(Result& result, Warnings& /*warnings*/) override {
    const System<T>& system = task_.system;
    if (task_.history && !task_.history->file.empty() && system.ranks.index() == 0) {
      task_.history->write();
    }
    const std::string dominance = dominance_of(system);
    std::string name = "converged";
    if (state_.status == status::out_of_steps) {
      name = "max-steps";
      result.failure = fmt::format("no convergence by step {}, where the residual is {:.3g}",
                                   state_.steps, state_.residual);
      if (state_.residual < task_.tolerance) {
        result.failure += fmt::format(", the scaled residual {:.3g} and the change {:.3g}",
                                      state_.scaled_residual, state_.change);
      }
    } else if (state_.status == status::diverged) {
      name = "diverged";
      const char* cause = dominance == "none" ? "; A is not diagonally dominant" : "";
      double faulty_ranks = is_finite<T>(system.values) ? 0 : 1;
      system.ranks.sum({&faulty_ranks, 1});
      if (faulty_ranks > 0) {
        cause = "; A holds a NaN or an infinity";
      } else if (!is_finite<T>(system.b)) {
        cause = "; b holds a NaN or an infinity";
      }
      result.failure = fmt::format("the iteration diverged by step {}{}", state_.steps, cause);
      result.has_output = false;
    }
    result.fields = {{"status", name},
                     {"steps", state_.steps},
                     {"residual", double{state_.residual}},
                     {"scaled_residual", double{state_.scaled_residual}},
                     {"dominance", dominance}};
  }

 protected:
  /// Makes a part's rows of the next iterate, which it leaves alone once the iteration has stopped.
  /// This one takes what `derive` makes of each residual.
  virtual void sweep(const Part& part, const SpreadArray<T>& x, const View<T>& next) {
    const auto launch = [&](const auto& kernel, const auto&... a) {
      part.device().launch(kernel, part.rows().size(), next, part.own(residuals_),
                           alone_ ? state() : part.seen(running_), part.seen(x), part.own(x),
                           part.own(b_), part.own(diagonal_), a...);
    };
    if (task_.system.is_dense()) return launch(dense_kernel_, part.own(matrix_));
    launch(sparse_kernel_, row_starts_of(part), part.own(columns_), part.own(values_));
  }

  [[nodiscard]] const Buffer<State<T>>& state() const { return referee_.state(); }
  [[nodiscard]] const SpreadArray<T, 2>& dense_matrix() const { return matrix_; }
  [[nodiscard]] const SpreadArray<T>& diagonal() const { return diagonal_; }

 private:
  using Indices = In<std::uint32_t>;
  template <class... Matrix>
  using ResidualKernel =
      Kernel<void(Out<T>, Out<T>, In<State<T>>, In<T>, In<T>, In<T>, In<T>, Matrix...)>;

  void pass(std::size_t from, T tolerance, std::int64_t most_steps) {
    const SpreadArray<T>& x = iterates_[from];
    const SpreadArray<T>& next = iterates_[1 - from];
    alone_ = spread_.alone();
    spread_.launch({next, residuals_}, [&](const Part& part) { sweep(part, x, part.own(next)); });
    referee_.judge(spread_.whole(x), spread_.whole(next), spread_.whole(residuals_), tolerance,
                   most_steps);
  }

  void record(History& history) const {
    history.rows.insert(history.rows.end(), {1.0 * state_.steps, state_.change, state_.residual});
    const std::vector<T> x = spread_.whole(iterates_[last_]).slice(0, history.components).read();
    history.rows.insert(history.rows.end(), x.begin(), x.end());
  }

  /// Counted from the part's first entry.
  const Buffer<std::uint32_t>& row_starts_of(const Part& part) {
    auto& known = starts_[part.index()];
    const std::pair key(part.rows().first, part.rows().end);
    if (const auto found = known.find(key); found != known.end()) return found->second;
    constexpr std::size_t parts_of_a_device = 3;
    if (known.size() >= parts_of_a_device) known.clear();
    const std::uint32_t* first = &task_.system.row_starts[key.first - spread_.rows().first];
    std::vector<std::uint32_t> starts(first, first + part.rows().size() + 1);
    for (std::uint32_t& start : starts) start -= *first;
    return known[key] = part.device().buffer(starts);
  }

  Spread spread_;
  Task<T> task_;
  std::int64_t batch_;
  Referee<T> referee_;
  ResidualKernel<In<T, 2>> dense_kernel_;
  ResidualKernel<Indices, Indices, In<T>> sparse_kernel_;
  std::array<SpreadArray<T>, 2> iterates_;
  SpreadArray<T> residuals_, b_, diagonal_;
  SpreadArray<State<T>> running_;
  SpreadArray<T, 2> matrix_;
  SpreadArray<T> values_;
  SpreadArray<std::uint32_t> columns_;
  std::vector<std::map<std::pair<std::int64_t, std::int64_t>, Buffer<std::uint32_t>>> starts_;
  bool alone_ = true;
  /// At the last look.
  State<T> state_;
  /// The iterate that is the result.
  std::size_t last_ = 1;
};

}  // namespace crosslane::workloads::linear_systems
