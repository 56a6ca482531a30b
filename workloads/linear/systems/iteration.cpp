#include "workloads/linear/systems/iteration.hpp"

#include <fmt/format.h>

#include <cmath>

#include "workloads/linear/systems/kernels.hpp"

namespace crosslane::workloads::linear_systems {

template <class T>
Iteration<T>::Iteration(const Device& target, Task<T>& task, const std::string& name,
                        Derive<T> derive)
    : Run(target),
      task_(task),
      order_(task.system.order),
      x_(input(task.x)),
      next_(output(task.next)),
      diagonal_(input(task.system.diagonal)),
      residuals_(target.buffer<T>(order_)),
      referee_(target, name, task.system.b, task.system.diagonal) {
  const LinearSystem<T>& system = task.system;
  // lines: jacobi
  if (system.is_dense()) {
    dense_matrix_ = input(system.values, order_, order_);
    bind(Kernel{name, residual_kernel<T, In<T, 2>>(derive)}, dense_matrix_);
  } else {
    using Indices = In<std::uint32_t>;
    bind(Kernel{name + "_sparse", residual_kernel<T, Indices, Indices, In<T>>(derive)},
         input(system.row_starts), input(system.columns), input(system.values));
  }
  // lines: end
}

template <class T>
template <class Signature, class... Matrix>
void Iteration<T>::bind(const Kernel<Signature>& kernel, const Matrix&... a) {
  const Buffer<T> b = input(task_.system.b);
  // lines: jacobi
  residuals_of_ = [=, this](const View<T>& x, const View<T>& derived) {
    device().launch(kernel, order_, derived, residuals_, state(), x, x, b, diagonal_, a...);
  };
  // lines: end
}

template <class T>
void Iteration<T>::pass(const View<T>& x, const View<T>& next, T tolerance,
                        std::int64_t most_steps) {
  sweep(x, next);
  referee_.judge(x, next, residuals_, tolerance, most_steps);
}

template <class T>
void Iteration<T>::restore() {
  referee_.restore();
}

template <class T>
void Iteration<T>::step() {
  pass(x_, next_, 0, std::numeric_limits<std::int64_t>::max());
}

template <class T>
void Iteration<T>::solve(Progress& progress) {
  const Settings& settings = task_.settings;
  const std::array iterates{device().buffer(std::vector<T>(order_)),
                            device().template buffer<T>(order_)};
  std::optional<Recorder<T>> recorder;
  if (settings.records) recorder.emplace(device(), order_, batch(), task_.history);
  restore();
  std::int64_t passes = 0;
  do {
    for (std::int64_t slot = 0; slot < batch(); ++slot, ++passes) {
      const Buffer<T>& x = iterates[passes % 2];
      pass(x, iterates[1 - passes % 2], settings.tolerance, settings.most_steps);
      if (recorder) recorder->note(slot, state(), x);
    }
    last_state_ = state().read().front();
    if (recorder) recorder->collect_batch();
    progress.report(last_state_.steps, settings.most_steps);
  } while (last_state_.status == status::running);
  device().queue().copy(next_, iterates[last_state_.steps % 2]);
}

template <class T>
Result Iteration<T>::result(io::Warnings& /*warnings*/) {
  return conclude(task_, last_state_);
}

template <class T>
Result conclude(const Task<T>& task, const State<T>& last) {
  const LinearSystem<T>& system = task.system;
  if (!task.settings.history_file.empty() && system.ranks.index() == 0) {
    task.history.write(task.settings.history_file);
  }
  const std::string dominance = dominance_of(system);
  Result result;
  std::string name = "converged";
  if (last.status == status::out_of_steps) {
    name = "max-steps";
    result.failure = fmt::format("no convergence by step {}, where the residual is {:.3g}",
                                 last.steps, last.residual);
    if (last.residual < task.settings.tolerance) {
      result.failure += fmt::format(", the scaled residual {:.3g} and the change {:.3g}",
                                    last.scaled_residual, last.change);
    }
  } else if (last.status == status::diverged) {
    name = "diverged";
    const char* cause = dominance == "none" ? "; A is not diagonally dominant" : "";
    const auto is_finite = [](T value) { return std::isfinite(value); };
    double faulty_ranks = std::ranges::all_of(system.values, is_finite) ? 0 : 1;
    system.ranks.sum({&faulty_ranks, 1});
    if (faulty_ranks > 0) {
      cause = "; A holds a NaN or an infinity";
    } else if (!std::ranges::all_of(system.b, is_finite)) {
      cause = "; b holds a NaN or an infinity";
    }
    result.failure = fmt::format("the iteration diverged by step {}{}", last.steps, cause);
    result.has_output = false;
  }
  result.fields = {{"status", name},
                   {"steps", last.steps},
                   {"residual", double{last.residual}},
                   {"scaled_residual", double{last.scaled_residual}},
                   {"dominance", dominance}};
  return result;
}

template Result conclude(const Task<float>&, const State<float>&);
template Result conclude(const Task<double>&, const State<double>&);
template class Iteration<float>;
template class Iteration<double>;

}  // namespace crosslane::workloads::linear_systems
