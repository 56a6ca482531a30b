#include "workloads/linear/systems/linear_system.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <cmath>
#include <utility>

#include "workloads/framework/host_memory.hpp"
#include "workloads/framework/random.hpp"
#include "workloads/framework/spreading.hpp"

namespace crosslane::workloads::linear_systems {
namespace {

template <class Body>
void for_each_row(Rows rows, Body body) {
  for_each_piece(rows.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) body(rows.first + row);
  });
}

template <class T>
LinearSystem<T> empty_system(std::size_t order, const Ranks& ranks) {
  return {.order = order, .ranks = ranks, .own = ranks.rows_of(static_cast<std::int64_t>(order))};
}

/// Adds the other ranks' components to a vector that has this one's.
template <class T>
void complete(const LinearSystem<T>& system, HostArray<T>& vector) {
  if (system.ranks.count() == 1) return;
  const std::vector<T> all = system.ranks.gather(rows_in(vector, system.own));
  if (all.size() != vector.size())
    throw UsageError(system.source + " is not the same on all ranks");
  std::ranges::copy(all, vector.begin());
}

template <class T>
void aim_at_ones(LinearSystem<T>& system) {
  system.b = HostArray<T>(system.order);
  for_each_row(system.own, [&](std::size_t row) {
    double sum = 0;
    system.for_each_entry(row, [&](std::size_t, T value) { sum += value; });
    system.b[row] = static_cast<T>(sum);
  });
}

template <class T>
void find_diagonal(LinearSystem<T>& system) {
  system.diagonal = HostArray<T>(system.order);
  for_each_row(system.own, [&](std::size_t row) {
    system.for_each_entry(row, [&](std::size_t column, T value) {
      if (column == row) system.diagonal[row] = value;
    });
  });
  complete(system, system.diagonal);
}

/// Brings each equation whose products could leave the range of T towards 1, as far as that is
/// exact.
template <class T>
void rescale_extreme_rows(LinearSystem<T>& system) {
  using Limits = std::numeric_limits<T>;
  constexpr int extreme = Limits::max_exponent / 2;
  for_each_row(system.own, [&](std::size_t row) {
    const T b = system.b.empty() ? 0 : std::abs(system.b[row]);
    T largest = 0;
    T least = b > 0 ? b : Limits::max();
    system.for_each_entry(row, [&](std::size_t, T value) {
      largest = std::max(largest, std::abs(value));
      if (value != 0) least = std::min(least, std::abs(value));
    });
    if (largest == 0 || !std::isfinite(largest) || !std::isfinite(b)) return;
    const int exponent = std::ilogb(largest);
    if (std::abs(exponent) < extreme) return;
    const int shift =
        std::clamp(-exponent, std::min(0, Limits::min_exponent - std::ilogb(least)),
                   std::max(0, Limits::max_exponent - 2 - std::ilogb(std::max(b, largest))));
    const std::size_t held = row - system.own.first;
    const std::size_t first = system.is_dense() ? held * system.order : system.row_starts[held];
    const std::size_t end = system.is_dense() ? first + system.order : system.row_starts[held + 1];
    for (std::size_t k = first; k < end; ++k)
      system.values[k] = std::ldexp(system.values[k], shift);
    if (b > 0) system.b[row] = std::ldexp(system.b[row], shift);
  });
}

/// Whether the last column is b. Throws unless the rest is square.
bool holds_right_side(const std::string& source, std::size_t rows, std::size_t columns, bool has_b,
                      const std::string& hint) {
  if (rows == 0 || columns == 0) throw UsageError(source + ": no data");
  if (columns == rows) return false;
  if (columns == rows + 1 && !has_b) return true;
  throw UsageError(fmt::format("{}: the matrix is {}x{}, but must be square{}{}", source, rows,
                               columns, has_b ? "" : ", or have b as one more column", hint));
}

