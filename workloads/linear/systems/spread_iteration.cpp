#include <map>

#include "workloads/linear/systems/iteration.hpp"
#include "workloads/linear/systems/kernels.hpp"

namespace crosslane::workloads::linear_systems {
namespace {

/// Each device has its rows of A, and all of the iterate. The lead runs the stop test on whole
/// vectors, as one device would, and the first rank's verdict holds for all.
template <class T>
class SpreadIteration final : public Run {
 public:
  SpreadIteration(const Spread& spread, Task<T>& task, const std::string& name, Derive<T> derive)
      : Run(spread.team().lead()),
        spread_(spread),
        task_(task),
        referee_(device(), name, task.system.b, task.system.diagonal),
        dense_kernel_(name, residual_kernel<T, In<T, 2>>(derive)),
        sparse_kernel_(name + "_sparse", residual_kernel<T, Indices, Indices, In<T>>(derive)),
        iterates_{spread.gathered<T>(), spread.gathered<T>()},
        residuals_(spread.gathered<T>()),
        b_(spread.divided_input<T>(rows_in(task.system.b, spread.rows()))),
        diagonal_(spread.divided_input<T>(rows_in(task.system.diagonal, spread.rows()))),
        running_(spread.shared_input(std::span(&Referee<T>::first_state, 1))),
        starts_(spread.team().devices().size()) {
    const LinearSystem<T>& system = task.system;
    if (system.is_dense()) {
      matrix_ = spread.divided_input<T, 2>(system.values, system.order);
    } else {
      values_ = spread.ragged_input<T>(system.values, system.row_starts);
      columns_ = spread.ragged_input<std::uint32_t>(system.columns, system.row_starts);
    }
  }

  void upload() override {
    spread_.upload();
    spread_.write(iterates_[0], rows_in(task_.x, spread_.rows()));
    spread_.visit({}, [&](const Part& part) {
      if (!task_.system.is_dense()) static_cast<void>(row_starts_of(part));
    });
  }

  void poison() override { spread_.write(iterates_[1], rows_in(task_.next, spread_.rows())); }
  void restore() override { referee_.restore(); }
  void download() override { device().queue().read(task_.next, spread_.whole(iterates_[last_])); }

  void step() override {
    spread_.balance();
    pass(0, 0, std::numeric_limits<std::int64_t>::max());
    last_ = 1;
  }

  void solve(Progress& progress) override {
    const Settings& settings = task_.settings;
    spread_.write(iterates_[0], std::vector<T>(spread_.rows().size()));
    std::optional<Recorder<T>> recorder;
    if (settings.records)
      recorder.emplace(device(), task_.system.order, usual_batch, task_.history);
    restore();
    // Only the lead sees the verdict by itself, so with others at work each pass needs a look.
    for (std::int64_t passes = 0, unseen = 0;; ++passes, ++unseen) {
      spread_.balance();
      if (unseen >= (spread_.alone() ? usual_batch : 1)) {
        unseen = 0;
        last_state_ = spread_.team().ranks().gather(referee_.state().read()).front();
        if (recorder) recorder->collect_batch();
        progress.report(last_state_.steps, settings.most_steps);
        if (last_state_.status != status::running) break;
      }
      pass(passes % 2, settings.tolerance, settings.most_steps);
      if (recorder) recorder->note(unseen, referee_.state(), spread_.whole(iterates_[passes % 2]));
    }
    last_ = last_state_.steps % 2;
  }

  Result result(io::Warnings& /*warnings*/) override { return conclude(task_, last_state_); }

 private:
  using Indices = In<std::uint32_t>;
  template <class... Matrix>
  using ResidualKernel =
      Kernel<void(Out<T>, Out<T>, In<State<T>>, In<T>, In<T>, In<T>, In<T>, Matrix...)>;

  void pass(std::size_t from, T tolerance, std::int64_t most_steps) {
    const SpreadArray<T>& x = iterates_[from];
    const SpreadArray<T>& next = iterates_[1 - from];
    const bool alone = spread_.alone();
    spread_.launch({next, residuals_}, [&](const Part& part) {
      const auto launch = [&](const auto& kernel, const auto&... a) {
        part.device().launch(kernel, part.rows().size(), part.own(next), part.own(residuals_),
                             alone ? referee_.state() : part.seen(running_), part.seen(x),
                             part.own(x), part.own(b_), part.own(diagonal_), a...);
      };
      if (task_.system.is_dense()) return launch(dense_kernel_, part.own(matrix_));
      launch(sparse_kernel_, row_starts_of(part), part.own(columns_), part.own(values_));
    });
    referee_.judge(spread_.whole(x), spread_.whole(next), spread_.whole(residuals_), tolerance,
                   most_steps);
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
  Task<T>& task_;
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
  State<T> last_state_;
  /// The iterate that is the result.
  std::size_t last_ = 1;
};

}  // namespace

template <class T>
SpreadRun spread_iteration(const Team& team, Task<T>& task, const std::string& name,
                           Derive<T> derive) {
  const Spread spread(team, static_cast<std::int64_t>(task.system.order));
  return {std::make_unique<SpreadIteration<T>>(spread, task, name, derive), spread};
}

template SpreadRun spread_iteration(const Team&, Task<float>&, const std::string&, Derive<float>);
template SpreadRun spread_iteration(const Team&, Task<double>&, const std::string&, Derive<double>);

}  // namespace crosslane::workloads::linear_systems
