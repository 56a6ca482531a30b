#include "workloads/simulation/heat/heat.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <algorithm>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/framework/random.hpp"
#include "workloads/io/arrays/sparse.hpp"
#include "workloads/simulation/heat/diffusion.hpp"
#include "workloads/simulation/heat/reference.hpp"

namespace crosslane::workloads::heat {
namespace {

/// Kernels count along a row in an `int`.
constexpr std::size_t widest_grid = std::size_t{1} << 30;

template <class T>
class HeatProblem final : public Problem, public Spreadable {
 public:
  /// A `source` without values stands for a generated grid of its shape.
  HeatProblem(const Request& request, const Ranks& ranks, io::Array& source, io::Warnings& warnings)
      : ranks_(ranks),
        shape_(source.shape),
        steps_(request.options.integer("steps", 0, std::int64_t{1} << 53)) {
    grid_.dimensions = static_cast<int>(shape_.size());
    grid_.width = static_cast<std::int64_t>(shape_.back());
    grid_.height = static_cast<std::int64_t>(shape_[shape_.size() - 2]);
    grid_.depth = grid_.dimensions == 3 ? static_cast<std::int64_t>(shape_[0]) : 1;
    take_rate(request.options.number("rate"), warnings);
    const Rows own = ranks.rows_of(layers_of(grid_));
    const std::size_t layer = source.columns();
    require_host_memory(ranks, 2.0 * own.size() * layer * sizeof(T));
    if (request.files.empty()) {
      cells_ = HostArray<T>(own.size() * layer);
      const Random random(request.seed, 0);
      const std::size_t first = own.first * layer;
      for_each_piece(cells_.size(), std::size_t{1} << 18, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) cells_[i] = random.uniform<T>(first + i);
      });
    } else {
      cells_ = HostArray<T>(source.take<T>(warnings));
    }
    next_ = HostArray<T>(cells_.size());
    grid_.cells = cells_;
    grid_.next = next_;
  }

  [[nodiscard]] Facts facts() const override {
    const double cells = static_cast<double>(grid_.width) * grid_.height * grid_.depth;
    return {io::describe_shape({shape_.rbegin(), shape_.rend()}), real_name<T>,
            Cost::by_bandwidth(2 * cells * sizeof(T), cells * (2 * grid_.dimensions + 3))};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(cells_).add_array(shape_).add(grid_.rate).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_diffusion(device, grid_, steps_);
  }
  SpreadRun start_on(const Team& team) override { return spread_diffusion(team, grid_, steps_); }
  std::span<std::byte> step_output() override { return next_.bytes(); }
  void serial_step(Progress& progress) override { diffuse_serially(grid_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_diffused(grid_); }
  std::any plain_data() override { return grid_; }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (ranks_.count() == 1) return io::write_array<T>(path, next_, shape_);
    const auto give = [&](const io::TakePiece<T>& take) { ranks_.collect<T>(next_, take); };
    ranks_.index() == 0 ? io::write_array_in_pieces<T>(path, shape_, give) : give({});
  }

 private:
  void take_rate(double rate, io::Warnings& warnings) {
    if (rate < 0) throw UsageError("--rate cannot be negative");
    if (rate > std::numeric_limits<T>::max()) throw UsageError("--rate is too large for f32");
    grid_.rate = static_cast<T>(rate);
    const int neighbours = 2 * grid_.dimensions;
    if (rate * neighbours <= 1) return;
    warnings.push_back(fmt::format(
        "a --rate above 1/{} is unstable in {} dimensions: ripples may grow without end",
        neighbours, grid_.dimensions));
  }

  Ranks ranks_;
  std::vector<std::size_t> shape_;
  std::int64_t steps_;
  /// This rank's layers.
  HostArray<T> cells_, next_;
  Data<T> grid_;
};

/// The shape that "N", "WxH" or "WxHxD" means, with the width last as in a file.
std::vector<std::size_t> parse_grid_shape(std::string_view text) {
  std::vector<std::size_t> shape;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    shape.insert(shape.begin(), parse_count(text.substr(start, end - start)));
    start = end + 1;
  }
  if (shape.size() == 1) shape.push_back(shape.front());
  double cells = 1;
  for (const std::size_t extent : shape) cells *= extent;
  if (cells >= 0x1p53)
    throw UsageError(fmt::format("--size {} is more than any memory holds", text));
  return shape;
}

void require_grid(const io::Array& array) {
  const std::vector<std::size_t>& shape = array.shape;
  if (shape.size() != 2 && shape.size() != 3) {
    throw UsageError(fmt::format("{}: a grid has 2 or 3 dimensions, not {}{}", array.source,
                                 shape.size(), array.shape_hint));
  }
  if (std::ranges::min(shape) == 0) throw UsageError(array.source + ": a grid needs a cell");
  if (shape.back() > widest_grid) {
    throw UsageError(fmt::format("{}: a row has at most {} cells", array.source, widest_grid));
  }
}

}  // namespace

std::unique_ptr<Problem> load_grid(const Request& request, const Ranks& ranks,
                                   io::Warnings& warnings) {
  io::Array array = request.files.empty()
                        ? io::Array{"--size", parse_grid_shape(request.size)}
                        : read_own_rows(request.files[0], request.reading, ranks, warnings);
  require_grid(array);
  if (!request.output.empty()) io::check_array_shape(request.output, array.shape);
  return make_problem<HeatProblem>(request.precision_for(array.is_f32()), request, ranks, array,
                                   warnings);
}

Workload heat_workload() {
  return {.name = "heat",
          .summary = "Diffusion on a grid of two or three dimensions",
          .files = "GRID",
          .most_files = 1,
          .size_meaning = "WxH or WxHxD cells",
          .default_size = "4096x4096",
          .options = {{"steps", "N", "1", "Steps of time"},
                      {"rate", "R", "0.1", "The share of the Laplacian that a step adds"}},
          .check_output = io::check_array_output,
          .load = load_alone(load_grid),
          .in_short_set = false};
}

}  // namespace crosslane::workloads::heat