template <class T>
LinearSystem<T> matrix_of(io::Array& a, bool has_b, const Ranks& ranks, io::Warnings& warnings) {
  if (a.shape.size() > 2) {
    throw UsageError(
        fmt::format("{}: an array of {} is no matrix", a.source, io::describe_shape(a.shape)));
  }
  const std::size_t order = a.rows();
  const std::size_t columns = a.columns();
  const bool augmented = holds_right_side(a.source, order, columns, has_b, a.shape_hint);
  const std::vector<T> values = a.take<T>(warnings);
  LinearSystem<T> system = empty_system<T>(order, ranks);
  system.values = HostArray<T>(system.own.size() * order);
  system.b = HostArray<T>(augmented ? order : 0);
  for (std::int64_t row = 0; row < system.own.size(); ++row) {
    std::copy_n(&values[row * columns], order, &system.values[row * order]);
    if (augmented) system.b[system.own.first + row] = values[row * columns + order];
  }
  return system;
}

template <class T>
LinearSystem<T> matrix_of(io::SparseMatrix& a, bool has_b, const Ranks& ranks,
                          io::Warnings& warnings) {
  const bool augmented = holds_right_side(a.source, a.rows, a.columns, has_b, "");
  const std::size_t order = a.rows;
  LinearSystem<T> system = empty_system<T>(order, ranks);
  // From here on, `a` is the matrix of the own rows.
  a.rows = system.own.size();
  for (std::uint32_t& row : a.row_indices) row -= system.own.first;
  if (const auto row = a.first_empty_row()) {
    throw UsageError(fmt::format("{}: row {} is empty, so the matrix is singular", a.source,
                                 system.own.first + *row + 1));
  }
  const std::vector<T> values =
      io::Array{.source = a.source, .values = std::move(a.values)}.take<T>(warnings);
  const std::size_t kept = values.size() - std::ranges::count(a.column_indices, order);
  system.values = HostArray<T>(kept);
  system.row_starts = HostArray<std::uint32_t>(a.rows + 1);
  system.columns = HostArray<std::uint32_t>(kept);
  system.b = HostArray<T>(augmented ? order : 0);
  std::uint32_t stored = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (a.column_indices[k] == order) {
      system.b[system.own.first + a.row_indices[k]] = values[k];
    } else {
      system.columns[stored] = a.column_indices[k];
      system.values[stored++] = values[k];
    }
    system.row_starts[a.row_indices[k] + 1] = stored;
  }
  return system;
}

/// Each row gets its diagonal, then one column from each of `neighbours` stretches of the others.
template <class T>
void choose_columns(LinearSystem<T>& system, std::size_t neighbours, const Random& random) {
  const std::size_t order = system.order;
  const std::size_t length = neighbours + 1;
  const std::size_t rows = system.own.size();
  system.row_starts = HostArray<std::uint32_t>(rows + 1);
  system.columns = HostArray<std::uint32_t>(rows * length);
  for_each_row(system.own, [&](std::size_t row) {
    const std::size_t held = row - system.own.first;
    std::uint32_t* const columns = &system.columns[held * length];
    columns[0] = row;
    for (std::size_t k = 0; k < neighbours; ++k) {
      const std::size_t first = k * (order - 1) / neighbours;
      const std::size_t stretch = (k + 1) * (order - 1) / neighbours - first;
      columns[k + 1] = (row + 1 + first + random.bits(row * length + k) % stretch) % order;
    }
    std::sort(columns, columns + length);
    system.row_starts[held + 1] = (held + 1) * length;
  });
}

}  // namespace

template <class T>
LinearSystem<T> system_of(io::Matrix& a, std::optional<io::Array>& b, const Ranks& ranks,
                          io::Warnings& warnings) {
  const std::string source = std::visit([](const auto& matrix) { return matrix.source; }, a);
  LinearSystem<T> system = std::visit(
      [&](auto& matrix) { return matrix_of<T>(matrix, b.has_value(), ranks, warnings); }, a);
  system.source = source;
  if (b) {
    if (!b->is_vector() || b->size() != system.order) {
      throw UsageError(fmt::format("{}: b has the shape {}, but {} needs a vector of {}{}",
                                   b->source, io::describe_shape(b->shape), source, system.order,
                                   b->shape_hint));
    }
    system.b = HostArray<T>(b->take<T>(warnings));
  }
  rescale_extreme_rows(system);
  find_diagonal(system);
  if (system.b.empty()) {
    aim_at_ones(system);
    warnings.push_back(source + ": no b is given, so b = A*1 and the solution is all ones");
  }
  complete(system, system.b);
  return system;
}

