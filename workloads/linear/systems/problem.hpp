#pragma once

// What the solvers' workloads have in common: their input, their options and their output.

#include <variant>

#include <crosslane/compare/random.hpp>
#include "workloads/framework/problem.hpp"
#include "workloads/linear/systems/data.hpp"
#include "workloads/linear/systems/iteration.hpp"

namespace crosslane::workloads::linear_systems {

using AnySystem = std::variant<LinearSystem<float>, LinearSystem<double>>;

/// Reads or generates A and b in the precision that suits the request. Throws `UsageError`.
[[nodiscard]] AnySystem load_system(const Request& request, const Ranks& ranks,
                                    io::Warnings& warnings);

/// A `LoadForRank` for a problem that is made from a request and a `LinearSystem`.
template <template <class> class Typed>
std::unique_ptr<Problem> load_as(const Request& request, const Ranks& ranks,
                                 io::Warnings& warnings) {
  return std::visit(
      [&]<class T>(LinearSystem<T>&& system) -> std::unique_ptr<Problem> {
        return std::make_unique<Typed<T>>(request, std::move(system));
      },
      load_system(request, ranks, warnings));
}

using Load = decltype(Workload::load);

/// A workload that takes A and b, with the generator's options.
[[nodiscard]] Workload solver_workload(std::string name, std::string summary, Load load);

/// The same with the options and the plot of an iteration.
[[nodiscard]] Workload iteration_workload(std::string name, std::string summary, Load load);

[[nodiscard]] Settings iteration_settings(const Request& request, double usual_tolerance);

/// All of a problem but its method.
template <class T>
class IterationProblem : public Problem {
 public:
  IterationProblem(const Request& request, LinearSystem<T> system)
      : task_{.system = std::move(system),
              .settings = iteration_settings(request, std::is_same_v<T, float> ? 1e-4 : 1e-6)},
        seed_(request.seed) {
    require_diagonal(task_.system);
    task_.x = HostArray<T>(task_.system.order);
    task_.next = HostArray<T>(task_.system.order);
    Random(seed_, 2).fill<T>(task_.x, -1, 1);
  }

  [[nodiscard]] Facts facts() const override {
    const LinearSystem<T>& system = task_.system;
    const double entries = system.values.size();
    const double order = system.order;
    const double indices = system.columns.size() + system.row_starts.size();
    const double bytes = (entries + 3 * order) * sizeof(T) + indices * sizeof(std::uint32_t);
    return {std::to_string(system.order), real_name<T>,
            Cost::by_bandwidth(bytes, 2 * entries + 2 * order), true};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return task_.system.hasher().add_array(task_.x).value();
  }

  std::span<std::byte> step_output() override { return task_.next.bytes(); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (task_.system.ranks.index() == 0) io::write_array<T>(path, task_.next, {task_.next.size()});
  }

  [[nodiscard]] Plot plot() const override { return task_.history.plot(); }

 protected:
  [[nodiscard]] Task<T>& task() { return task_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  [[nodiscard]] Data<T> data() {
    const LinearSystem<T>& system = task_.system;
    return {system.values, system.row_starts, system.columns, system.diagonal,
            system.b,      task_.x,           task_.next};
  }

 private:
  Task<T> task_;
  std::uint64_t seed_;
};

}  // namespace crosslane::workloads::linear_systems
