#include "workloads/framework/files.hpp"

#include <fmt/core.h>

#include "workloads/framework/description.hpp"
#include "workloads/io/arrays/sparse.hpp"

namespace crosslane::workloads {
namespace {

io::ChooseRows own_rows(const Ranks& ranks) {
  return [ranks](std::int64_t rows) { return ranks.rows_of(rows); };
}

}  // namespace

const std::string& typed_size(const Setup& setup) { return setup.state().request.size; }

const io::ReadOptions& reading_of(const Setup& setup) { return setup.state().request.reading; }

std::optional<io::Array> read_array(Setup& setup, const std::string& name) {
  const std::string path = setup.file(name);
  if (path.empty()) return std::nullopt;
  return io::read_array(path, reading_of(setup), setup.warnings());
}

std::optional<io::Array> own_rows_of_npy(const std::string& path, const Ranks& ranks,
                                         io::Warnings& warnings) {
  if (ranks.count() == 1) return std::nullopt;
  return io::read_npy_rows(path, own_rows(ranks), warnings);
}

io::Matrix read_own_rows(const Setup& setup, const std::string& path) {
  const Ranks& ranks = setup.ranks();
  if (auto rows = own_rows_of_npy(path, ranks, setup.warnings())) return std::move(*rows);
  io::Matrix matrix = io::read_matrix(path, reading_of(setup), setup.warnings(), own_rows(ranks));
  auto* const dense = std::get_if<io::Array>(&matrix);
  if (dense == nullptr || ranks.count() == 1) return matrix;
  const Rows own = ranks.rows_of(static_cast<std::int64_t>(dense->rows()));
  const auto columns = static_cast<std::int64_t>(dense->columns());
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        all = std::vector<T>(all.begin() + own.first * columns, all.begin() + own.end * columns);
      },
      dense->values);
  return matrix;
}

void warn_of_pooling(const io::Array& array, io::Warnings& warnings) {
  if (array.is_vector()) return;
  warnings.push_back(fmt::format("{}: its {} numbers are taken as one sequence, row after row{}",
                                 array.source, io::describe_shape(array.shape), array.shape_hint));
}

}  // namespace crosslane::workloads
