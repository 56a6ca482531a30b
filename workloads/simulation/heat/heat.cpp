#include <fmt/core.h>

#include "workloads/catalogue.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/simulation/heat/data.hpp"
#include "workloads/simulation/heat/kernels.hpp"

namespace crosslane::workloads {
namespace heat {

/// Rows start at a multiple of this, which is a cache line or two.
constexpr int aligned_cells = 16;

template <int Dimensions, class T>
void diffuse_row(const Data<T>& grid, std::int64_t r) {
  const std::int64_t width = grid.width;
  const std::int64_t plane = width * grid.height;
  const T rate = grid.rate;
  const T* const row = &grid.cells[r * width];
  T* const next = &grid.next[r * width];
  if (!grid.is_inner_row(r % grid.height, r / grid.height))
    return void(std::copy_n(row, width, next));
  next[0] = row[0];
  next[width - 1] = row[width - 1];
  for (std::int64_t x = 1; x < width - 1; ++x) {
    T around = row[x - 1] + row[x + 1] + row[x - width] + row[x + width];
    if constexpr (Dimensions == 3) around += row[x - plane] + row[x + plane];
    next[x] = row[x] + rate * (around - 2 * Dimensions * row[x]);
  }
}

/// A cell on an edge has no terms, so any change to it is an infinite error.
template <class T>
double cell_error(const Data<T>& grid, std::int64_t index) {
  const Wider<T> own = grid.cells[index];
  const auto [row, x] = std::div(index, grid.width);
  if (x == 0 || x == grid.width - 1 || !grid.is_inner_row(row % grid.height, row / grid.height)) {
    return relative_error(grid.next[index], own, 0);
  }
  const std::array<std::int64_t, 3> strides{1, grid.width, grid.width * grid.height};
  Wider<T> flow = 0;
  Wider<T> magnitude = 0;
  for (int d = 0; d < grid.dimensions; ++d) {
    for (const Wider<T> other : {grid.cells[index - strides[d]], grid.cells[index + strides[d]]}) {
      flow += other - own;
      magnitude += std::abs(other) + std::abs(own);
    }
  }
  return relative_error(grid.next[index], own + grid.rate * flow,
                        std::abs(own) + grid.rate * magnitude);
}

/// Returns the grid's dimensions.
int size_grid(Setup& setup) {
  // The peers count along a row in an `int`.
  constexpr std::int64_t widest = 1 << 30;
  std::vector<std::int64_t> sizes = setup.sizes();
  if (sizes.size() == 1 && !setup.has_files()) sizes.push_back(sizes.front());
  if (sizes.size() != 2 && sizes.size() != 3) {
    setup.refuse_sizes(fmt::format("a grid has 2 or 3 dimensions, not {}", sizes.size()));
  }
  if (std::ranges::min(sizes) == 0) setup.refuse_sizes("a grid needs a cell");
  setup.resize(sizes);
  if (sizes[0] > widest) setup.refuse_sizes(fmt::format("a row has at most {} cells", widest));
  return static_cast<int>(sizes.size());
}

template <class T>
T rate_of(const Setup& setup, int dimensions) {
  const double rate = setup.number("rate");
  if (rate < 0) throw UsageError("--rate cannot be negative");
  if (rate > std::numeric_limits<T>::max()) throw UsageError("--rate is too large for f32");
  if (rate * 2 * dimensions > 1) {
    setup.warnings().push_back(fmt::format(
        "a --rate above 1/{} is unstable in {} dimensions: ripples may grow without end",
        2 * dimensions, dimensions));
  }
  return static_cast<T>(rate);
}

/// Of a solid, the plane in its middle.
template <class T>
void plot_field(Setup& setup, const Array<T>& own_cells, std::int64_t steps) {
  const Extent size = setup.extent();
  const auto gathered = std::make_shared<std::vector<T>>();
  if (setup.wants_plot() && setup.ranks().count() > 1) {
    setup.report([=, ranks = setup.ranks()](Result&, io::Warnings&) {
      *gathered = ranks.gather(std::span<const T>(own_cells));
    });
  }
  setup.plot([=] {
    const std::int64_t plane = size.z / 2;
    const T* const cells =
        (gathered->empty() ? own_cells.data() : gathered->data()) + plane * size.x * size.y;
    const auto value = [=](std::int64_t x, std::int64_t y) { return cells[y * size.x + x]; };
    constexpr int most_slender = 8;
    return compare::Plot{
        {.title = fmt::format("The field after {} step{}{}", steps, steps == 1 ? "" : "s",
                              size.z > 1 ? fmt::format(", in the plane z = {}", plane) : ""),
         .x = {"x"},
         .y = {"y"},
         .keeps_shape = std::max(size.x, size.y) <= most_slender * std::min(size.x, size.y),
         .heat_map = {size.x, size.y, value}}};
  });
}

template <class T>
void set_up(Setup& setup) {
  const int dimensions = size_grid(setup);
  const Extent size = setup.extent();
  const double count = 1.0 * size.x * size.y * size.z;
  const T rate = rate_of<T>(setup, dimensions);
  const std::int64_t steps = setup.integer("steps", 0, std::int64_t{1} << 53);
  setup.require_memory(2 * count * sizeof(T) / setup.ranks().count());
  const Array cells = setup.input<T>("GRID");
  const Array next = setup.output<T>("next");
  setup.pad_rows(aligned_cells);
  setup.repeat(steps, cells, next);
  setup.cost({.bytes = 2 * count * sizeof(T), .operations = count * (2 * dimensions + 3)});

  const Kernel kernel{"heat", diffuse<T>};
  setup.step([=](const Buffers& on) {
    const Rows layers = on.rows();
    const std::int64_t pitch = (size.x + aligned_cells - 1) / aligned_cells * aligned_cells;
    on.device().launch(
        kernel,
        dimensions == 3 ? Extent(pitch, size.y, layers.size()) : Extent(pitch, layers.size()),
        on[next], on[cells], rate, size.x, pitch, layers.first, dimensions == 3 ? size.z : size.y,
        dimensions);
  });

  const Data<T> grid{dimensions, size.x, size.y, size.z, rate, cells, next};
  setup.plain_data(grid);
  setup.reference([=](Progress& progress) {
    progress.each(size.y * size.z, size.x, [&](std::int64_t row) {
      dimensions == 2 ? diffuse_row<2>(grid, row) : diffuse_row<3>(grid, row);
    });
  });
  setup.check([=] {
    return worst_error(cells.size(), 1 << 16, (2 * dimensions + 3) * unit_roundoff<T>,
                       [&](std::int64_t index) { return cell_error(grid, index); });
  });

  plot_field(setup, next, steps);
  setup.field("width", size.x);
  setup.field("height", size.y);
  setup.field("depth", size.z);
  setup.field("steps", steps);
}

}  // namespace heat

Workload heat_workload() {
  return {.name = "heat",
          .setup = by_precision(heat::set_up<float>, heat::set_up<double>),
          .summary = "Diffusion on a grid of two or three dimensions",
          .size = "4096x4096",
          .files = {"GRID"},
          .options = {{"steps", "N", "1", "Steps of time"},
                      {"rate", "R", "0.1", "The share of the Laplacian that a step adds"}},
          .size_meaning = "WxH or WxHxD cells",
          .check_output = io::check_array_output,
          .plot = "the field after the last step",
          .halo = 1,
          .by_default = false};
}

}  // namespace crosslane::workloads
