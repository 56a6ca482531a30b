#include "workloads/framework/spreading.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include "workloads/io/arrays/sparse.hpp"
#include "workloads/linear/jacobi/jacobi.hpp"
#include "workloads/primes/primes.hpp"
#include "workloads/simulation/heat/heat.hpp"
#include "workloads/simulation/nbody/nbody.hpp"

namespace crosslane::workloads {
namespace {

io::ChooseRows own_rows(const Ranks& ranks) {
  return [ranks](std::int64_t rows) { return ranks.rows_of(rows); };
}

std::optional<io::Array> own_rows_of_npy(const std::string& path, const Ranks& ranks,
                                         io::Warnings& warnings) {
  if (ranks.count() == 1) return std::nullopt;
  return io::read_npy_rows(path, own_rows(ranks), warnings);
}

void drop_rows_of_others(io::Array& array, const Ranks& ranks) {
  if (ranks.count() == 1) return;
  const Rows own = ranks.rows_of(static_cast<std::int64_t>(array.rows()));
  const auto columns = static_cast<std::int64_t>(array.columns());
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        all = std::vector<T>(all.begin() + own.first * columns, all.begin() + own.end * columns);
      },
      array.values);
}

}  // namespace

LoadForRank& loader_for_ranks(const Workload& workload) {
  const std::array<std::pair<std::string_view, LoadForRank*>, 4> loaders{{
      {"nbody", nbody::load_bodies},
      {"jacobi", jacobi::load_rows},
      {"heat", heat::load_grid},
      {"primes", primes::load_interval},
  }};
  std::string names;
  for (const auto& [name, load] : loaders) {
    if (name == workload.name) return *load;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
  }
  throw UsageError(
      fmt::format("{} runs on one device in one process; those that spread over several are {}",
                  workload.name, names));
}

io::Array read_own_rows(const std::string& path, const io::ReadOptions& options, const Ranks& ranks,
                        io::Warnings& warnings) {
  if (std::optional<io::Array> rows = own_rows_of_npy(path, ranks, warnings))
    return std::move(*rows);
  io::Array array = io::read_array(path, options, warnings);
  drop_rows_of_others(array, ranks);
  return array;
}

io::Matrix read_own_matrix_rows(const std::string& path, const io::ReadOptions& options,
                                const Ranks& ranks, io::Warnings& warnings) {
  if (std::optional<io::Array> rows = own_rows_of_npy(path, ranks, warnings))
    return std::move(*rows);
  io::Matrix matrix = io::read_matrix(path, options, warnings, own_rows(ranks));
  if (auto* const dense = std::get_if<io::Array>(&matrix)) drop_rows_of_others(*dense, ranks);
  return matrix;
}

}  // namespace crosslane::workloads
