#pragma once

// What the declarations of jacobi and gauss-seidel have in common.

#include <fmt/core.h>

#include "workloads/io/arrays/array.hpp"
#include "workloads/linear/data.hpp"
#include "workloads/linear/systems/reference.hpp"

namespace crosslane::workloads::linear_systems {

/// Each step's change and residual, and for a small system its iterate.
struct History {
  /// Systems up to this order have their iterates recorded.
  static constexpr std::size_t largest_recorded_order = 100;

  /// Where it is saved, or nothing.
  std::string file;
  std::size_t components = 0;
  /// For each step its number, change, residual and components.
  std::vector<double> rows;

  [[nodiscard]] std::size_t steps() const { return rows.size() / (3 + components); }

  void write() const {
    std::vector<std::string> header{"step", "change", "residual"};
    for (std::size_t k = 1; k <= components; ++k) header.push_back(fmt::format("x{}", k));
    io::write_array<double>(file, rows, {steps(), header.size()}, header);
  }

  [[nodiscard]] Plot plot() const {
    const auto column = [&](std::size_t index) {
      std::vector<double> values;
      for (; index < rows.size(); index += 3 + components) values.push_back(rows[index]);
      return values;
    };
    const Series::Mark mark = steps() > 1 ? Series::Mark::line : Series::Mark::dots;
    return {{.title = "Convergence",
             .x = {"step"},
             .y = {"largest change; residual relative to b", true},
             .series = {{"change", mark, column(0), column(1)},
                        {"residual", mark, column(0), column(2)}}}};
  }
};

/// What an iteration works on. Its step goes from `x` to `next`, and it is solved from zero into
/// `next`.
template <class T>
struct Task {
  System<T> system;
  Array<T> x, next;
  double tolerance = 0;
  std::int64_t most_steps = 0;
  /// Null unless it is saved or plotted.
  std::shared_ptr<History> history;

  [[nodiscard]] Data<T> data() const {
    return {system.values, system.row_starts, system.columns, system.diagonal, system.b, x, next};
  }
};

/// Declares all of an iteration but its `Work`.
template <class T>
Task<T> set_up_task(Setup& setup, const System<T>& system, Places places) {
  Task<T> task{.system = system,
               .x = setup.blank<T>("x", system.order),
               .next = setup.output<T>("next", system.order),
               .tolerance = std::is_same_v<T, float> ? 1e-4 : 1e-6,
               .most_steps = setup.integer("max-steps", 1, std::int64_t{1} << 53)};
  Random(setup.seed(), 2).fill<T>(task.x, -1, 1);
  if (setup.has("tolerance")) task.tolerance = setup.number("tolerance");
  if (task.tolerance < 0) throw UsageError("--tolerance cannot be negative");
  if (setup.has("history")) {
    if (!setup.solves()) throw UsageError("--history belongs to a single run");
    io::check_array_output(setup.source("history"));
  }
  if (setup.has("history") || setup.wants_plot()) {
    const bool is_small = system.order <= History::largest_recorded_order;
    task.history =
        std::make_shared<History>(History{setup.source("history"), is_small ? system.order : 0});
    setup.plot([history = task.history] { return history->plot(); });
  }
  if (const T* zero = std::ranges::find(system.diagonal, T{0}); zero != system.diagonal.end()) {
    throw UsageError(
        fmt::format("{}: row {} has a zero on the diagonal, by which the iteration would divide; "
                    "reorder the rows, or use a solver that pivots (lu)",
                    system.source, zero - system.diagonal.begin() + 1));
  }

  const double entries = system.values.size();
  const double indices = system.columns.size() + system.row_starts.size();
  setup.cost({.bytes = (entries + 3.0 * system.order) * sizeof(T) + indices * sizeof(std::uint32_t),
              .operations = 2 * (entries + system.order)});
  setup.label({.size = std::to_string(system.order), .iterative = true});
  setup.reference(
      [=](Progress& progress) { step_serially(system, task.x, task.next, places, progress); });
  setup.check([=, seed = setup.seed()] {
    const std::size_t affordable = (1 << 26) / (system.values.size() / system.order) + 1;
    return sampled_error(
        seed, system.order, affordable, step_bound(system, !places.empty()),
        [&](std::size_t row) { return component_error(system, task.x, task.next, places, row); });
  });
  return task;
}

/// Gives a solver the options and the plot of an iteration.
inline Workload with_iteration(Workload solver) {
  solver.size = "4096";
  solver.options = {
      {"tolerance", "T", "",
       "Stop once the change and the residual are below this (default: 1e-6; in f32 1e-4)"},
      {"max-steps", "N", "100000", "Stop after this many steps"},
      {.name = "history",
       .placeholder = "FILE",
       .help = "Save each step's change and residual, and up to order 100 its iterate",
       .names_output = true}};
  solver.plot = "each step's change and residual";
  return with_system(std::move(solver));
}

}  // namespace crosslane::workloads::linear_systems
