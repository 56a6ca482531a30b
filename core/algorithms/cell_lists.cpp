#include "core/algorithms/scratch.hpp"

#include <crosslane/algorithms/cell_lists.hpp>
#include <crosslane/algorithms/scan.hpp>
#include <crosslane/algorithms/sort.hpp>
#include <crosslane/atomic.hpp>

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace crosslane {
namespace {

using detail::field;
using detail::for_each_field;

/// The cell's place along x, y and z. It never falls as a coordinate rises, however it rounds.
template <class T, int D>
std::array<Value<int>, 3> cell_place(const Value<CellGrid<T, D>>& grid,
                                     const Value<Vec<T, D>>& point) {
  using Point = Vec<T, D>;
  std::array<Value<int>, 3> place;
  for_each_field<Point>([&](auto d) {
    const Value<T> along = field<Point, d>(point) - field<Point, d>(grid.low);
    const Value<int> last = field<Vec<int, D>, d>(grid.counts) - 1;
    place[d] = clamp(cast<int>(along * grid.cells_per_length), 0, last);
  });
  return place;
}

template <class T, int D>
Value<int> cell_number(const Value<CellGrid<T, D>>& grid, const std::array<Value<int>, 3>& place) {
  return (place[2] * grid.counts.y + place[1]) * grid.counts.x + place[0];
}

/// Cells of `size`, or larger ones where there would be many more cells than particles.
template <class T, int D>
CellGrid<T, D> cover_with_cells(const Vec<T, D>& low, const Vec<T, D>& high, double size,
                                std::int64_t particles) {
  std::array<double, D> sides{};
  for_each_field<Vec<T, D>>([&](auto d) {
    sides[d] = field<Vec<T, D>, d>(high) - field<Vec<T, D>, d>(low);
    if (sides[d] >= 0 && std::isfinite(sides[d])) return;
    throw UsageError("cell lists: the box must be finite, with no side of negative length");
  });
  if (!(size >= std::numeric_limits<T>::min()) || !std::isfinite(size)) {
    throw UsageError("cell lists: the size of a cell must be positive and finite");
  }
  const auto count_along = [&](double side) { return std::fmax(std::ceil(side / size), 1); };
  const auto cell_count = [&] {
    double count = 1;
    for (const double side : sides) count *= count_along(side);
    return count;
  };
  while (cell_count() > std::fmin(8.0 * particles + 64, 1 << 29)) size *= 1.125;

  CellGrid<T, D> grid{low, static_cast<T>(1 / size), {}};
  for_each_field<Vec<int, D>>([&](auto d) {
    field<Vec<int, D>, d>(grid.counts) = static_cast<int>(count_along(sides[d]));
  });
  return grid;
}

void clear_cell_counts(const Out<std::uint32_t>& counts) { counts[item()] = 0; }

template <class T, int D>
void assign_to_cells(const Out<std::uint32_t>& keys, const Out<std::uint32_t>& order,
                     const InOut<std::uint32_t>& counts, const In<Vec<T, D>>& positions,
                     const Value<CellGrid<T, D>>& grid) {
  const Value<int> cell = cell_number(grid, cell_place(grid, positions[item()]));
  keys[item()] = cast<std::uint32_t>(cell);
  order[item()] = cast<std::uint32_t>(item());
  Atomic(counts[cell]).add(1);
}

template <class T, int D>
void gather_entries(const Out<CellEntry<T, D>>& entries, const In<std::uint32_t>& order,
                    const In<Vec<T, D>>& positions) {
  const Value<std::uint32_t> index = order[item()];
  entries[item()] = Value<CellEntry<T, D>>(positions[index], index);
}

}  // namespace

template <Real T, int D>
struct CellLists<T, D>::Builder {
  Device device;
  Kernel<void(Out<std::uint32_t>)> clear;
  Kernel<void(Out<std::uint32_t>, Out<std::uint32_t>, InOut<std::uint32_t>, In<Point>, Value<Grid>)>
      assign;
  Kernel<void(Out<Entry>, In<std::uint32_t>, In<Point>)> gather;
  Scan<std::uint32_t> scan;
  Sort<std::uint32_t, std::uint32_t> sort;
  detail::Scratch starts{sizeof(std::uint32_t)}, keys{sizeof(std::uint32_t)},
      order{sizeof(std::uint32_t)};
  detail::Scratch entries{sizeof(Entry)};
};

template <Real T, int D>
CellLists<T, D>::CellLists(const Device& device, Location where)
    : builder_(
          std::make_unique<Builder>(Builder{device,
                                            {"cells_clear", clear_cell_counts, {}, where},
                                            {"cells_assign", assign_to_cells<T, D>, {}, where},
                                            {"cells_gather", gather_entries<T, D>, {}, where},
                                            Scan<std::uint32_t>(device, where),
                                            Sort<std::uint32_t, std::uint32_t>(device, where)})) {}

template <Real T, int D>
CellLists<T, D>::CellLists(CellLists&& other) noexcept = default;
template <Real T, int D>
CellLists<T, D>& CellLists<T, D>::operator=(CellLists&& other) noexcept = default;
template <Real T, int D>
CellLists<T, D>::~CellLists() = default;

template <Real T, int D>
void CellLists<T, D>::build(const Queue& queue, const View<Point>& positions, const Point& low,
                            const Point& high, T cell_size, Location where) {
  const builder::CalledFrom call(where);
  Builder& own = *builder_;
  const std::int64_t count = positions.size();
  if (count > std::numeric_limits<std::int32_t>::max()) {
    throw UsageError(fmt::format("cell lists: {} particles are more than 2^31 - 1", count));
  }
  grid_ = cover_with_cells(low, high, cell_size, count);
  std::uint32_t cells = 1;
  detail::for_each_scalar<Vec<int, D>>(grid_.counts, [&](int n, std::size_t) { cells *= n; });
  starts_ = View<std::uint32_t>(own.starts.first(own.device, cells + 1));
  entries_ = View<Entry>(own.entries.first(own.device, count));
  const View<std::uint32_t> keys(own.keys.first(own.device, count));
  const View<std::uint32_t> order(own.order.first(own.device, count));

  queue.launch(own.clear, starts_.size(), starts_);
  queue.launch(own.assign, count, keys, order, starts_, positions, grid_);
  own.scan.exclusive(queue, starts_, starts_);
  own.sort.enqueue(queue, keys, order, {0, static_cast<int>(std::bit_width(cells - 1))});
  queue.launch(own.gather, count, entries_, order, positions);
}

template <class T, int D, class>
void for_each_neighbour(const Value<CellGrid<T, D>>& grid, const In<std::uint32_t>& starts,
                        const In<CellEntry<T, D>>& entries,
                        const std::type_identity_t<Value<Vec<T, D>>>& point,
                        const std::type_identity_t<Value<T>>& radius,
                        const detail::NeighbourVisit<T, D>& visit, Location where) {
  const builder::CalledFrom call(where);
  // A little farther than any particle that rounding could bring within the radius.
  const Value<T> reach = max(radius, 0) * (1 + 8 * std::numeric_limits<T>::epsilon());
  const std::array<Value<int>, 3> first = cell_place<T, D>(grid, point - reach);
  const std::array<Value<int>, 3> last = cell_place<T, D>(grid, point + reach);
  const Value<T> limit = radius * abs(radius);

  // The cells of a row are neighbours in memory too.
  const auto visit_plane = [&](const Value<int>& z) {
    for (const auto y : range(first[1], last[1] + 1)) {
      const Value<std::uint32_t> begin = starts[cell_number(grid, {first[0], y, z})];
      const Value<std::uint32_t> end = starts[cell_number(grid, {last[0] + 1, y, z})];
      for (const auto k : range(cast<int>(begin), cast<int>(end))) {
        const Value<CellEntry<T, D>> entry = entries[k];
        const Value<Vec<T, D>> offset = entry.position - point;
        if_(dot(offset, offset) < limit, [&] { visit(entry.index, offset); });
      }
    }
  };
  if constexpr (D == 2) {
    visit_plane(0);
  } else {
    for (const auto z : range(first[2], last[2] + 1)) visit_plane(z);
  }
}

template class CellLists<float, 2>;
template class CellLists<float, 3>;
template class CellLists<double, 2>;
template class CellLists<double, 3>;
template void for_each_neighbour(const Value<CellGrid<float, 2>>&, const In<std::uint32_t>&,
                                 const In<CellEntry<float, 2>>&, const Value<Vec<float, 2>>&,
                                 const Value<float>&, const detail::NeighbourVisit<float, 2>&,
                                 Location);
template void for_each_neighbour(const Value<CellGrid<float, 3>>&, const In<std::uint32_t>&,
                                 const In<CellEntry<float, 3>>&, const Value<Vec<float, 3>>&,
                                 const Value<float>&, const detail::NeighbourVisit<float, 3>&,
                                 Location);
template void for_each_neighbour(const Value<CellGrid<double, 2>>&, const In<std::uint32_t>&,
                                 const In<CellEntry<double, 2>>&, const Value<Vec<double, 2>>&,
                                 const Value<double>&, const detail::NeighbourVisit<double, 2>&,
                                 Location);
template void for_each_neighbour(const Value<CellGrid<double, 3>>&, const In<std::uint32_t>&,
                                 const In<CellEntry<double, 3>>&, const Value<Vec<double, 3>>&,
                                 const Value<double>&, const detail::NeighbourVisit<double, 3>&,
                                 Location);

}  // namespace crosslane
