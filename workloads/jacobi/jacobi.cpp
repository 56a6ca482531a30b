#include "workloads/jacobi/jacobi.hpp"

#include <crosslane/error.hpp>

#include "workloads/hash.hpp"
#include "workloads/jacobi/reference.hpp"
#include "workloads/jacobi/solver.hpp"
#include "workloads/random.hpp"

namespace crosslane::workloads::jacobi {
namespace {

Settings solver_settings(const Request& request, double usual_tolerance) {
  const Options& options = request.options;
  Settings settings{
      .tolerance = options.has("tolerance") ? options.number("tolerance") : usual_tolerance,
      .most_steps = options.integer("max-steps", 1, std::int64_t{1} << 53)};
  if (settings.tolerance < 0) throw UsageError("--tolerance cannot be negative");
  if (options.has("history")) {
    if (request.goal != Goal::solve) throw UsageError("--history belongs to a single run");
    settings.history = options.text("history");
    if (settings.history == request.output) throw UsageError("--history and -o name the same file");
    io::check_array_output(settings.history);
  }
  return settings;
}

template <class T>
class SystemProblem final : public Problem {
 public:
  SystemProblem(const Request& request, const Recipe& recipe)
      : SystemProblem(request, generate_system<T>(recipe)) {}

  SystemProblem(const Request& request, io::Matrix& a, std::optional<io::Array>& b,
                io::Warnings& warnings)
      : SystemProblem(request, system_of<T>(a, b, warnings)) {}

  [[nodiscard]] Facts facts() const override {
    const double entries = system_.values.size();
    const double order = system_.order;
    const double indices = system_.columns.size() + system_.row_starts.size();
    const double bytes = (entries + 3 * order) * sizeof(T) + indices * sizeof(std::uint32_t);
    return {std::to_string(system_.order), real_name<T>,
            Cost::by_bandwidth(bytes, 2 * entries + 2 * order), true};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    Hasher hasher;
    hasher.add_array(system_.values).add_array(system_.row_starts).add_array(system_.columns);
    return hasher.add_array(system_.b).add_array(x_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_solver<T>(device, system_, settings_, x_, next_);
  }
  std::span<std::byte> step_output() override { return next_.bytes(); }
  void serial_step(Progress& progress) override { step_serially(data(), progress); }
  Verdict check(Rounding /*rounding*/) override { return check_step(data(), seed_); }
  std::any plain_data() override { return data(); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    io::write_array<T>(path, next_, {next_.size()});
  }

 private:
  SystemProblem(const Request& request, LinearSystem<T> system)
      : settings_(solver_settings(request, std::is_same_v<T, float> ? 1e-4 : 1e-6)),
        seed_(request.seed),
        system_(std::move(system)),
        x_(system_.order),
        next_(system_.order) {
    Random(seed_, 2).fill<T>(x_, -1, 1);
  }

  Data<T> data() {
    return {system_.values, system_.row_starts, system_.columns, system_.diagonal, system_.b, x_,
            next_};
  }

  Settings settings_;
  std::uint64_t seed_;
  LinearSystem<T> system_;
  HostArray<T> x_, next_;
};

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

std::unique_ptr<Problem> load_system(const Request& request, io::Warnings& warnings) {
  if (request.files.empty()) {
    return make_problem<SystemProblem>(request.precision_for(false), request, recipe_of(request));
  }
  if (request.options.has("dominance") || request.options.has("sparse")) {
    throw UsageError("--dominance and --sparse shape a generated matrix, not one from a file");
  }
  io::Matrix a = io::read_matrix(request.files[0], request.reading, warnings);
  std::optional<io::Array> b;
  if (request.files.size() > 1) b = io::read_array(request.files[1], request.reading, warnings);
  const io::Array* const dense = std::get_if<io::Array>(&a);
  const bool all_f32 = dense != nullptr && dense->is_f32() && (!b || b->is_f32());
  return make_problem<SystemProblem>(request.precision_for(all_f32), request, a, b, warnings);
}

}  // namespace

Workload jacobi_workload() {
  return {.name = "jacobi",
          .summary = "Solves A x = b, dense or sparse, by Jacobi iteration",
          .files = "A [b]",
          .most_files = 2,
          .size_meaning = "the order of the matrix",
          .default_size = "4096",
          .options = {{"tolerance", "T", "",
                       "Stop once the change and the residual are below this (default 1e-6; in f32 "
                       "1e-4)"},
                      {"max-steps", "N", "100000", "Stop after this many steps"},
                      {"history", "FILE", "",
                       "Save each step's change and residual, and up to order 100 its iterate"},
                      {"dominance", "D", "2", "A generated diagonal over the rest of its row"},
                      {"sparse", "K", "",
                       "Generate a sparse matrix, with K entries a row beside the diagonal"}},
          .check_output = io::check_array_output,
          .load = load_system};
}

}  // namespace crosslane::workloads::jacobi
