#include "workloads/linear/systems/system.hpp"

#include <fmt/core.h>

#include "workloads/framework/files.hpp"

namespace crosslane::workloads::linear_systems {
namespace {

template <class Body>
void for_each_row(Rows rows, Body body) {
  for_each_piece(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) body(rows.first + row);
  });
}

/// A system of zeros, whose own rows have so many entries.
template <class T>
System<T> blank_system(Setup& setup, const std::string& source, std::size_t order,
                       std::size_t entries, bool is_sparse) {
  const Rows own = setup.ranks().rows_of(order);
  return {.source = source,
          .order = order,
          .ranks = setup.ranks(),
          .own = own,
          .values = setup.blank<T>("A", entries),
          .row_starts = setup.blank<std::uint32_t>("row_starts", is_sparse ? own.size() + 1 : 0),
          .columns = setup.blank<std::uint32_t>("columns", is_sparse ? entries : 0),
          .diagonal = setup.blank<T>("diagonal", order),
          .b = setup.blank<T>("b", order)};
}

/// Adds the other ranks' components to a vector that has this one's.
template <class T>
void complete(const System<T>& system, const Array<T>& vector) {
  const std::vector<T> all = system.ranks.gather(system.own_part(vector));
  if (all.size() != system.order) throw UsageError(system.source + " is not the same on all ranks");
  std::ranges::copy(all, vector.begin());
}

/// Brings each equation whose products could leave the range of T towards 1, as far as that is
/// exact.
template <class T>
void rescale_extreme_rows(const System<T>& system) {
  using Limits = std::numeric_limits<T>;
  constexpr int extreme = Limits::max_exponent / 2;
  for_each_row(system.own, [&](std::size_t row) {
    const T b = std::abs(system.b[row]);
    T largest = 0;
    T least = b > 0 ? b : Limits::max();
    for (const T value : system.row(row).values) {
      largest = std::max(largest, std::abs(value));
      if (value != 0) least = std::min(least, std::abs(value));
    }
    if (largest == 0 || !std::isfinite(largest) || !std::isfinite(b)) return;
    const int exponent = std::ilogb(largest);
    if (std::abs(exponent) < extreme) return;
    const int shift =
        std::clamp(-exponent, std::min(0, Limits::min_exponent - std::ilogb(least)),
                   std::max(0, Limits::max_exponent - 2 - std::ilogb(std::max(b, largest))));
    for (T& value : system.row(row).values) value = std::ldexp(value, shift);
    if (b > 0) system.b[row] = std::ldexp(system.b[row], shift);
  });
}

/// A matrix is square or, unless b has a file of its own, has b as one more column.
void require_square(const std::string& source, std::size_t rows, std::size_t columns, bool has_b,
                    const std::string& hint) {
  if (rows == 0 || columns == 0) throw UsageError(source + ": no data");
  if (columns == rows || (columns == rows + 1 && !has_b)) return;
  throw UsageError(fmt::format("{}: the matrix is {}x{}, but must be square{}{}", source, rows,
                               columns, has_b ? "" : ", or have b as one more column", hint));
}

/// In these two, `a` has only the own rows. They say whether it has given b as well.
template <class T>
std::pair<System<T>, bool> take_matrix(Setup& setup, io::Array& a, bool has_b) {
  if (a.shape.size() > 2) {
    throw UsageError(
        fmt::format("{}: an array of {} is no matrix", a.source, io::describe_shape(a.shape)));
  }
  const std::size_t order = a.rows();
  const std::size_t columns = a.columns();
  require_square(a.source, order, columns, has_b, a.shape_hint);
  const std::vector<T> values = a.take<T>(setup.warnings());
  const Rows own = setup.ranks().rows_of(order);
  const System<T> system = blank_system<T>(setup, a.source, order, own.size() * order, false);
  for (std::int64_t row = 0; row < own.size(); ++row) {
    std::copy_n(&values[row * columns], order, &system.values[row * order]);
    if (columns > order) system.b[own.first + row] = values[row * columns + order];
  }
  return {system, columns > order};
}

template <class T>
std::pair<System<T>, bool> take_matrix(Setup& setup, io::SparseMatrix& a, bool has_b) {
  const std::size_t order = a.rows;
  require_square(a.source, order, a.columns, has_b, "");
  const Rows own = setup.ranks().rows_of(order);
  // From here on, `a` is the matrix of the own rows.
  a.rows = own.size();
  for (std::uint32_t& row : a.row_indices) row -= own.first;
  if (const auto row = a.first_empty_row()) {
    throw UsageError(fmt::format("{}: row {} is empty, so the matrix is singular", a.source,
                                 own.first + *row + 1));
  }
  const std::vector<T> values =
      io::Array{.source = a.source, .values = std::move(a.values)}.take<T>(setup.warnings());
  const std::size_t kept = values.size() - std::ranges::count(a.column_indices, order);
  const System<T> system = blank_system<T>(setup, a.source, order, kept, true);
  std::uint32_t stored = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (a.column_indices[k] == order) {
      system.b[own.first + a.row_indices[k]] = values[k];
    } else {
      system.columns[stored] = a.column_indices[k];
      system.values[stored++] = values[k];
    }
    system.row_starts[a.row_indices[k] + 1] = stored;
  }
  return {system, a.columns > order};
}

