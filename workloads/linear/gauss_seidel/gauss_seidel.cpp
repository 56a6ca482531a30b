#include "workloads/linear/gauss_seidel/gauss_seidel.hpp"

#include <numeric>

#include "workloads/linear/gauss_seidel/data.hpp"
#include "workloads/linear/gauss_seidel/sweep.hpp"
#include "workloads/linear/systems/problem.hpp"
#include "workloads/linear/systems/reference.hpp"

namespace crosslane::workloads::gauss_seidel {
namespace {

template <class T>
class SweepProblem final : public linear_systems::IterationProblem<T> {
 public:
  SweepProblem(const Request& request, linear_systems::LinearSystem<T> loaded)
      : linear_systems::IterationProblem<T>(request, std::move(loaded)) {
    const auto& system = this->task().system;
    if (request.options.text("ordering") == "colour") {
      places_ = places_by_colour(system);
    } else {
      places_.resize(system.order);
      std::iota(places_.begin(), places_.end(), 0);
    }
    if (!system.is_dense() || !in_order()) schedule_ = schedule_levels(system, places_);
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    const std::uint64_t of_system = linear_systems::IterationProblem<T>::input_hash();
    return Hasher().add(of_system).add_array(places_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<SweepRun<T>>(device, this->task(), schedule_);
  }
  void serial_step(Progress& progress) override { step_serially(this->data(), places_, progress); }
  Verdict check(Rounding /*rounding*/) override {
    return check_step(this->data(), places_, this->seed());
  }
  std::any plain_data() override { return Data<T>{this->data(), in_order()}; }

 private:
  [[nodiscard]] bool in_order() const { return std::ranges::is_sorted(places_); }

  std::vector<std::uint32_t> places_;
  Schedule<T> schedule_;
};

}  // namespace

Workload workload() {
  Workload workload = linear_systems::iteration_workload(
      "gauss-seidel", "Solves A x = b, dense or sparse, by Gauss-Seidel iteration",
      load_alone(linear_systems::load_as<SweepProblem>));
  workload.options.push_back(
      {"ordering",
       "O",
       "sequential",
       "The rows' turns: in order, or by colour, which is more parallel but gives other iterates",
       {"sequential", "colour"}});
  workload.in_short_set = false;
  return workload;
}

}  // namespace crosslane::workloads::gauss_seidel
