#include "workloads/catalogue.hpp"
#include "workloads/linear/systems/iteration.hpp"

namespace crosslane::workloads {
namespace jacobi {

using namespace linear_systems;

template <class T>
Value<T> corrected(const Value<T>& residual, const Value<T>& x, const Value<T>& diagonal) {
  return x + residual / diagonal;
}

template <class T>
void set_up_for(Setup& setup, const System<T>& system) {
  const Task<T> task = set_up_task(setup, system, {});
  setup.plain_data(task.data());
  setup.spread(system.order, [=](const Spread& spread) {
    return std::make_shared<Iteration<T>>(spread, task, "jacobi", corrected<T>);
  });
}

void set_up(Setup& setup) {
  std::visit([&](const auto& system) { set_up_for(setup, system); }, load_system(setup));
}

}  // namespace jacobi

Workload jacobi_workload() {
  return linear_systems::with_iteration(
      {.name = "jacobi",
       .setup = jacobi::set_up,
       .summary = "Solves A x = b, dense or sparse, by Jacobi iteration",
       .spreads = true});
}

}  // namespace crosslane::workloads