/// Without any b, the solution is to be all ones.
template <class T>
AnySystem system_of(Setup& setup, io::Matrix& a, std::optional<io::Array>& b) {
  const auto taken =
      std::visit([&](auto& matrix) { return take_matrix<T>(setup, matrix, b.has_value()); }, a);
  const System<T>& system = taken.first;
  const bool aims_at_ones = !b && !taken.second;
  if (b) {
    if (!b->is_vector() || b->size() != system.order) {
      throw UsageError(fmt::format("{}: b has the shape {}, but {} needs a vector of {}{}",
                                   b->source, io::describe_shape(b->shape), system.source,
                                   system.order, b->shape_hint));
    }
    std::ranges::copy(b->take<T>(setup.warnings()), system.b.begin());
  }
  rescale_extreme_rows(system);
  for_each_row(system.own, [&](std::size_t row) {
    double sum = 0;
    system.for_each_entry(row, [&](std::size_t column, T value) {
      if (column == row) system.diagonal[row] = value;
      sum += value;
    });
    if (aims_at_ones) system.b[row] = static_cast<T>(sum);
  });
  if (aims_at_ones) {
    setup.warnings().push_back(system.source +
                               ": no b is given, so b = A*1 and the solution is all ones");
  }
  complete(system, system.diagonal);
  complete(system, system.b);
  return system;
}

/// A row gets its diagonal, then one column from each of equal stretches of the others.
void choose_columns(std::span<std::uint32_t> columns, std::size_t row, std::size_t order,
                    const Random& random) {
  const std::size_t neighbours = columns.size() - 1;
  columns[0] = row;
  for (std::size_t k = 0; k < neighbours; ++k) {
    const std::size_t first = k * (order - 1) / neighbours;
    const std::size_t stretch = (k + 1) * (order - 1) / neighbours - first;
    columns[k + 1] = (row + 1 + first + random.bits(row * columns.size() + k) % stretch) % order;
  }
  std::ranges::sort(columns);
}

/// Entries from [0, 1) beside the diagonal, and a solution of all ones.
template <class T>
AnySystem generate_system(Setup& setup) {
  const std::size_t order = setup.extent().x;
  const double dominance = setup.number("dominance");
  if (dominance <= 0) throw UsageError("--dominance must be above 0");
  const bool is_sparse = setup.has("sparse");
  const std::size_t neighbours =
      is_sparse ? setup.integer("sparse", 0, std::int64_t{1} << 31) : order;
  if (order == 0 || order >= std::size_t{1} << 31) {
    throw UsageError("--size, the order of the matrix, must be from 1 to 2147483647");
  }
  const std::size_t length = std::min(neighbours + 1, order);
  if (is_sparse && length * order > std::numeric_limits<std::uint32_t>::max()) {
    throw UsageError("a sparse matrix must have fewer than 2^32 entries");
  }
  const std::size_t entries = setup.ranks().rows_of(order).size() * length;
  setup.require_memory(1.0 * entries * (sizeof(T) + (is_sparse ? sizeof(std::uint32_t) : 0)));
  System<T> system = blank_system<T>(setup, "the generated matrix", order, entries, is_sparse);
  for (std::int64_t k = 0; k < system.row_starts.size(); ++k) system.row_starts[k] = k * length;

  const Random of_values(setup.seed(), 0), of_columns(setup.seed(), 1);
  for_each_row(system.own, [&](std::size_t row) {
    std::size_t on_diagonal = row;
    if (is_sparse) {
      const std::span columns(&system.columns[(row - system.own.first) * length], length);
      choose_columns(columns, row, order, of_columns);
      on_diagonal = std::ranges::find(columns, row) - columns.begin();
    }
    const std::span<T> values = system.row(row).values;
    double sum = 0;
    for (std::size_t k = 0; k < length; ++k) {
      values[k] = k == on_diagonal ? 0 : of_values.uniform<T>(row * length + k);
      sum += values[k];
    }
    values[on_diagonal] = system.diagonal[row] = static_cast<T>(sum > 0 ? dominance * sum : 1);
    system.b[row] = static_cast<T>(sum + system.diagonal[row]);
  });
  complete(system, system.diagonal);
  complete(system, system.b);
  return system;
}

}  // namespace

AnySystem load_system(Setup& setup) {
  if (!setup.has_files()) {
    return setup.wants_double() ? generate_system<double>(setup) : generate_system<float>(setup);
  }
  if (setup.has("dominance") || setup.has("sparse")) {
    throw UsageError("--dominance and --sparse shape a generated matrix, not one from a file");
  }
  io::Matrix a = read_own_rows(setup, setup.file("A"));
  std::optional<io::Array> b = read_array(setup, "b");
  const io::Array* const dense = std::get_if<io::Array>(&a);
  const bool all_f32 = dense != nullptr && dense->is_f32() && (!b || b->is_f32());
  return setup.wants_double(all_f32) ? system_of<double>(setup, a, b)
                                     : system_of<float>(setup, a, b);
}

Workload with_system(Workload solver) {
  solver.files = {"A", "[b]"};
  solver.size_meaning = "the order of the matrix";
  solver.options.insert(
      solver.options.end(),
      {{"dominance", "D", "2", "A generated diagonal over the rest of its row"},
       {"sparse", "K", "", "Generate a sparse matrix, with K entries a row beside the diagonal"}});
  solver.check_output = io::check_array_output;
  return solver;
}

}  // namespace crosslane::workloads::linear_systems
