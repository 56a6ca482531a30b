#include "workloads/linear/lu/lu.hpp"

#include <crosslane/algorithms/lu.hpp>

#include "workloads/linear/lu/reference.hpp"
#include "workloads/linear/lu/refinement.hpp"
#include "workloads/linear/systems/problem.hpp"

namespace crosslane::workloads::lu {
namespace {

using linear_systems::LinearSystem;

template <class T>
class FactorRun final : public Run {
 public:
  FactorRun(const Device& target, const Data<T>& data, std::string dominance)
      : Run(target),
        data_(data),
        dominance_(std::move(dominance)),
        a_(input(data.a, data.b.size(), data.b.size())),
        factors_(aligned_rows<T>(a_.width(), a_.height())),
        b_(input(data.b)),
        x_(output(data.x)),
        lu_(target, factors_) {}

  void restore() override { device().queue().copy(factors_, a_); }

  void step() override {
    lu_.factor(device().queue());
    lu_.solve(device().queue(), x_, b_);
  }

  void solve(Progress& /*progress*/) override {
    restore();
    step();
  }

  Result result(io::Warnings& /*warnings*/) override {
    Result result;
    std::string status = "solved";
    double residual = NAN;
    const auto is_finite = [](T value) { return std::isfinite(value); };
    if (!std::ranges::all_of(data_.a, is_finite) || !std::ranges::all_of(data_.b, is_finite)) {
      status = "diverged";
      result.failure = "there is no solution, since A or b holds a NaN or an infinity";
    } else if (const Outcome outcome = settle(device(), lu_, factors_, data_);
               outcome.singular_column) {
      status = "singular";
      result.failure = "the matrix is singular in " + std::string(real_name<T>) +
                       ": elimination leaves no pivot in column " +
                       std::to_string(*outcome.singular_column + 1);
    } else if (!std::ranges::all_of(data_.x, is_finite)) {
      status = "diverged";
      result.failure = "the solution overflows " + std::string(real_name<T>);
    } else if (outcome.misses_equations) {
      status = "diverged";
      result.failure = "no x was found that meets the equations in " + std::string(real_name<T>) +
                       ": the entries grow too much in elimination, or the solution underflows";
    } else {
      residual = outcome.residual;
    }
    result.has_output = result.failure.empty();
    result.fields = {{"status", status},
                     {"steps", std::int64_t{1}},
                     {"residual", residual},
                     {"dominance", dominance_}};
    return result;
  }

 private:
  Data<T> data_;
  std::string dominance_;
  View<T, 2> a_, factors_;
  Buffer<T> b_, x_;
  Lu<T> lu_;
};

/// The factors of a sparse matrix fill in.
template <class T>
LinearSystem<T> made_dense(LinearSystem<T> system) {
  if (system.is_dense()) return system;
  HostArray<T> values;
  try {
    values = HostArray<T>(system.order * system.order);
  } catch (const OutOfMemoryError& error) {
    throw OutOfMemoryError(system.source + ": lu needs the matrix dense, which jacobi and " +
                           "gauss-seidel do not: " + error.what());
  }
  for (std::size_t row = 0; row < system.order; ++row) {
    system.for_each_entry(
        row, [&](std::size_t column, T value) { values[row * system.order + column] = value; });
  }
  system.values = std::move(values);
  system.row_starts = {};
  system.columns = {};
  return system;
}

template <class T>
class FactorProblem final : public Problem {
 public:
  FactorProblem(const Request& /*request*/, LinearSystem<T> system)
      : dominance_(dominance_of(system)),
        system_(made_dense(std::move(system))),
        x_(system_.order) {}

  [[nodiscard]] Facts facts() const override {
    const double order = system_.order;
    const double operations = (2 * order / 3 + 2) * order * order;
    const double bytes = 2 * (order + 1) * order * sizeof(T);
    return {std::to_string(system_.order), real_name<T>,
            Cost{bytes, operations, operations / 1e12, "TFLOP/s"}, true};
  }

  [[nodiscard]] std::uint64_t input_hash() const override { return system_.hasher().value(); }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<FactorRun<T>>(device, data(), dominance_);
  }
  std::span<std::byte> step_output() override { return x_.bytes(); }
  void serial_step(Progress& progress) override { solve_serially(data(), progress); }
  Verdict check(Rounding /*rounding*/) override { return check_solution(data()); }
  std::any plain_data() override { return data(); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    io::write_array<T>(path, x_, {x_.size()});
  }

 private:
  Data<T> data() { return {system_.values, system_.b, x_}; }

  std::string dominance_;
  LinearSystem<T> system_;
  HostArray<T> x_;
};

}  // namespace

Workload lu_workload() {
  Workload workload = linear_systems::solver_workload(
      "lu", "Solves A x = b by LU factorisation with partial pivoting",
      load_alone(linear_systems::load_as<FactorProblem>));
  workload.default_size = "1024";
  workload.in_short_set = false;
  return workload;
}

}  // namespace crosslane::workloads::lu
