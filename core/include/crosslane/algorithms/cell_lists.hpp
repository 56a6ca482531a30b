#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/crosslane.hpp>

#include <functional>

namespace crosslane {

/// Squares or cubes that cover a box. They are numbered with x varying fastest.
template <Real T, int D>
struct CellGrid {
  Vec<T, D> low;
  T cells_per_length;
  Vec<int, D> counts;
};

/// A particle in its cell's list.
template <Real T, int D>
struct CellEntry {
  Vec<T, D> position;
  /// Its place among the positions that the lists were built from.
  std::uint32_t index;
};

template <class T, int D>
struct Fields<CellGrid<T, D>> {
  using Host = CellGrid<T, D>;
  CROSSLANE_DETAIL_FIELDS(low, cells_per_length, counts)
};

template <class T, int D>
struct Fields<CellEntry<T, D>> {
  using Host = CellEntry<T, D>;
  CROSSLANE_DETAIL_FIELDS(position, index)
};

/// Sorts particles into the cells of a grid, so that a kernel finds those near a point without
/// looking at all of them:
///
///     xl::CellLists<float, 3> cells(device);
///     cells.build(device.queue(), positions, {0, 0, 0}, {9, 9, 9}, radius);
///     device.launch(kernel, positions.size(), cells.grid(), cells.starts(), cells.entries(), ...);
///
/// The kernel passes those three to `for_each_neighbour`. CellLists holds compiled kernels and the
/// lists: keep it for further builds, and use it on one queue at a time.
template <Real T, int D>
class CellLists {
  static_assert(D == 2 || D == 3, "Cell lists have 2 or 3 dimensions.");

 public:
  using Point = Vec<T, D>;
  using Grid = CellGrid<T, D>;
  using Entry = CellEntry<T, D>;

  explicit CellLists(const Device& device, Location where = Location::current());
  CellLists(CellLists&& other) noexcept;
  CellLists& operator=(CellLists&& other) noexcept;
  ~CellLists();

  /// Gives `queue` the work of building the lists. The box from `low` to `high` and `cell_size`
  /// decide only the speed of a search and its order: a particle outside is in the nearest cell.
  void build(const Queue& queue, const View<Point>& positions, const Point& low, const Point& high,
             T cell_size, Location where = Location::current());

  /// These three describe the last build, and hold until the next.
  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// Cell c has the entries from `starts[c]` up to `starts[c + 1]`.
  [[nodiscard]] const View<std::uint32_t>& starts() const { return starts_; }
  /// A copy of the particles, cell after cell, and by index within a cell.
  [[nodiscard]] const View<Entry>& entries() const { return entries_; }

 private:
  struct Builder;
  detail::Owned<Builder> builder_;
  Grid grid_{};
  View<std::uint32_t> starts_;
  View<Entry> entries_;
};

extern template class CellLists<float, 2>;
extern template class CellLists<float, 3>;
extern template class CellLists<double, 2>;
extern template class CellLists<double, 3>;

namespace detail {

template <Real T, int D>
using NeighbourVisit = std::type_identity_t<
    std::function<void(const Value<std::uint32_t>& index, const Value<Vec<T, D>>& offset)>>;

}  // namespace detail

/// In a kernel: calls `visit(index, offset)` for each particle that is closer to `point` than
/// `radius`, in the order of the entries. `offset` leads from the point to the particle. A
/// particle at the point itself is visited too.
template <class T, int D, class = detail::IfReal<T>>
void for_each_neighbour(const Value<CellGrid<T, D>>& grid, const In<std::uint32_t>& starts,
                        const In<CellEntry<T, D>>& entries,
                        const std::type_identity_t<Value<Vec<T, D>>>& point,
                        const std::type_identity_t<Value<T>>& radius,
                        const detail::NeighbourVisit<T, D>& visit,
                        Location where = Location::current());

}  // namespace crosslane