template <class T>
LinearSystem<T> generate_system(const Recipe& recipe, const Ranks& ranks) {
  const std::size_t order = recipe.order;
  if (order == 0 || order >= std::size_t{1} << 31) {
    throw UsageError("--size, the order of the matrix, must be from 1 to 2147483647");
  }
  const std::size_t length = std::min(recipe.neighbours.value_or(order), order - 1) + 1;
  if (recipe.neighbours && length * order > std::numeric_limits<std::uint32_t>::max()) {
    throw UsageError("a sparse matrix must have fewer than 2^32 entries");
  }
  LinearSystem<T> system = empty_system<T>(order, ranks);
  system.source = "the generated matrix";
  const std::size_t entries = system.own.size() * length;
  const double entry_bytes = sizeof(T) + (recipe.neighbours ? sizeof(std::uint32_t) : 0);
  require_host_memory(ranks, entries * entry_bytes);
  if (recipe.neighbours) choose_columns(system, length - 1, Random(recipe.seed, 1));
  system.values = HostArray<T>(entries);
  system.diagonal = HostArray<T>(order);
  system.b = HostArray<T>(order);

  const Random random(recipe.seed, 0);
  const std::size_t before = system.own.first * length;
  for_each_row(system.own, [&](std::size_t row) {
    const std::size_t first = row * length - before;
    std::size_t on_diagonal = first + row;
    if (!system.is_dense()) {
      on_diagonal = first;
      while (system.columns[on_diagonal] != row) ++on_diagonal;
    }
    double sum = 0;
    for (std::size_t k = first; k < first + length; ++k) {
      system.values[k] = k == on_diagonal ? 0 : random.uniform<T>(before + k);
      sum += system.values[k];
    }
    system.diagonal[row] = static_cast<T>(sum > 0 ? recipe.dominance * sum : 1);
    system.values[on_diagonal] = system.diagonal[row];
    system.b[row] = static_cast<T>(sum + system.diagonal[row]);
  });
  complete(system, system.diagonal);
  complete(system, system.b);
  return system;
}

template <class T>
void require_diagonal(const LinearSystem<T>& system) {
  const T* const zero = std::ranges::find(system.diagonal, T{0});
  if (zero == system.diagonal.end()) return;
  throw UsageError(
      fmt::format("{}: row {} has a zero on the diagonal, by which the iteration would divide; "
                  "reorder the rows, or use a solver that pivots (lu)",
                  system.source, zero - system.diagonal.begin() + 1));
}

template <class T>
std::string dominance_of(const LinearSystem<T>& system) {
  std::vector<double> column_sums(system.order);
  double weak_rows = 0;
  for (std::size_t row = system.own.first; std::cmp_less(row, system.own.end); ++row) {
    double row_sum = 0;
    system.for_each_entry(row, [&](std::size_t column, T value) {
      if (column == row) return;
      row_sum += std::abs(value);
      column_sums[column] += std::abs(value);
    });
    weak_rows += std::abs(system.diagonal[row]) > row_sum ? 0 : 1;
  }
  system.ranks.sum(column_sums);
  system.ranks.sum({&weak_rows, 1});
  const bool by_columns =
      std::ranges::equal(system.diagonal, column_sums,
                         [](T diagonal, double sum) { return std::abs(diagonal) > sum; });
  if (weak_rows == 0) return by_columns ? "both" : "row";
  return by_columns ? "column" : "none";
}

template LinearSystem<float> system_of(io::Matrix&, std::optional<io::Array>&, const Ranks&,
                                       io::Warnings&);
template LinearSystem<double> system_of(io::Matrix&, std::optional<io::Array>&, const Ranks&,
                                        io::Warnings&);
template LinearSystem<float> generate_system(const Recipe&, const Ranks&);
template LinearSystem<double> generate_system(const Recipe&, const Ranks&);
template void require_diagonal(const LinearSystem<float>&);
template void require_diagonal(const LinearSystem<double>&);
template std::string dominance_of(const LinearSystem<float>&);
template std::string dominance_of(const LinearSystem<double>&);

}  // namespace crosslane::workloads::linear_systems
