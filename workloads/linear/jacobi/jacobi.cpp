#include "workloads/linear/jacobi/jacobi.hpp"

#include "workloads/linear/systems/problem.hpp"
#include "workloads/linear/systems/reference.hpp"

namespace crosslane::workloads::jacobi {
namespace {

using namespace linear_systems;

// lines: jacobi
template <class T>
Value<T> corrected(const Value<T>& residual, const Value<T>& x, const Value<T>& diagonal) {
  return x + residual / diagonal;
}
// lines: end

template <class T>
class JacobiRun final : public Iteration<T> {
 public:
  JacobiRun(const Device& target, Task<T>& task)
      : Iteration<T>(target, task, "jacobi", corrected<T>) {}

 private:
  // lines: jacobi
  void sweep(const View<T>& x, const View<T>& next) override { this->find_residuals(x, next); }
  // lines: end
};

template <class T>
class JacobiProblem final : public IterationProblem<T>, public Spreadable {
 public:
  using IterationProblem<T>::IterationProblem;

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<JacobiRun<T>>(device, this->task());
  }
  SpreadRun start_on(const Team& team) override {
    return spread_iteration<T>(team, this->task(), "jacobi", corrected<T>);
  }
  void serial_step(Progress& progress) override { step_serially(this->data(), {}, progress); }
  Verdict check(Rounding /*rounding*/) override {
    return check_step(this->data(), {}, this->seed());
  }
  std::any plain_data() override { return this->data(); }
};

}  // namespace

std::unique_ptr<Problem> load_rows(const Request& request, const Ranks& ranks,
                                   io::Warnings& warnings) {
  return load_as<JacobiProblem>(request, ranks, warnings);
}

Workload jacobi_workload() {
  return iteration_workload("jacobi", "Solves A x = b, dense or sparse, by Jacobi iteration",
                            load_alone(load_rows));
}

}  // namespace crosslane::workloads::jacobi
