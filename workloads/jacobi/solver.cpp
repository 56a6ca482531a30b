#include "workloads/jacobi/solver.hpp"

#include <fmt/format.h>
#include <crosslane/algorithms/reduce.hpp>

#include <cmath>

#include "workloads/io/array.hpp"
#include "workloads/jacobi/kernels.hpp"

namespace crosslane::workloads::jacobi {
namespace {

/// Passes between two looks at the state. Those after the last step skip the matrix.
constexpr std::int64_t batch_passes = 16;

/// Keeps each step's numbers. They gather on the device, a batch at a time.
template <class T>
class History {
 public:
  History(const Device& device, std::size_t order)
      : queue_(device.queue()),
        components_(order <= largest_recorded_order ? static_cast<std::int64_t>(order) : 0),
        states_(device.buffer<State<T>>(batch_passes)),
        iterates_(device.buffer<T>(batch_passes * components_)) {}

  void note(std::int64_t pass, const View<State<T>>& state, const View<T>& iterate) {
    const std::int64_t slot = pass % batch_passes;
    queue_.copy(states_.slice(slot, 1), state);
    queue_.copy(iterates_.slice(slot * components_, components_), iterate.slice(0, components_));
  }

  void collect_batch() {
    const std::vector<State<T>> states = states_.read();
    const std::vector<T> iterates = iterates_.read();
    for (std::int64_t slot = 0; slot < batch_passes; ++slot) {
      const State<T>& state = states[slot];
      if (state.steps <= steps_) continue;
      steps_ = state.steps;
      rows_.insert(rows_.end(), {static_cast<double>(steps_), state.change, state.residual});
      const auto first = iterates.begin() + slot * components_;
      rows_.insert(rows_.end(), first, first + components_);
    }
  }

  void write(const std::string& path) const {
    std::vector<std::string> header{"step", "change", "residual"};
    for (std::int64_t k = 1; k <= components_; ++k) header.push_back(fmt::format("x{}", k));
    io::write_array<double>(path, rows_, {static_cast<std::size_t>(steps_), header.size()}, header);
  }

 private:
  Queue queue_;
  std::int64_t components_;
  Buffer<State<T>> states_;
  Buffer<T> iterates_;
  std::int64_t steps_ = 0;
  std::vector<double> rows_;
};

/// Residuals are measured against b, in a unit near its largest component.
template <class T>
struct Yardstick {
  explicit Yardstick(const HostArray<T>& b) {
    T largest = 0;
    for (const T value : b) largest = std::max(largest, std::abs(value));
    if (largest == 0) return;
    inverse_unit = 1 / std::max(largest, std::numeric_limits<T>::min());
    double squares = 0;
    for (const T value : b) squares += std::pow(value * inverse_unit, 2);
    length_of_b = static_cast<T>(std::sqrt(squares));
  }

  T inverse_unit = 1;
  T length_of_b = 1;
};

template <class T>
class Solver final : public Run {
 public:
  Solver(const Device& target, const LinearSystem<T>& system, Settings settings,
         std::span<const T> x, std::span<T> next)
      : Run(target),
        system_(system),
        settings_(std::move(settings)),
        order_(std::ssize(x)),
        yardstick_(system.b),
        x_(input(x)),
        next_(output(next)),
        residuals_(target.buffer<T>(order_)),
        state_(target.buffer<State<T>>(1)),
        findings_(target.buffer<Findings<T>>(1)),
        sweep_(bind_matrix()),
        survey_(target, "jacobi_norms", Findings<T>{}, findings_at<T>, merge_findings<T>) {}

  void restore() override { device().queue().write(state_, std::span(&first_state_, 1)); }

  void step() override { pass(x_, next_, 0, std::numeric_limits<std::int64_t>::max()); }

