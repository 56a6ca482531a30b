#include <crosslane/crosslane.hpp>

#include <fmt/core.h>
#include <crosslane/algorithms/lu.hpp>

#include "workloads/catalogue.hpp"
#include "workloads/linear/lu/reference.hpp"
#include "workloads/linear/systems/system.hpp"

namespace crosslane::workloads {
namespace lu {

using linear_systems::System;

/// Unwritten memory whose rows start at multiples of 16 bytes.
template <class T>
View<T, 2> aligned_square(const Device& device, std::int64_t order) {
  std::int64_t pitch = order;
  while (pitch * sizeof(T) % 16 != 0) ++pitch;
  return device.buffer<T>(pitch * order).as_2d(order, order, pitch);
}

template <class T>
class Elimination final : public Work {
 public:
  Elimination(const Buffers& on, const System<T>& system, const Data<T>& data)
      : device_(on.device()),
        system_(system),
        data_(data),
        a_(on.in_rows(data.a, system.order)),
        factors_(aligned_square<T>(device_, system.order)),
        b_(on[data.b]),
        x_(on[data.x]),
        lu_(device_, factors_) {}

  void restore() override { device_.queue().copy(factors_, a_); }

  void step() override {
    lu_.factor(device_.queue());
    lu_.solve(device_.queue(), x_, b_);
  }

  void report(Result& result, Warnings& /*warnings*/) override {
    using linear_systems::is_finite;
    const char* const type = std::is_same_v<T, float> ? "f32" : "f64";
    std::string status = "diverged";
    double residual = NAN;
    if (!is_finite<T>(data_.a) || !is_finite<T>(data_.b)) {
      result.failure = "there is no solution, since A or b holds a NaN or an infinity";
    } else if (const Outcome outcome = settle(); outcome.singular_column) {
      status = "singular";
      result.failure =
          fmt::format("the matrix is singular in {}: elimination leaves no pivot in column {}",
                      type, *outcome.singular_column + 1);
    } else if (!is_finite<T>(data_.x)) {
      result.failure = fmt::format("the solution overflows {}", type);
    } else if (outcome.misses_equations()) {
      result.failure = fmt::format(
          "no x was found that meets the equations in {}: the entries grow too much in "
          "elimination, or the solution underflows",
          type);
    } else {
      status = "solved";
      residual = outcome.residual.against_b;
    }
    result.has_output = result.failure.empty();
    result.fields = {{"status", status},
                     {"steps", std::int64_t{1}},
                     {"residual", residual},
                     {"dominance", dominance_of(system_)}};
  }

 private:
  struct Outcome {
    std::optional<std::int64_t> singular_column;
    Residual<T> residual;

    /// Whether half the digits of an equation are lost.
    [[nodiscard]] bool misses_equations() const {
      return !(residual.against_terms.passed() ||
               residual.backward.error <= std::sqrt(unit_roundoff<T>));
    }
  };

  /// Pivots are chosen by the sizes of the rows, which unknowns of very different scales distort.
  /// So x is improved where an equation does not hold within the rounding of its terms.
  Outcome settle() {
    Outcome first{lu_.singular_column()};
    if (!first.singular_column) {
      first.residual = refine(std::vector<T>(system_.order, 1), data_);
      if (first.residual.against_terms.passed()) return first;
    }
    const std::vector<T> scales = factor_with_even_columns();
    if (lu_.singular_column()) return first;
    std::vector<T> x(system_.order);
    const Residual<T> residual = refine(scales, {data_.a, data_.b, x});
    if (!first.singular_column && !residual.against_terms.passed()) return first;
    std::ranges::copy(x, data_.x.begin());
    return {.residual = residual};
  }

  /// Iterative refinement of `data.x`, with the factors of A after its columns were multiplied by
  /// `scales`.
  Residual<T> refine(const std::vector<T>& scales, const Data<T>& data) {
    constexpr int most_rounds = 5;
    Residual<T> residual = residual_of(data);
    for (int round = 0; round < most_rounds && !residual.against_terms.passed(); ++round) {
      const Buffer<T> correction = device_.buffer<T>(std::ssize(data.x));
      lu_.solve(device_.queue(), correction, device_.buffer(residual.components));
      std::vector<T> x = correction.read();
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = data.x[i] + x[i] * scales[i];
      std::ranges::copy(x, data.x.begin());
      const double before = residual.against_terms.error;
      residual = residual_of(data);
      if (residual.against_terms.error > before / 2) break;
    }
    return residual;
  }

  /// Factors A with the largest entry of each column brought near 1, and gives the scales.
  std::vector<T> factor_with_even_columns() {
    const std::size_t order = system_.order;
    std::vector<T> scales(order);
    for (std::size_t k = 0; k < data_.a.size(); ++k) {
      scales[k % order] = std::max(scales[k % order], std::abs(data_.a[k]));
    }
    std::ranges::transform(scales, scales.begin(), weight_for<T>);
    HostArray<T> scaled(data_.a);
    for (std::size_t k = 0; k < scaled.size(); ++k) scaled[k] *= scales[k % order];
    device_.queue().write(factors_, std::span<const T>(scaled));
    lu_.factor(device_.queue());
    device_.finish();
    return scales;
  }

  Device device_;
  System<T> system_;
  Data<T> data_;
  View<T, 2> a_, factors_;
  Buffer<T> b_, x_;
  Lu<T> lu_;
};

/// The factors of a sparse matrix fill in.
template <class T>
Array<T> dense_values(Setup& setup, const System<T>& system) {
  if (system.is_dense()) return system.values;
  Array<T> values;
  try {
    setup.require_memory(1.0 * system.order * system.order * sizeof(T));
    values = setup.blank<T>("dense", system.order * system.order);
  } catch (const OutOfMemoryError& error) {
    throw OutOfMemoryError(system.source + ": lu needs the matrix dense, which jacobi and " +
                           "gauss-seidel do not: " + error.what());
  }
  for (std::size_t row = 0; row < system.order; ++row) {
    system.for_each_entry(
        row, [&](std::size_t column, T value) { values[row * system.order + column] = value; });
  }
  return values;
}

template <class T>
void set_up_for(Setup& setup, const System<T>& system) {
  const Data<T> data{dense_values(setup, system), system.b, setup.output<T>("x", system.order)};
  const double order = system.order;
  const double operations = (2 * order / 3 + 2) * order * order;
  setup.cost({.bytes = 2 * (order + 1) * order * sizeof(T),
              .operations = operations,
              .amount = operations / 1e12,
              .unit = "TFLOP/s"});
  setup.label({.size = std::to_string(system.order), .iterative = true});
  setup.step<Elimination<T>>(system, data);
  setup.plain_data(data);
  setup.reference([=](Progress& progress) { solve_serially(data, progress); });
  setup.check([=] { return residual_of(data).backward; });
}

void set_up(Setup& setup) {
  std::visit([&](const auto& system) { set_up_for(setup, system); },
             linear_systems::load_system(setup));
}

}  // namespace lu

Workload lu_workload() {
  return linear_systems::with_system(
      {.name = "lu",
       .setup = lu::set_up,
       .summary = "Solves A x = b by LU factorisation with partial pivoting",
       .size = "1024",
       .by_default = false});
}

}  // namespace crosslane::workloads
