#include "workloads/linear/systems/problem.hpp"

#include <crosslane/error.hpp>

namespace crosslane::workloads::linear_systems {
namespace {

Recipe recipe_of(const Request& request) {
  Recipe recipe{.order = static_cast<std::size_t>(parse_count(request.size)),
                .dominance = request.options.number("dominance"),
                .seed = request.seed};
  if (recipe.dominance <= 0) throw UsageError("--dominance must be above 0");
  if (request.options.has("sparse")) {
    recipe.neighbours = request.options.integer("sparse", 0, std::int64_t{1} << 31);
  }
  return recipe;
}

}  // namespace

AnySystem load_system(const Request& request, const Ranks& ranks, io::Warnings& warnings) {
  if (request.files.empty()) {
    const Recipe recipe = recipe_of(request);
    if (request.precision_for(false) == Precision::f32) {
      return generate_system<float>(recipe, ranks);
    }
    return generate_system<double>(recipe, ranks);
  }
  if (request.options.has("dominance") || request.options.has("sparse")) {
    throw UsageError("--dominance and --sparse shape a generated matrix, not one from a file");
  }
  io::Matrix a = read_own_matrix_rows(request.files[0], request.reading, ranks, warnings);
  std::optional<io::Array> b;
  if (request.files.size() > 1) b = io::read_array(request.files[1], request.reading, warnings);
  const io::Array* const dense = std::get_if<io::Array>(&a);
  const bool all_f32 = dense != nullptr && dense->is_f32() && (!b || b->is_f32());
  if (request.precision_for(all_f32) == Precision::f32) {
    return system_of<float>(a, b, ranks, warnings);
  }
  return system_of<double>(a, b, ranks, warnings);
}

Settings iteration_settings(const Request& request, double usual_tolerance) {
  const Options& options = request.options;
  Settings settings{
      .tolerance = options.has("tolerance") ? options.number("tolerance") : usual_tolerance,
      .most_steps = options.integer("max-steps", 1, std::int64_t{1} << 53),
      .records = request.wants_plot || options.has("history")};
  if (settings.tolerance < 0) throw UsageError("--tolerance cannot be negative");
  if (options.has("history")) {
    if (request.goal != Goal::solve) throw UsageError("--history belongs to a single run");
    settings.history_file = options.text("history");
    io::check_array_output(settings.history_file);
  }
  return settings;
}

Workload solver_workload(std::string name, std::string summary, Load load) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .files = "A [b]",
          .most_files = 2,
          .size_meaning = "the order of the matrix",
          .default_size = "4096",
          .options = {{"dominance", "D", "2", "A generated diagonal over the rest of its row"},
                      {"sparse", "K", "",
                       "Generate a sparse matrix, with K entries a row beside the diagonal"}},
          .check_output = io::check_array_output,
          .load = std::move(load)};
}

Workload iteration_workload(std::string name, std::string summary, Load load) {
  Workload workload = solver_workload(std::move(name), std::move(summary), std::move(load));
  workload.options.insert(
      workload.options.begin(),
      {{"tolerance", "T", "",
        "Stop once the change and the residual are below this (default: 1e-6; in f32 1e-4)"},
       {"max-steps", "N", "100000", "Stop after this many steps"},
       {.name = "history",
        .placeholder = "FILE",
        .help = "Save each step's change and residual, and up to order 100 its iterate",
        .names_output = true}});
  workload.plot = "each step's change and residual";
  return workload;
}

}  // namespace crosslane::workloads::linear_systems