  void solve(Progress& progress) override {
    const std::array iterates{device().buffer(std::vector<T>(order_)),
                              device().template buffer<T>(order_)};
    if (!settings_.history.empty()) history_.emplace(device(), order_);
    restore();
    std::int64_t passes = 0;
    do {
      for (const std::int64_t end = passes + batch_passes; passes < end; ++passes) {
        const Buffer<T>& x = iterates[passes % 2];
        pass(x, iterates[1 - passes % 2], settings_.tolerance, settings_.most_steps);
        if (history_) history_->note(passes, state_, x);
      }
      last_state_ = state_.read().front();
      if (history_) history_->collect_batch();
      progress.report(last_state_.steps, settings_.most_steps);
    } while (last_state_.status == status::running);
    device().queue().copy(next_, iterates[last_state_.steps % 2]);
  }

  Result result(io::Warnings& /*warnings*/) override {
    if (history_) history_->write(settings_.history);
    const State<T>& last = last_state_;
    const std::string dominance = dominance_of(system_);
    Result result;
    std::string name = "converged";
    if (last.status == status::out_of_steps) {
      name = "max-steps";
      result.failure = fmt::format("no convergence by step {}, where the residual is {:.3g}",
                                   last.steps, last.residual);
    } else if (last.status == status::diverged) {
      name = "diverged";
      result.failure = fmt::format("the iteration diverged by step {}{}", last.steps,
                                   dominance == "none" ? "; A is not diagonally dominant" : "");
      result.has_output = false;
    }
    result.fields = {{"status", name},
                     {"steps", last.steps},
                     {"residual", double{last.residual}},
                     {"dominance", dominance}};
    return result;
  }

 private:
  using Sweep = std::function<void(const View<T>& x, const View<T>& next)>;

  void pass(const View<T>& x, const View<T>& next, T tolerance, std::int64_t most_steps) {
    sweep_(x, next);
    survey_.enqueue(device().queue(), order_, findings_, next, residuals_, x,
                    yardstick_.inverse_unit);
    device().launch(decide_, 1, state_, findings_, yardstick_.length_of_b, tolerance, most_steps);
  }

  Sweep bind_matrix() {
    if (system_.is_dense()) {
      return bind(Kernel{"jacobi", sweep<T, In<T, 2>>}, input(system_.values, order_, order_));
    }
    return bind(Kernel{"jacobi_sparse", sweep<T, In<std::uint32_t>, In<std::uint32_t>, In<T>>},
                input(system_.row_starts), input(system_.columns), input(system_.values));
  }

  template <class Signature, class... Matrix>
  Sweep bind(const Kernel<Signature>& kernel, const Matrix&... a) {
    const Buffer<T> b = input(system_.b);
    const Buffer<T> diagonal = input(system_.diagonal);
    return [=, this](const View<T>& x, const View<T>& next) {
      device().launch(kernel, order_, next, residuals_, state_, x, b, diagonal, a...);
    };
  }

  const LinearSystem<T>& system_;
  Settings settings_;
  std::int64_t order_;
  Yardstick<T> yardstick_;
  Buffer<T> x_, next_, residuals_;
  Buffer<State<T>> state_;
  Buffer<Findings<T>> findings_;
  Sweep sweep_;
  Reduction<Findings<T>(In<T>, In<T>, In<T>, Value<T>)> survey_;
  Kernel<decltype(decide<T>)> decide_{"jacobi_decide", decide<T>};
  State<T> first_state_, last_state_;
  std::optional<History<T>> history_;
};

}  // namespace

template <class T>
std::unique_ptr<Run> start_solver(const Device& device, const LinearSystem<T>& system,
                                  const Settings& settings, std::span<const T> x,
                                  std::span<T> next) {
  return std::make_unique<Solver<T>>(device, system, settings, x, next);
}

template std::unique_ptr<Run> start_solver(const Device&, const LinearSystem<float>&,
                                           const Settings&, std::span<const float>,
                                           std::span<float>);
template std::unique_ptr<Run> start_solver(const Device&, const LinearSystem<double>&,
                                           const Settings&, std::span<const double>,
                                           std::span<double>);

}  // namespace crosslane::workloads::jacobi
